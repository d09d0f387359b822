import type { LibraryEntry } from "../../../engine/client";

/** The library's own race for one of its scripts: from the same report, and on the same builds. */
export function libraryRaceFor(text: string, entries: LibraryEntry[]): LibraryEntry | undefined {
  // The build chips edit the text.
  const bare = (yaml: string): string => yaml.replace(/^compare:.*(\n +.*)*/m, "");
  const script = entries.find(({ file, races }) => !races && bare(file.text) === bare(text));
  return entries.find(
    ({ races, source, compare }) =>
      races &&
      source !== "" &&
      source === script?.source &&
      compare.join() === script.compare.join(),
  );
}
