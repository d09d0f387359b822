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
}

/** `command` is a script and its arguments, and prints a result as JSON. */
function timeNode(bench: Bench, label: string, command: string[], input?: string): Figure {
  const runs = Array.from({ length: bench.runs }, () =>
    measure(bench.folder, [process.execPath, ...command], input),
  );
  const { seconds, megabytes, output } = median(runs, (run) => run.seconds);
  const { verdict, stats } = JSON.parse(output) as RunResult;
  bench.say(
    `${label}: ${verdict}, ${stats.states} states, ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`,
  );
  return { seconds, megabytes, states: stats.states, verdict };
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

function reachCases(bench: Bench): Record<string, Figure> {
  const folder = join(bench.root, "engine/bench/reach");
  return Object.fromEntries(
    readdirSync(folder).map((file) => {
      const path = join(folder, file);
      const command = readFileSync(path, "utf8").includes("race:") ? "explore" : "run";
      const name = basename(file, ".yaml");
      return [name, timeCommand(bench, name, [command, path, "--build", WITHOUT_KNOWN_FAULTS])];
    }),
  );
}

function raceCases(bench: Bench): Record<string, Figure> {
  const folder = join(bench.root, "engine/conformance/cases");
  const figures: Record<string, Figure> = {};
  for (const file of readdirSync(folder)) {
    const name = /^(race-.*)\.verdicts\.json$/.exec(file)?.[1];
    if (!name) continue;
    for (const build of Object.keys(
      JSON.parse(readFileSync(join(folder, file), "utf8")) as object,
    )) {
      const command = ["explore", join(folder, `${name}.yaml`), "--build", build];
      const label = `${name} on ${build}`;
      figures[label] = timeCommand(bench, label, command);
    }
  }
  return figures;
}

interface Round {
  spin: { unreduced: SpinRun[]; large: SpinRun; small: SpinRun };
  small: Figure;
  raw: Figure;
  twoThreads: Figure;
  defaults: Figure;
  races: Record<string, Figure>;
  reach: Record<string, Figure>;
}

function measureRound(bench: Bench): Round {
  const { root, folder } = bench;
  const promela = (size: Size): string => modelPath(root, reserveWal[size].promela);
  const said = (run: SpinRun): SpinRun => {
    const { flags, states, seconds, megabytes, totalSeconds } = run;
    bench.say(
      `SPIN ${flags}: ${states} states, ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB, ${totalSeconds.toFixed(2)} s from source`,
    );
    return run;
  };
  return {
    spin: {
      unreduced: spinUnreduced(folder, promela("large")).map(said),
      large: said(spinToVerdict(folder, promela("large"), 23)),
      small: said(spinToVerdict(folder, promela("small"), 18)),
    },
    small: searchModel(bench, "small", "raw", 1),
    raw: searchModel(bench, "large", "raw", 1),
    twoThreads: searchModel(bench, "large", "raw", 2),
    defaults: searchModel(bench, "large", "reduced", availableParallelism()),
    races: raceCases(bench),
    reach: reachCases(bench),
  };
}

function mediansOf(rounds: Round[]): Round {
  const middle = <T extends { seconds: number }>(of: (round: Round) => T): T =>
    median(rounds.map(of), ({ seconds }) => seconds);
  const fromSource = (size: Size): SpinRun =>
    median(rounds, ({ spin }) => spin[size].totalSeconds).spin[size];
  const [first] = rounds;
  const each = (part: "races" | "reach"): Record<string, Figure> =>
    Object.fromEntries(
      Object.keys(first[part]).map((label) => [label, middle((round) => round[part][label])]),
    );
  return {
    spin: {
      unreduced: first.spin.unreduced.map((_, i) => middle(({ spin }) => spin.unreduced[i])),
      large: fromSource("large"),
      small: fromSource("small"),
    },
    small: middle(({ small }) => small),
    raw: middle(({ raw }) => raw),
    twoThreads: middle(({ twoThreads }) => twoThreads),
    defaults: middle(({ defaults }) => defaults),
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
  const slowestRace = lowest(Object.values(races), ({ seconds }) => -seconds);
  return {
    rawTimeVsSpin: raw.seconds / lowest(exhaustive, ({ seconds }) => seconds).seconds,
    verdictTimeVsSpin: defaults.seconds / spin.large.totalSeconds,
    memoryVsSpin: raw.megabytes / lowest(exhaustive, ({ megabytes }) => megabytes).megabytes,
    twoThreadSpeedup: raw.seconds / twoThreads.seconds,
    slowestRaceVsSpinSmall: slowestRace.seconds / spin.small.totalSeconds,
    ...Object.fromEntries(
      Object.entries(reach).map(([name, { seconds }]) => [
        `${name}VsSpinSmall`,
        seconds / spin.small.totalSeconds,
      ]),
    ),
    details,
  };
}
