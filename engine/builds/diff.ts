import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Build } from "../core/build";

/** Only files that differ are listed. */
export interface FileDiff {
  file: string;
  before: string;
  after: string;
  unified: string;
}

export function diffBuilds(from: Build, to: Build): FileDiff[] {
  const [old, next] = [from, to].map(({ files }) => new Map(files.map((f) => [f.name, f.text])));
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((file) => {
    const [before, after] = [old.get(file) ?? "", next.get(file) ?? ""];
    if (before === after) return [];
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
