import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { SourceFile } from "../core/assets";
import { fileError, readText, statOf } from "./files";
import type { SourceTree } from "../export/tap/source-tree";

const HEADER = "src/include/utils/injection_point.h";
/** Generated parsers are large, and the model has none of their functions. */
const LARGEST_FILE = 1 << 20;

/** Reads what a TAP test's patch needs of a PostgreSQL tree. It changes nothing there. */
export function readSourceTree(top: string): SourceTree {
  if (!statOf(join(top, HEADER))?.isFile()) {
    throw fileError(top, `this is not the source of PostgreSQL 17 or later: it has no ${HEADER}`);
  }
  const read = (name: string): SourceFile => ({ name, text: readText(join(top, name)) });
  const below = (folder: string): string[] =>
    readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return below(name);
      const wanted = entry.isFile() && name.endsWith(".c");
      return wanted && statOf(join(top, name))!.size <= LARGEST_FILE ? name : [];
    });
  return {
    backend: below("src/backend").sort().map(read),
    header: read(HEADER).text,
    testList: read("src/test/recovery/meson.build"),
  };
}
