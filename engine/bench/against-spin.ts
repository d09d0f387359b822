import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import type { RunResult } from "../core/result";
import { bestOf, lowest, measure } from "./measure";
import { modelPath, reserveWal, type Size } from "./reserve-wal";
import { spinToVerdict, spinUnreduced, type SpinRun } from "./spin";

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
export function timeNode(bench: Bench, label: string, command: string[], input?: string): Figure {
  const { seconds, megabytes, output } = bestOf(bench.runs, () =>
    measure(bench.folder, [process.execPath, ...command], input),
  );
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

function raceCases(bench: Bench): Record<string, Figure> {
  const folder = join(bench.root, "engine/conformance/cases");
  const figures: Record<string, Figure> = {};
  for (const file of readdirSync(folder)) {
    const name = /^(race-.*)\.verdicts\.json$/.exec(file)?.[1];
    if (!name) continue;
    for (const build of Object.keys(
      JSON.parse(readFileSync(join(folder, file), "utf8")) as object,
    )) {
      const command = ["explore", join(folder, `${name}.yaml`), "--build", build, "--json"];
      const label = `${name} on ${build}`;
      figures[label] = timeNode(bench, label, [join(bench.root, "dist/cli.cjs"), ...command]);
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
  };
}

/** Each measurement from the round in which it was fastest. */
function bestOfRounds(rounds: Round[]): Round {
  const fastest = <T extends { seconds: number }>(of: (round: Round) => T): T =>
    lowest(rounds.map(of), ({ seconds }) => seconds);
  const fromSource = (size: Size): SpinRun =>
    lowest(rounds, ({ spin }) => spin[size].totalSeconds).spin[size];
  const [first] = rounds;
  return {
    spin: {
      unreduced: first.spin.unreduced.map((_, i) => fastest(({ spin }) => spin.unreduced[i])),
      large: fromSource("large"),
      small: fromSource("small"),
    },
    small: fastest(({ small }) => small),
    raw: fastest(({ raw }) => raw),
    twoThreads: fastest(({ twoThreads }) => twoThreads),
    defaults: fastest(({ defaults }) => defaults),
    races: Object.fromEntries(
      Object.keys(first.races).map((label) => [label, fastest(({ races }) => races[label])]),
    ),
  };
}

/** The ratios, and under `details` what they were computed from. */
export function measureAgainstSpin(bench: Bench): Record<string, number | object> {
  // A shared machine is slow for a minute at a time, so the repeats of one measurement lie far apart.
  const details = bestOfRounds(
    Array.from({ length: bench.runs }, () => measureRound({ ...bench, runs: 1 })),
  );
  const { spin, raw, twoThreads, defaults, races } = details;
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
    details,
  };
}
