import type { LibraryEntry, SourceFile } from "../../../engine/client";
import type { LabDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { useLibrary } from "../library/library";
import { openLibraryScenario } from "../library/open-entry";
import { engines } from "../engines/engines";
import { stem } from "../ui/format";
import { useNotices } from "../ui/notices";
import { usePrompts } from "../ui/prompts";
import { libraryRaceFor } from "./library-race";
import { isScript, prepareInputs, startTask } from "./start";
import { openScenarioText } from "../documents/open-text";

/** A script has one schedule. Returns its statements as a race, or null if it is a race already. */
export async function raceOf(scenario: SourceFile): Promise<SourceFile | null> {
  if (!(await isScript(scenario))) return null;
  const { text, notices } = await engines.language.request("raceOfScript", { scenario });
  useNotices().tell("Made a race of the script", notices.join("\n"));
  return { name: `${stem(scenario.name)}-as-race.yaml`, text };
}

/** Null if the user cancels. A race that was cut down by hand ends far sooner than a script's. */
async function chooseRace(script: SourceFile): Promise<LibraryEntry | "own" | null> {
  const race = libraryRaceFor(script.text, useLibrary().entries);
  if (!race) return "own";
  const answers = ["Explore the library's race", "Race this script"];
  const answer = await usePrompts().ask({
    title: "This script has one schedule",
    message: `The library has a short race from the same report: "${race.title}". A race of all this script's statements may be too large to finish.`,
    answers,
  });
  return answer === null ? null : answer === answers[0] ? race : "own";
}

/** A script is explored as a race, in a tab of its own that the user can read and change. */
export async function explore(document: LabDocument): Promise<void> {
  const inputs = await prepareInputs(document);
  if (!inputs) return;
  const chosen = await chooseRace(inputs.scenario);
  if (!chosen) return;
  const race = chosen === "own" ? await raceOf(inputs.scenario) : chosen.file;
  if (!race) return startTask(document, "explore");
  document.preview = false;
  const documents = useDocuments();
  if (chosen !== "own") openLibraryScenario(chosen.name);
  const tab =
    documents.show(({ kind, text }) => kind === "scenario" && text === race.text) ??
    openScenarioText(stem(race.name), race.text, false);
  if (document.kind === "patch") {
    [document.scenario, documents.activeId] = [tab.id, document.id];
    return startTask(document, "explore");
  }
  Object.assign(tab, { builds: document.builds, embeddedPatches: inputs.patchFiles });
  return startTask(tab, "explore");
}
