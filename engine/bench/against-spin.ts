import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import type { RunResult } from "../core/result";
import { lowest, measure, median } from "./measure";
import { modelPath, reserveWal, type Size } from "./reserve-wal";
import { spinToVerdict, spinUnreduced, type SpinRun } from "./spin";

const WITHOUT_KNOWN_FAULTS = "master+min-lsn-under-lock+recompute-after-save";

export interface Bench {
  root: string;
  /** A scratch folder with the bundles of search-model.ts and search-worker.ts. */
  folder: string;
  runs: number;
  say(line: string): void;
}

export interface Figure {
  seconds: number;
  megabytes: number;
  states: number;
  verdict: string;
  /** Whether its search was large, and left invariants undecided. */
  isPartial: boolean;
}

/** Makes `explore` search a violated race to its end, however large. */
export const TO_THE_END = ["--max-seconds", "150"];

/** With its time as a multiple of SPIN's. */
type Beside = Figure & { ratio: number };

/** `command` is a script and its arguments, and prints a result as JSON. */
function timeNode(bench: Bench, label: string, command: string[], input?: string): Figure {
  const runs = Array.from({ length: bench.runs }, () =>
    measure(bench.folder, [process.execPath, ...command], input),
  );
  const { seconds, megabytes, output } = median(runs, (run) => run.seconds);
  const { verdict, stats, invariants = [] } = JSON.parse(output) as RunResult;
  bench.say(
    `${label}: ${verdict}, ${stats.states} states, ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`,
  );
  const isPartial =
    stats.states > 100_000 && invariants.some(({ status }) => status === "undecided");
  return { seconds, megabytes, states: stats.states, verdict, isPartial };
}

function searchModel(bench: Bench, size: Size, mode: "raw" | "reduced", threads: number): Figure {
  const figure = timeNode(bench, `${size} model, ${mode}, ${threads} thread(s)`, [
    join(bench.folder, "search-model.cjs"),
    ...[bench.root, size, mode, String(threads)],
  ]);
  const miscounted = mode === "raw" && threads === 1 && figure.states !== reserveWal[size].states;
  if (figure.verdict !== "holds" || miscounted) throw new Error("That is not SPIN's result.");
  return figure;
}

/** The whole command line, with `--json`. */
export function timeCommand(bench: Bench, label: string, words: string[], input?: string): Figure {
  return timeNode(bench, label, [join(bench.root, "dist/cli.cjs"), ...words, "--json"], input);
}

/** The machine's speed drifts within seconds, so each command is timed right after SPIN. */
function besideSpin(bench: Bench, label: string, words: string[]): Beside {
  const spin = spinToVerdict(bench.folder, modelPath(bench.root, reserveWal.small.promela), 18);
  bench.say(`SPIN, small: ${spin.totalSeconds.toFixed(2)} s from source`);
  const figure = timeCommand(bench, label, words);
  return { ...figure, ratio: figure.seconds / spin.totalSeconds };
}

function reachCases(bench: Bench): Record<string, Beside> {
  const folder = join(bench.root, "engine/bench/reach");
  return Object.fromEntries(
    readdirSync(folder).map((file) => {
      const path = join(folder, file);
      const command = readFileSync(path, "utf8").includes("race:") ? "explore" : "run";
      const name = basename(file, ".yaml");
      return [name, besideSpin(bench, name, [command, path, "--build", WITHOUT_KNOWN_FAULTS])];
    }),
  );
}

function raceCases(bench: Bench): Record<string, Beside> {
  const folder = join(bench.root, "engine/conformance/cases");
  const figures: Record<string, Beside> = {};
  for (const file of readdirSync(folder)) {
    const name = /^(race-.*)\.verdicts\.json$/.exec(file)?.[1];
    if (!name) continue;
    for (const build of Object.keys(
      JSON.parse(readFileSync(join(folder, file), "utf8")) as object,
    )) {
      const command = ["explore", join(folder, `${name}.yaml`), "--build", build];
      const label = `${name} on ${build}`;
      figures[label] = besideSpin(bench, label, command);
      if (figures[label].isPartial)
        timeCommand(bench, `${label}, to its end`, [...command, ...TO_THE_END]);
    }
  }
  return figures;
}

