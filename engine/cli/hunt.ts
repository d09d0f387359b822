import { join } from "node:path";
import { mergeHunts, type BriefHunt } from "../analysis/hunt/merge";
import { groupBy } from "../core/collections";
import type { Verdict } from "../core/result";
import { resolveBuild } from "../builds/resolve";
import { describeBuild, describeUnexercised } from "../export/text/findings";
import { sentence, wrap } from "../export/text/layout";
import type { HuntFinding, HuntLimits, HuntProgress, Shard } from "../service/protocol";
import { counted, listed, indent } from "../core/words";
import type { Cli } from "./context";
import { checkFunctions, showCoverage, type CoverageOptions } from "./coverage";
import { EXIT } from "./errors";
import { readText, writeText } from "./files";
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
  shard?: Shard;
  save?: string;
  lockOrder?: boolean;
  json?: boolean;
}

const MOST_LISTED = 5;
const LARGEST_SHARD = 64 * 2 ** 20;

export async function huntBuild(cli: Cli, options: HuntOptions): Promise<void> {
  const { build, only, save, json, lockOrder, maxSeconds, maxStates, maxSize, shard } = options;
  const announced: string[] = [];
  // A hunt is long, so each finding is shown and saved at once, and outlives a Ctrl-C.
  const announce = (findings: HuntFinding[]): void => {
    for (const [index, finding] of findings.entries()) {
      if (announced[index] === finding.counterexample) continue;
      showStatus("");
      const path = save === undefined ? undefined : saveFinding(finding, index + 1, save);
      if (!json) showFinding(findings, index, path, announced[index] !== undefined);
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
    .request(
      "hunt",
      { build, patchFiles, operations, maxSeconds, maxStates, maxSize, shard },
      onProgress,
    )
    .finally(() => showStatus(""));
  announce(result.findings);

  const verdict = verdictOf(result);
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
  showEnd(result);
}

export function mergeShards(
  files: string[],
  { save, json }: Pick<HuntOptions, "save" | "json">,
): void {
  const result = mergeHunts(files.map((name) => ({ name, text: readText(name, LARGEST_SHARD) })));
  const verdict = verdictOf(result);
  process.exitCode = EXIT[verdict];
  result.findings.forEach((finding, index) => {
    const path = save === undefined ? undefined : saveFinding(finding, index + 1, save);
    if (!json) showFinding(result.findings, index, path, false);
  });
  if (json) sayJson({ verdict, ...result });
  else showEnd(result);
}

function verdictOf(hunt: BriefHunt): Verdict {
  const { findings, completedSize, maxSize, unfinished, unjudgedRaces } = hunt;
  if (findings.length > 0) return "violated";
  return completedSize >= maxSize && unfinished + unjudgedRaces.length === 0
    ? "holds"
    : "incomplete";
}

function showEnd(result: BriefHunt): void {
  showReach(result);
  const { build, findings, races, seconds } = result;
  const causes = new Set(findings.map(({ group }) => group)).size;
  const ofCauses = causes < findings.length ? ` of ${counted(causes, "apparent cause")}` : "";
  say();
  say(
    `${build}: ${counted(findings.length, "distinct violation")}${ofCauses} in ${counted(races, "race")}, ${seconds.toFixed(0)} s`,
    VERDICT_STYLES[verdictOf(result)],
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

function showFinding(
  findings: HuntFinding[],
  index: number,
  path: string | undefined,
  again: boolean,
): void {
  const { invariant, title, message, cause, preemptions, counterexample, group } = findings[index];
  const first = findings.findIndex((finding) => finding.group === group);
  section(
    `${index + 1}${again ? ", simpler" : ""}. ${invariant}: ${title}`,
    [
      ...(first < index ? [`It seems to have the cause of ${first + 1}.`] : []),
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

function showReach(result: BriefHunt): void {
  const { findings, unfinishedRaces } = result;
  const numbered = findings.map((finding, index) => ({ ...finding, number: index + 1 }));
  const causes = [...groupBy(numbered, ({ group }) => group).values()];
  if (causes.length < findings.length)
    section(
      "By cause",
      causes.flatMap((alike) =>
        bullets([
          `${alike[0].title}: ${listed(alike.map(({ number, invariant }) => `${invariant} (${number})`))}`,
        ]),
      ),
    );
  findings.forEach(({ invariant, alsoIn }, index) =>
    section(`Other races that fail as ${index + 1}. ${invariant} does`, someOf(alsoIn)),
  );
  section("Races searched in part", someOf(unfinishedRaces), "yellow");
  section("Races that prove nothing", someOf(result.unjudgedRaces), "yellow");
  const unexercised = describeUnexercised(result).map((lines) => `${lines} ran in no race`);
  section("Not exercised", bullets(unexercised), "yellow");
}
