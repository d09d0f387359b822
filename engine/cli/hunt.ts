import { join } from "node:path";
import { resolveBuild } from "../builds/resolve";
import { describeBuild, describeUnexercised } from "../export/text/findings";
import { indent, sentence, wrap } from "../export/text/layout";
import type { HuntFinding, HuntLimits, HuntProgress, HuntResult } from "../service/protocol";
import { counted } from "../core/words";
import type { Cli } from "./context";
import { checkFunctions, showCoverage, type CoverageOptions } from "./coverage";
import { EXIT } from "./errors";
import { writeText } from "./files";
import { lockOrderLines } from "./show-search";
import {
  say,
  sayJson,
  showStatus,
  terminalWidth,
  bullets,
  section,
  VERDICT_STYLES,
} from "./terminal";

export interface HuntOptions extends Required<HuntLimits>, CoverageOptions {
  build: string;
  only?: string;
  save?: string;
  lockOrder?: boolean;
  json?: boolean;
}

const MOST_LISTED = 5;

export async function huntBuild(cli: Cli, options: HuntOptions): Promise<void> {
  const { build, only, save, json, lockOrder, maxSeconds, maxStates, maxSize } = options;
  const announced: string[] = [];
  // A hunt is long, so each finding is shown and saved at once, and outlives a Ctrl-C.
  const announce = (findings: HuntFinding[]): void => {
    for (const [index, finding] of findings.entries()) {
      if (announced[index] === finding.counterexample) continue;
      showStatus("");
      const path = save === undefined ? undefined : saveFinding(finding, index + 1, save);
      if (!json) showFinding(finding, `${index + 1}${announced[index] ? ", simpler" : ""}`, path);
      announced[index] = finding.counterexample;
    }
  };
  const onProgress = ({ findings, title, size, index, ofSize, seconds }: HuntProgress): void => {
    announce(findings);
    showStatus(`${seconds.toFixed(0)} s, size ${size}, ${index} of ${ofSize}: ${title}`);
  };
  const patchFiles = await cli.readPatches([build]);
  const resolved = resolveBuild(build, cli.assets, { patchFiles });
  checkFunctions(options, resolved);
  const operations = only?.split(",").map((name) => name.trim());
  const result = await cli.engine
    .request("hunt", { build, patchFiles, operations, maxSeconds, maxStates, maxSize }, onProgress)
    .finally(() => showStatus(""));
  announce(result.findings);

  const finished = result.completedSize >= maxSize && result.unfinished === 0;
  const verdict = result.findings.length > 0 ? "violated" : finished ? "holds" : "incomplete";
  process.exitCode = EXIT[verdict];
  const { coverage, ...brief } = result;
  if (json)
    return sayJson({ verdict, ...(options.coverage || options.coverageOf ? result : brief) });
  showCoverage(coverage, resolved, options);
  if (lockOrder)
    section(
      "Lock order",
      lockOrderLines(result.lockOrder, ({ process, race }) => `${process} in "${race}"`),
    );
  showReach(result);
  const { findings, races, seconds } = result;
  say();
  say(
    `${build}: ${counted(findings.length, "distinct violation")} in ${counted(races, "race")}, ${seconds.toFixed(0)} s`,
    VERDICT_STYLES[verdict],
  );
  const notes = [...describeBuild(result.buildInfo), ...result.scope];
  for (const note of notes) for (const line of indent(wrap(note, terminalWidth() - 2))) say(line);
}

function saveFinding(finding: HuntFinding, number: number, folder: string): string {
  // A patch names its own invariants, and must not get to choose a folder.
  const stem = join(folder, `${number}-${finding.invariant.replace(/[^\w-]/g, "_")}`);
  writeText(`${stem}.yaml`, finding.counterexample);
  writeText(`${stem}-race.yaml`, finding.race);
  return `${stem}.yaml`;
}

function showFinding(finding: HuntFinding, number: string, path: string | undefined): void {
  const { invariant, title, message, cause, preemptions, counterexample } = finding;
  section(
    `${number}. ${invariant}: ${title}`,
    [
      ...wrap(
        `${sentence(message)} It takes ${counted(preemptions, "preemption")}.`,
        terminalWidth() - 2,
      ),
      ...(cause ? wrap(cause, terminalWidth() - 2) : []),
      ...(path ? [`Saved as ${path}`] : ["", ...indent(counterexample.trimEnd().split("\n"))]),
    ],
    "red",
  );
}

function someOf(titles: string[]): string[] {
  const more = titles.length - MOST_LISTED;
  return bullets(more > 1 ? [...titles.slice(0, MOST_LISTED), `and ${more} more`] : titles);
}

function showReach(result: HuntResult): void {
  const { findings, unfinishedRaces } = result;
  findings.forEach(({ invariant, alsoIn }, index) =>
    section(`Other races that fail as ${index + 1}. ${invariant} does`, someOf(alsoIn)),
  );
  section("Races searched in part", someOf(unfinishedRaces), "yellow");
  const unexercised = describeUnexercised(result).map((lines) => `${lines} ran in no race`);
  section("Not exercised", bullets(unexercised), "yellow");
}
