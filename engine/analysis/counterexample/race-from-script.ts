import { refuse, startOfFile } from "../../core/diagnostics";
import { writtenText } from "../../scenario/sql/statements";
import { listed } from "../../core/words";
import { printScenario, scenarioDocument } from "../../scenario/print";
import type { LaneStep, Scenario, Statement, Step } from "../../scenario/scenario";
import type { WrittenStep } from "../../scenario/schema/steps";

export interface RaceOfScript {
  /** A scenario to explore. */
  text: string;
  /** To be shown: what became of the script's holds, checks and crashes. */
  notices: string[];
}

/** A step with the form in which its file gives it. */
interface Entry {
  step: Step;
  written: WrittenStep;
}

/** Indexes of steps. The end is exclusive. */
interface Stretch {
  start: number;
  end: number;
}

/**
 * Gives each session a lane, over the stretch in which the script forces an order, or else over that
 * in which sessions alternate. The steps before and after stay a script. Throws InputError.
 */
export function raceFromScript(scenario: Scenario): RaceOfScript {
  const document = scenarioDocument(scenario);
  const entries = scenario.steps.map((step, n): Entry => ({ step, written: document.steps[n] }));
  const has = (kind: Step["kind"]): boolean => scenario.steps.some((step) => step.kind === kind);
  if (has("race") && !has("schedule"))
    refuse(startOfFile(scenario.file), "this scenario has a race already; explore it as it is");

  const notices: string[] = [];
  const steps = has("race")
    ? entries.filter(({ step }) => step.kind !== "schedule" && step.kind !== "check").map(asWritten)
    : racedSteps(entries, scenario, notices);
  if (has("schedule")) notices.push("The schedule is gone: the search chooses the order.");
  if (has("check") || scenario.expect.length > 0)
    notices.push("Checks and expectations are left out, since they speak for one schedule.");
  const title = `${scenario.title} (any schedule)`;
  const about = `The sessions of "${scenario.title}", as a race.`;
  return { text: printScenario({ ...document, title, about, steps, expect: null }), notices };
}

function asWritten({ written }: Entry): WrittenStep {
  return written;
}

function racedSteps(all: Entry[], scenario: Scenario, notices: string[]): WrittenStep[] {
  const entries = all.filter(({ step }) => step.kind !== "check");
  const steps = entries.map(({ step }) => step);
  const waits = waitingPoints(steps);
  const { start, end: last } = forcedStretch(steps, waits) ?? sharedStretch(steps);
  const end = last > 0 && steps[last]?.kind === "crash" ? last + 1 : last;
  const free = (from: number, to?: number): Entry[] =>
    entries.slice(from, to).flatMap((entry) => withoutOrdering(entry, waits));
  const racing = free(start, end);
  const crash = racing.at(-1)?.step.kind === "crash" ? racing.pop() : undefined;

  const race: Record<string, WrittenStep[]> = Object.create(null) as never;
  const arming: WrittenStep[] = [];
  for (const entry of racing) {
    if (entry.step.kind === "fail") arming.push(entry.written);
    else (race[laneOf(entry.step as LaneStep)] ??= []).push(...inLane(entry, scenario));
  }
  const lanes = Object.keys(race);
  if (lanes.length === 0) {
    refuse(
      startOfFile(scenario.file),
      "nothing in this script races: it has no hold around a step, and no second session",
    );
  }

  notices.push(
    lanes.length > 1
      ? `${listed(lanes)} race, in any order and with no holds.`
      : `${lanes[0]} races with the server's own processes, with no holds.`,
  );
  if (crash) notices.push("The crash may come anywhere in the race, or not at all.");
  return [
    ...free(0, start).map(asWritten),
    ...arming,
    { race: { ...race }, ...(crash && { faults: { crash: 1 } }) },
    ...free(end).map(asWritten),
  ];
}

/** The injection points that the script attaches to wait at. */
function waitingPoints(steps: Step[]): Set<unknown> {
  const calls = steps.flatMap((step) =>
    step.kind === "sql" ? step.statements.flatMap((statement) => statement.functions) : [],
  );
  return new Set(
    calls
      .filter((call) => call.name === "injection_points_attach" && call.args[1] === "wait")
      .map(({ args }) => args[0]),
  );
}

function concernsWait({ functions }: Statement, waits: Set<unknown>): boolean {
  return functions.some(
    (call) => call.name.startsWith("injection_points_") && waits.has(call.args[0]),
  );
}

/** From the first hold until nothing is held any more. */
function forcedStretch(steps: Step[], waits: Set<unknown>): Stretch | undefined {
  const held = new Map<unknown, string>();
  let stretch: Stretch | undefined;
  for (const [index, step] of steps.entries()) {
    const heldBefore = held.size;
    if (step.kind === "hold") held.set(`${step.node}/${step.who.name}`, step.node);
    else if (step.kind === "release") held.delete(`${step.node}/${step.who.name}`);
    else if (step.kind === "sql") {
      for (const call of step.statements.flatMap(({ functions }) => functions)) {
        if (!waits.has(call.args[0])) continue;
        if (call.name === "injection_points_attach") held.set(call.args[0], step.node);
        if (call.name === "injection_points_wakeup") held.delete(call.args[0]);
      }
    } else if (step.kind === "crash" || step.kind === "restart" || step.kind === "stop") {
      for (const [who, node] of held) if (node === step.node) held.delete(who);
    }
    if (heldBefore + held.size > 0) stretch = { start: stretch?.start ?? index, end: index + 1 };
  }
  return stretch;
}

/** From the step before the first change of session to the step after the last. */
function sharedStretch(steps: Step[]): Stretch {
  const acting = [...steps.entries()].filter(([, { kind }]) => kind === "sql" || kind === "ack");
  const lanes = acting.map(([, step]) => laneOf(step as LaneStep));
  const changes = (_: string, n: number): boolean => n > 0 && lanes[n] !== lanes[n - 1];
  const [first, last] = [lanes.findIndex(changes), lanes.findLastIndex(changes)];
  if (first < 0) return { start: 0, end: 0 };
  // What the default session does first is the script's set-up.
  const start = lanes[0] === "main" && first < last ? first : first - 1;
  return { start: acting[start][0], end: acting[last][0] + 1 };
}

function withoutOrdering(entry: Entry, waits: Set<unknown>): Entry[] {
  const { step, written } = entry;
  if (step.kind === "hold" || step.kind === "release") return [];
  if (step.kind !== "sql" || !step.statements.some((each) => concernsWait(each, waits)))
    return [entry];
  const statements = step.statements.filter((each) => !concernsWait(each, waits));
  const sql = statements.map(writtenText);
  const options = typeof written === "string" ? {} : written;
  return sql.length > 0 ? [{ step: { ...step, statements }, written: { ...options, sql } }] : [];
}

/** Steps that belong to no session keep their order among those of the default one. */
function laneOf(step: LaneStep): string {
  if (step.kind === "sql") return step.session;
  return "client" in step ? step.client : "main";
}

function inLane({ step, written }: Entry, { nodes }: Scenario): WrittenStep[] {
  if (step.kind !== "sql") return [written];
  const sql = step.statements.map(writtenText);
  const options = {
    ...(step.node !== nodes[0].name && { node: step.node }),
    ...(step.database !== "postgres" && { database: step.database }),
  };
  return Object.keys(options).length > 0 ? sql.map((one) => ({ ...options, sql: one })) : sql;
}
