import { basename, join } from "node:path";
import type { RunResult } from "../core/result";
import type { ScenarioInput, SearchLimits } from "../service/protocol";
import type { Cli } from "./context";
import { checkNotInput, namesFolder, writeText } from "./files";
import { judge, summaryOf } from "./judge";
import { readSourceTree } from "./source-tree";
import { complain } from "./terminal";

/** A test needs one failing schedule, so the builds after the first that fails are not searched. */
export async function judgeUntilViolated(
  cli: Cli,
  input: ScenarioInput,
  named: string[],
  limits: SearchLimits,
): Promise<RunResult[]> {
  const results: RunResult[] = [];
  for (const build of named.length > 0 ? named : (await summaryOf(input)).compare) {
    results.push(await judge(cli, input, build, limits));
    if (results.at(-1)?.verdict === "violated") break;
  }
  return results;
}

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
    pgSource: pgSource === undefined ? undefined : readSourceTree(pgSource),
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
