import { sqlString } from "../../core/words";
import { refuse } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { pointName } from "../../checker/run/holds";
import type { HoldStep } from "../../scenario/scenario";
import { call, nodeVariable, perlString, query } from "./perl";
import type { Plan } from "./plan";
import { PointPlan, type Stop } from "./points";
import { processCondition, waitUntil } from "./processes";
import type { Script } from "./script";
import { momentAt, processIndex, statusOf, type Stage } from "./timeline";

/** A `hold` or `fail` step in force. Its process is stopped at each point in turn. */
export interface Armed {
  step: HoldStep;
  stops: Stop[];
  /** For each run, the trace step in which each stop is reached. */
  times: number[][];
  /** The stop whose point is attached. */
  at: number;
  shielded: boolean;
}

/** Whether a signal that could end or cancel it is sent to the process while it is held. */
function isSignalledWhileHeld(run: RunResult, node: string, who: string): boolean {
  const { processes, steps, processStates } = run.trace;
  const index = processIndex(run, node, who);
  return steps.some(
    (step) =>
      processes[step.process].role !== "external" &&
      processStates[step.processes][index]?.state === "held" &&
      step.messages.some(({ to, kind }) => to === index && kind === "signal"),
  );
}

function timesOf(run: RunResult, step: HoldStep, index: number, stops: Stop[]): number[] {
  const process = processIndex(run, step.node, step.who.name);
  const reached = run.holds.find(({ scenarioStep }) => scenarioStep === index)?.step ?? Infinity;
  let from = 0;
  return stops.map(({ place }, n) => {
    if (n === stops.length - 1) return reached;
    const time = run.trace.steps.findIndex(
      (each, at) =>
        at >= from &&
        each.scenarioStep >= index &&
        each.process === process &&
        each.points.includes(pointName(place)),
    );
    return (from = Math.min(time < 0 ? Infinity : time, reached));
  });
}

/** Holds as injection points, or as SIGSTOP where they name no place. */
export class Holds {
  readonly points = new PointPlan();
  private armed: Armed[] = [];
  private frozen: { node: string; who: string; variable: string }[] = [];
  private freezes = 0;

  /** `database` has the injection_points extension. */
  constructor(
    private readonly plan: Plan,
    private readonly script: Script,
    private readonly database: string,
  ) {}

  arm(step: HoldStep, index: number): void {
    const { node, kind, range } = step;
    const who = step.who.name;
    if (step.points.length === 0) return this.freeze(node, who);
    const runs = this.plan.stages[0].moments.map(({ run }) => run);
    const shielded = kind === "hold" && runs.some((run) => isSignalledWhileHeld(run, node, who));
    const replaced = this.armed.filter(
      (old) => old.step.node === node && old.step.who.name === who && old.step.kind === kind,
    );
    const stops = this.points.stopsOf(step, shielded, replaced.map(pointOf)[0]);
    const times = runs.map((run) => timesOf(run, step, index, stops));
    const blocksSql = (run: RunResult, time: number): boolean | undefined =>
      statusOf(momentAt(run, time + 1), node, who)?.holds.some(
        ({ lock, mode }) => lock === "ProcArrayLock" && mode === "exclusive",
      );
    if (kind === "hold" && runs.some((run, n) => blocksSql(run, times[n].at(-1)!)))
      refuse(
        range,
        `${who} would wait here holding ProcArrayLock, and then no session could run the SQL that wakes it`,
      );
    const armed = { step, stops, times, at: 0, shielded };
    this.armed.push(armed);
    this.attach(armed);
    for (const old of replaced) this.disarm(old);
    if (kind === "hold") this.thaw(node, who);
  }

  release(node: string, who: string): void {
    const armed = this.holdOf(node, who);
    if (armed) this.disarm(armed);
    this.thaw(node, who);
  }

