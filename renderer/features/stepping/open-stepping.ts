import { identityOf, type LabDocument, type SteppingDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { keepInputs, settledInputsOf } from "../../base/inputs/current";
import type { Inputs } from "../../base/inputs/task";
import { raceOf } from "../../base/results/explore";
import { prepareInputs } from "../../base/results/start";
import { usePrompts } from "../../base/ui/prompts";
import { withFaults } from "./with-faults";
import { treeStampFor } from "../../base/builds/tree";

async function steppable({ scenario }: Inputs): Promise<string> {
  return withFaults(((await raceOf(scenario)) ?? scenario).text);
}

/** Opens the tab's scenario to be scheduled by hand: on its first build, or on the tab's patch. */
export async function openStepping(document: LabDocument): Promise<void> {
  const inputs = await prepareInputs(document);
  if (!inputs) return;
  const rewritten = await steppable(inputs);
  document.preview = false;
  const build = inputs.builds.at(document.kind === "patch" ? -1 : 0)!;
  useDocuments().open({
    kind: "stepping",
    ...inputs.scenario,
    origin: identityOf(document),
    builds: inputs.builds,
    build,
    embeddedPatches: inputs.patchFiles,
    tree: treeStampFor([build]),
    rewritten,
  });
}

/** Moves belong to one text and one build, so others start from the beginning. */
export async function stepAgain(document: SteppingDocument, build = document.build): Promise<void> {
  const question = {
    title: `Start again on ${build}?`,
    message:
      "Your moves belong to one scenario and one build. To try them on another, keep them as a scenario.",
    answers: ["Start again"],
  };
  if (document.schedules.flat().length > 0 && !(await usePrompts().ask(question))) return;
  const inputs = await settledInputsOf({ ...document, build });
  const isSame = inputs.scenario.text === document.text;
  const rewritten = isSame ? document.rewritten : await steppable(inputs);
  keepInputs(document, inputs);
  Object.assign(document, { build, rewritten, schedules: [[]] });
}
