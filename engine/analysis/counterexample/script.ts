import { bindScenario } from "../../scenario/bind/bind";
import type { Build } from "../../core/build";
import { InputError } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { SharedModels } from "../../checker/compiler/shared-models";
import { record } from "../../checker/run/run";
import { parseScenario, printScenario, scenarioDocument } from "../../scenario";
import type { Scenario } from "../../scenario/scenario";
import { actionsOf, type Action, type Written } from "./actions";
import { arrange, type Choice } from "./arrange";
import type { CanHold } from "./boundaries";
import { condense, shortcuts } from "./shortcuts";
import { turnsOf, type Turn } from "./turns";

/** A race as the counterexample ran it. */
interface Race {
  index: number;
  actions: Action[];
  turns: Turn[];
}

type Plan = Choice[][];

const MOST_ATTEMPTS = 40;
const MOST_SIMPLIFICATIONS = 24;

function racesOf(
  scenario: Scenario,
  { trace }: RunResult,
  written: unknown[],
  canHold: CanHold,
): Race[] {
  return scenario.steps.flatMap((step, index): Race[] => {
    if (step.kind !== "race") return [];
    const times = trace.steps.flatMap(({ scenarioStep }, time) =>
      scenarioStep === index ? time : [],
    );
    const actions = actionsOf(
      scenario,
      step,
      (written[index] as { race: Written }).race,
      trace,
      times,
    );
    return [{ index, actions, turns: turnsOf(scenario, trace, times, actions, canHold) }];
  });
}

function changed(plan: Plan, race: number, turn: number, change: Partial<Choice>): Plan {
  return plan.map((choices, r) =>
    choices.map((choice, t) => (r === race && t === turn ? { ...choice, ...change } : choice)),
  );
}

/** The best stops first, then with one of them changed, then with two. */
function* attempts(races: Race[], isStreaming: (turn: Turn) => boolean): Generator<Plan> {
  const best = (ignoring: (turn: Turn) => boolean, delayed: boolean): Plan =>
    races.map(({ turns }) =>
      turns.map((turn) =>
        ignoring(turn) ? { stop: null, delayed: false } : { stop: turn.stops[0] ?? null, delayed },
      ),
    );
  const bases = [best(isStreaming, false), best(isStreaming, true), best(() => false, true)];
  yield* bases;
  const changes = races
    .flatMap(({ turns }, race) =>
      turns.flatMap(({ stops }, turn) =>
        [...stops, null].slice(1).map((stop, rank) => ({ race, turn, stop, rank })),
      ),
    )
    .sort((a, b) => a.rank - b.rank);
  for (const { race, turn, stop } of changes)
    for (const base of bases) yield changed(base, race, turn, { stop });
  for (const [index, a] of changes.entries()) {
    for (const b of changes.slice(0, index)) {
      yield changed(changed(bases[0], a.race, a.turn, { stop: a.stop }), b.race, b.turn, {
        stop: b.stop,
      });
    }
  }
}

/** Ways to do with one hold less: no delay, on to the next stop at once, or staying at the last. */
function simplifications({ turns }: Race, choices: Choice[], turn: number): Partial<Choice>[] {
  const own = turns.flatMap(({ process }, index) => (process === turns[turn].process ? index : []));
  const [previous, next] = [-1, 1].map(
    (offset) => choices[own[own.indexOf(turn) + offset]]?.stop ?? null,
  );
  const stops = choices[turn].stop === null ? [] : [next, ...(previous === null ? [] : [previous])];
  return [{ delayed: false }, ...stops.map((stop) => ({ stop }))];
}

function countHolds(steps: Written[][]): number {
  return steps.flat().filter((step) => "hold" in step).length;
}

function functionsOfPatches({ files, patchedLines }: Build): string[] {
  return files.flatMap(({ name, text }) => {
    const patched = patchedLines.filter(({ file }) => file === name);
    const lines = patched.length > 0 ? text.split("\n") : [];
    return patched.flatMap(({ line }) => /^function (\w+)/.exec(lines[line - 1])?.[1] ?? []);
  });
}

/** Where a script may hold, by preference: at landmarks and the functions of patches, then at any function that the C has too. */
function tiersOf(
  build: Build,
  { functions = {} }: RunResult["trace"],
): ((name: string) => boolean)[] {
  const ofPatches = new Set(functionsOfPatches(build));
  const inC = (name: string): boolean => ofPatches.has(name) || functions[name] !== "helper";
  return [(name): boolean => ofPatches.has(name) || (name in functions && inC(name)), inC];
}