  /** Before a node stops. A session that waits at a point ends there, unless it is shielded. */
  forget(node: string, mode: "fast" | "immediate"): void {
    for (const armed of this.armed.filter(({ step }) => step.node === node)) {
      const isBackground = this.plan.catalog.processes.has(armed.step.who.name);
      if (mode === "fast" && (armed.shielded || isBackground)) this.disarm(armed);
    }
    this.armed = this.armed.filter(({ step }) => step.node !== node);
    for (const { who } of this.frozen.filter((each) => each.node === node)) this.thaw(node, who);
  }

  thawAll(): void {
    for (const { node, who } of this.frozen) this.thaw(node, who);
  }

  holdOf(node: string, who: string): Armed | undefined {
    return this.armed.find(
      ({ step }) => step.kind === "hold" && step.node === node && step.who.name === who,
    );
  }

  /** Whether a process other than `who` may stand at a point with a lock in its hands. */
  holdsOthers(node: string, who: string, { moments }: Stage): boolean {
    return this.armed.some(
      ({ step }) =>
        step.node === node &&
        step.who.name !== who &&
        statusOf(moments[0], node, step.who.name)?.state === "held",
    );
  }

  /** Takes each process past the points on its way. `waitAt` waits until it stands at one. */
  moveOn({ moments }: Stage, waitAt: (armed: Armed, reachedIn: boolean[]) => void): void {
    for (;;) {
      const time = ({ times, at }: Armed): number => times[0][at];
      const isReached = ({ times, at }: Armed): boolean[] =>
        moments.map(({ end }, run) => times[run][at] < end);
      const [next] = this.armed
        .filter(({ step, stops, at }) => at < stops.length - 1 || step.kind === "fail")
        .filter((armed) => isReached(armed).includes(true))
        .sort((a, b) => time(a) - time(b));
      if (next === undefined) return;
      const point = pointOf(next);
      if (next.at < next.stops.length - 1) {
        waitAt(next, isReached(next));
        next.at++;
        this.attach(next);
        this.releasePoint(next.step.node, point);
      } else if (isReached(next).includes(false)) {
        // Some server never raises the error, so there is nothing to wait for.
        this.armed.splice(this.armed.indexOf(next), 1);
      } else {
        const error = perlString(`error triggered for injection point ${point}`);
        this.script.add(call(`${nodeVariable(next.step.node)}->wait_for_log`, [error]));
        this.disarm(next);
      }
    }
  }

  private attach(armed: Armed): void {
    const { step, stops, at } = armed;
    const action = step.kind === "fail" && at === stops.length - 1 ? "error" : "wait";
    const sql = `SELECT injection_points_attach(${sqlString(pointOf(armed))}, '${action}')`;
    this.script.sql(step.node, this.database, sql);
  }

  private disarm(armed: Armed): void {
    this.armed.splice(this.armed.indexOf(armed), 1);
    this.releasePoint(armed.step.node, pointOf(armed));
  }

  private releasePoint(node: string, point: string): void {
    this.script.add(call("release_point", [nodeVariable(node), perlString(point)]));
  }

  private freeze(node: string, who: string): void {
    const from = `FROM pg_stat_activity WHERE ${processCondition(this.plan, who)}`;
    const variable = `$pid${++this.freezes}`;
    this.script.add(
      waitUntil(node, `SELECT count(*) > 0 ${from} AND wait_event IS NOT NULL`),
      `my ${variable} = ${query(node, `SELECT min(pid) ${from}`)};`,
      `kill 'STOP', ${variable};`,
    );
    this.frozen.push({ node, who, variable });
  }

  private thaw(node: string, who: string): void {
    const thawed = this.frozen.filter((each) => each.node === node && each.who === who);
    this.frozen = this.frozen.filter((each) => !thawed.includes(each));
    this.script.add(...thawed.map(({ variable }) => `kill 'CONT', ${variable};`));
  }
}

export function pointOf({ stops, at }: Armed): string {
  return stops[at].point;
}
