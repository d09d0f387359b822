import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Build } from "../core/build";
import { SETTINGS_FILE } from "./catalog/settings-source";
import { shownFiles } from "./resolve";

/** Only files that differ are listed. */
export interface FileDiff {
  file: string;
  before: string;
  after: string;
  unified: string;
}

export function diffBuilds(from: Build, to: Build): FileDiff[] {
  const [old, next] = [from, to].map(
    (build) => new Map(shownFiles(build).map((f) => [f.name, f.text])),
  );
  // A build from C has read only the files that it needs, so it may lack one that the tree has.
  const unpatched = (file: string): string | undefined =>
    from.c && to.c && (from.c.unpatched.get(file) ?? to.c.unpatched.get(file));
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((file) => {
    const [before, after] = [old, next].map((side) => side.get(file) ?? unpatched(file) ?? "");
    // Between trees, the model's own files differ only as the translation fits them to the C.
    const isFitted = from.c && to.c && file.endsWith(".ts");
    if (before === after || file === SETTINGS_FILE || isFitted) return [];
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    const unified = createTwoFilesPatch(
      `a/${file}`,
      `b/${file}`,
      before,
      after,
      undefined,
      undefined,
      options,
    );
    return [{ file, before, after, unified }];
  });
}