/**
 * The counterexample of a search as a scenario with holds at function boundaries in place of its
 * races. Each candidate is run, so the one returned breaks the same invariants. Null if none does.
 */
export async function scriptWithHolds(
  scenario: Scenario,
  build: Build,
  result: RunResult,
  canHold: CanHold = (): boolean => true,
): Promise<string | null> {
  for (const inTier of tiersOf(build, result.trace)) {
    const allowed: CanHold = (point, callers) => inTier(point.name) && canHold(point, callers);
    const text = await scriptHoldingAt(allowed, scenario, build, result);
    if (text !== null) return text;
  }
  return null;
}

async function scriptHoldingAt(
  canHold: CanHold,
  scenario: Scenario,
  build: Build,
  result: RunResult,
): Promise<string | null> {
  const document = scenarioDocument(scenario);
  const races = racesOf(scenario, result, document.steps, canHold);
  const invariants = [...new Set(result.violations.map(({ invariant }) => invariant))];
  const holding = scenario.expect
    .filter(({ verdict }) => verdict === "holds")
    .map(({ build }) => [build.name, "holds"]);
  const expect = holding.length > 0 ? Object.fromEntries(holding) : undefined;
  // First, so that it is the build that a plain `run` takes.
  const compare = [...new Set([build.name, ...scenario.compare.map(({ name }) => name)])];
  const stepsOf = (plan: Plan): Written[][] =>
    races.map(({ actions, turns }, race) =>
      arrange(scenario, result.trace, actions, turns, plan[race]),
    );
  const print = (scripts: Written[][]): string => {
    const steps = document.steps.flatMap((step, index): unknown[] => {
      const race = races.findIndex((each) => each.index === index);
      return race >= 0
        ? condense(scripts[race])
        : scenario.steps[index].kind === "schedule"
          ? []
          : [step];
    });
    return printScenario({ ...document, compare, steps, expect } as typeof document);
  };

  const models = new SharedModels(build);
  const likelyStops = races.flatMap(({ turns }) =>
    turns.flatMap(({ stops, boundaries }) =>
      stops.flatMap((stop) => [
        boundaries[stop],
        ...boundaries[stop].callers.map((name) => ({ name, after: false })),
      ]),
    ),
  );
  models.expectHolds(bindScenario(scenario, build), likelyStops);
  const tried = new Map<string, boolean>();
  const fails = async (scripts: Written[][]): Promise<boolean> => {
    const text = print(scripts);
    if (!tried.has(text)) tried.set(text, await breaks(text, scenario.file, models, invariants));
    return tried.get(text)!;
  };

  const isStreaming = ({ process }: Turn): boolean =>
    ["walsender", "walreceiver", "startup"].includes(result.trace.processes[process].name);
  let plan: Plan | undefined;
  for (const attempt of attempts(races, isStreaming)) {
    if (tried.size >= MOST_ATTEMPTS) break;
    if (!(await fails(stepsOf(attempt)))) continue;
    plan = attempt;
    break;
  }
  if (plan === undefined) return null;

  const limit = tried.size + MOST_SIMPLIFICATIONS;
  // Each preemption takes a hold, and the search has found the fewest.
  const fewest = result.stats.preemptions ?? 0;
  const improves = async (candidate: Written[][], current: Written[][]): Promise<boolean> =>
    tried.size < limit &&
    countHolds(candidate) >= fewest &&
    countHolds(candidate) < countHolds(current) &&
    fails(candidate);
  for (const [index, race] of races.entries()) {
    for (const turn of race.turns.keys()) {
      for (const change of simplifications(race, plan[index], turn)) {
        const simpler = changed(plan, index, turn, change);
        if (await improves(stepsOf(simpler), stepsOf(plan))) plan = simpler;
      }
    }
  }
  let scripts = stepsOf(plan);
  for (const race of races.keys()) {
    for (let variant = 0; variant < shortcuts(scripts[race]).length; variant++) {
      const simpler = scripts.map((steps, index) =>
        index === race ? shortcuts(steps)[variant] : steps,
      );
      if (await improves(simpler, scripts)) [scripts, variant] = [simpler, variant - 1];
    }
  }
  return print(scripts);
}

async function breaks(
  text: string,
  file: string,
  models: SharedModels,
  invariants: string[],
): Promise<boolean> {
  try {
    const program = bindScenario(await parseScenario(text, file), models.build);
    const model = models.modelFor(program, "trace");
    const { violations, holds } = record(model, program, { detailed: false }).recorder;
    return (
      holds.all.every(({ outcome, optional }) => optional || outcome !== "never reached") &&
      invariants.every((wanted) => violations.some(({ invariant }) => invariant === wanted))
    );
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
