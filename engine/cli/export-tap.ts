import { basename, join } from "node:path";
import type { RunResult } from "../core/result";
import type { ScenarioInput } from "../service/protocol";
import type { Cli } from "./context";
import { checkNotInput, namesFolder, writeText } from "./files";
import { complain } from "./terminal";

/** With a source tree, the patch goes beside the test, or into the working directory. */
export async function writeTapFiles(
  cli: Cli,
  evidence: ScenarioInput & { results: RunResult[] },
  out: string,
  pgSource: string | undefined,
): Promise<void> {
  const isFolder = namesFolder(out);
  const {
    name,
    text,
    patch,
    notices = [],
  } = await cli.engine.request("export", {
    ...evidence,
    format: "tap",
    fileName: isFolder || out === "-" ? undefined : basename(out),
  });
  const path = isFolder ? join(out, name) : out;
  const patchPath = `${(out === "-" ? name : path).replace(/\.pl$/, "")}.patch`;
  if (patch !== undefined) checkNotInput(patchPath);
  writeText(path, text);
  if (out !== "-") complain(`Wrote ${path}`);
  if (patch !== undefined) {
    writeText(patchPath, patch);
    complain(`Wrote ${patchPath}; apply it at the top of ${pgSource} with patch -p1`);
  }
  for (const notice of notices) complain(notice);
}
