import groups from "../../../scenarios/groups.json";
import type { SourceFile } from "../../core/assets";
import { stemOf } from "../../builds/name";
import { InputError } from "../../core/diagnostics";
import { capitalized } from "../../core/words";
import { noParams, type Handler } from "../handler";
import type { ScenarioSummary } from "../protocol";
import { skimScenario } from "../../scenario/skim-scenario";

/** In the order of listing. Other folders follow. */
const HEADINGS = new Map(Object.entries(groups));
const FOLDERS = [...HEADINGS.keys()];

function folderOf({ name }: SourceFile): string {
  return name.includes("/") ? name.split("/")[0] : "other";
}

function rank(file: SourceFile): number {
  return FOLDERS.indexOf(folderOf(file)) + 1 || FOLDERS.length + 1;
}

function heading(folder: string): string {
  return HEADINGS.get(folder) ?? capitalized(folder.replaceAll("-", " "));
}

/** A scenario that cannot be read is listed by its name, and shows its problems when it is opened. */
async function summaryOf({ name, text }: SourceFile): Promise<ScenarioSummary> {
  const skimmed = skimScenario(text);
  if (skimmed) return skimmed;
  const { readScenario, summarize } = await import("../../scenario/read-scenario");
  try {
    return summarize(await readScenario({ name, text }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const title = stemOf(name);
    return { title, about: "", source: "", compare: ["master"], expect: {}, races: false };
  }
}

export const library: Handler<"library"> = {
  params: noParams,
  handle: (_, { assets }) =>
    Promise.all(
      assets.scenarios
        .toSorted((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1))
        .map(async (file) => ({
          name: stemOf(file.name),
          group: heading(folderOf(file)),
          ...(await summaryOf(file)),
          file,
        })),
    ),
};
