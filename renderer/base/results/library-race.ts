import type { LibraryEntry } from "../../../engine/client";

/** The library's own race for one of its scripts: from the same report, and on the same builds. */
export function libraryRaceFor(text: string, entries: LibraryEntry[]): LibraryEntry | undefined {
  const script = entries.find(({ file, races }) => !races && file.text === text);
  return entries.find(
    ({ races, source, compare }) =>
      races &&
      source !== "" &&
      source === script?.source &&
      compare.join() === script.compare.join(),
  );
}