interface Round {
  spin: { unreduced: SpinRun[]; large: SpinRun };
  small: Figure;
  raw: Figure;
  twoThreads: Figure;
  defaults: Beside;
  races: Record<string, Beside>;
  reach: Record<string, Beside>;
}

function measureRound(bench: Bench): Round {
  const { root, folder } = bench;
  const promela = modelPath(root, reserveWal.large.promela);
  const said = (run: SpinRun): SpinRun => {
    const { flags, states, seconds, megabytes, totalSeconds } = run;
    bench.say(
      `SPIN ${flags}: ${states} states, ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB, ${totalSeconds.toFixed(2)} s from source`,
    );
    return run;
  };
  const large = said(spinToVerdict(folder, promela, 23));
  const defaults = searchModel(bench, "large", "reduced", availableParallelism());
  return {
    defaults: { ...defaults, ratio: defaults.seconds / large.totalSeconds },
    spin: { large, unreduced: spinUnreduced(folder, promela).map(said) },
    small: searchModel(bench, "small", "raw", 1),
    raw: searchModel(bench, "large", "raw", 1),
    twoThreads: searchModel(bench, "large", "raw", 2),
    races: raceCases(bench),
    reach: reachCases(bench),
  };
}

function mediansOf(rounds: Round[]): Round {
  const middle = <T extends { seconds: number }>(of: (round: Round) => T): T =>
    median(rounds.map(of), ({ seconds }) => seconds);
  const byRatio = (of: (round: Round) => Beside): Beside =>
    median(rounds.map(of), ({ ratio }) => ratio);
  const [first] = rounds;
  const each = (part: "races" | "reach"): Record<string, Beside> =>
    Object.fromEntries(
      Object.keys(first[part]).map((label) => [label, byRatio((round) => round[part][label])]),
    );
  return {
    spin: {
      unreduced: first.spin.unreduced.map((_, i) => middle(({ spin }) => spin.unreduced[i])),
      large: median(rounds, ({ spin }) => spin.large.totalSeconds).spin.large,
    },
    small: middle(({ small }) => small),
    raw: middle(({ raw }) => raw),
    twoThreads: middle(({ twoThreads }) => twoThreads),
    defaults: byRatio(({ defaults }) => defaults),
    races: each("races"),
    reach: each("reach"),
  };
}

/** The ratios, and under `details` what they were computed from. */
export function measureAgainstSpin(bench: Bench): Record<string, number | object> {
  // A shared machine is slow for a minute at a time, so the repeats of one measurement lie far apart.
  const details = mediansOf(
    Array.from({ length: bench.runs }, () => measureRound({ ...bench, runs: 1 })),
  );
  const { spin, raw, twoThreads, defaults, races, reach } = details;
  // Hash compaction loses states, and a run that does is no baseline.
  const exhaustive = spin.unreduced.filter(({ states }) => states === reserveWal.large.states);
  if (exhaustive.length === 0) throw new Error("SPIN counts other states.");
  return {
    rawTimeVsSpin: raw.seconds / lowest(exhaustive, ({ seconds }) => seconds).seconds,
    verdictTimeVsSpin: defaults.ratio,
    memoryVsSpin: raw.megabytes / lowest(exhaustive, ({ megabytes }) => megabytes).megabytes,
    twoThreadSpeedup: raw.seconds / twoThreads.seconds,
    slowestRaceVsSpinSmall: Math.max(...Object.values(races).map(({ ratio }) => ratio)),
    ...Object.fromEntries(
      Object.entries(reach).map(([name, { ratio }]) => [`${name}VsSpinSmall`, ratio]),
    ),
    details,
  };
}
