import { escapeLiteral } from "pg";
import { pointName } from "../../checker/run/holds";
import type { HoldStep } from "../../scenario/scenario";
import { locatePoint, usesOwnPoint } from "../debugger/points";
import { Tracer, type Route } from "../debugger/tracer";
import { isPending, isToldToEnd, sampleProcess } from "../host/processes";
import type { Lab } from "../lab";
import { isBlocked, readActivity } from "./activity";
import type { Server } from "./server";
import type { RealHold } from "../report";

interface Armed {
  server: Server;
  report: RealHold;
  /** Null where the server's own injection point does the work. */
  route: Route | null;
  tracer: Tracer | null;
}

/** The `hold` and `fail` steps in force. Each waits for its process, and outlives its restarts. */
export class Holds {
  readonly reports: RealHold[] = [];
  private armed: Armed[] = [];
  private tracers: Tracer[] = [];
  private retiredWork = 0;

  constructor(
    private readonly lab: Lab,
    private readonly pidOf: (server: Server, who: string) => Promise<number | null>,
  ) {}

  get debuggerPids(): number[] {
    return this.tracers.flatMap(({ gdb }) => gdb.pid ?? []);
  }

  /** See `Watched.pulse`. */
  get pulse(): number | null {
    let work = this.retiredWork;
    for (const { gdb, failure, started, completed } of this.tracers) {
      if (failure ?? gdb.failure) throw failure ?? gdb.failure;
      if (started !== completed) return null;
      work += completed;
    }
    return work;
  }

  get awaitsProcess(): boolean {
    return this.armed.some(isUnattached);
  }

  tracerOf(pid: number | null): Tracer | undefined {
    return this.tracers.find((tracer) => tracer.pid === pid && !tracer.finished);
  }

  isHeld(server: Server, who: string, pid: number | null): boolean {
    return (
      this.tracerOf(pid)?.held ??
      this.holdsOf(server, who).some(({ route, report }) => !route && report.outcome === "reached")
    );
  }

  async arm(server: Server, step: HoldStep, scenarioStep: number): Promise<void> {
    const { kind, points, hit, slot, range, optional } = step;
    const [who, caller] = [step.who.name, step.caller?.name ?? null];
    const report: RealHold = {
      ...{ scenarioStep, range, kind, optional, node: server.name, who },
      point: points.map(pointName).join(", ") || "now",
      outcome: "never reached",
      stack: [],
      note: null,
    };
    this.reports.push(report);
    const replaced = this.holdsOf(server, who, kind);
    await this.noteBlocked(replaced);
    if (usesOwnPoint(this.lab.installation, step)) {
      await this.callInjection(server, "attach", report.point, kind === "hold" ? "wait" : "error");
      this.armed.push({ server, report, route: null, tracer: null });
      return this.disarm(replaced);
    }
    const located = points.map((point) => locatePoint(this.lab.binary, point));
    const note = located.flatMap((each) => each.note ?? []).join("; ") || null;
    report.note = note;
    const boundaries = located.flatMap(({ boundary }) => boundary ?? []);
    if (boundaries.length < points.length) return this.disarm(replaced);
    const route: Route = {
      ...{ points: boundaries, hit, caller, slot },
      error: kind === "fail" ? injectedError(points.at(-1)?.name ?? "") : null,
      onReached: (stack) => Object.assign(report, { outcome: "reached", stack, note }),
    };
    // A tracer swaps one route for the next without letting the process run in between.
    this.armed = this.armed.filter((armed) => !(armed.route && replaced.includes(armed)));
    const added: Armed = { server, report, route, tracer: null };
    this.armed.push(added);
    await this.attachWaiting();
    if (added.tracer === null) {
      report.missed = `${who} was not running yet, and gdb catches a new process only once it connects`;
      report.note ??= report.missed;
    }
    await this.disarm(replaced.filter((armed) => armed.route === null));
  }

  async release(server: Server, who: string): Promise<void> {
    const ending = this.holdsOf(server, who);
    await this.noteBlocked(ending);
    await this.disarm(ending);
  }

  /** For a server that is about to stop. Its processes stay where they are until `letGo`. */
  async forget(server: Server): Promise<void> {
    await this.noteBlocked(this.armed.filter((armed) => armed.server === server));
    this.armed = this.armed.filter((armed) => armed.server !== server);
  }

  async letGo(pids: number[]): Promise<void> {
    for (const pid of pids) await this.tracerOf(pid)?.release(true);
  }

  /** Attaches to processes that have appeared, and lets go of those in a crash. */
  async tend(): Promise<boolean> {
    const crashing = this.tracers
      .filter(({ held, pid }) => held && isPending(sampleProcess(pid), "SIGQUIT"))
      .map(({ pid }) => pid);
    await this.letGo(crashing);
    const ending = this.tracers.filter(
      ({ parked, held, pid }) => parked && !held && isToldToEnd(pid),
    );
    for (const tracer of ending) await tracer.setParked(false);
    for (const tracer of this.tracers.filter(({ finished }) => finished)) {
      this.tracers.splice(this.tracers.indexOf(tracer), 1);
      this.retiredWork += tracer.completed;
      await this.lab.returnDebugger(tracer.gdb);
    }
    await this.watchInjectionPoints();
    return (await this.attachWaiting()) || crashing.length + ending.length > 0;
  }

  async attachWaiting(): Promise<boolean> {
    let attached = false;
    for (const armed of this.armed.filter(isUnattached)) {
      const pid = await this.pidOf(armed.server, armed.report.who);
      if (pid === null || armed.route === null) continue;
      armed.tracer = this.tracerOf(pid) ?? this.trace(armed.server, pid);
      await armed.tracer.follow(armed.route);
      attached = true;
    }
    return attached;
  }

  async noteBlocked(holds: Armed[] = this.armed): Promise<void> {
    for (const { server, report } of holds) {
      if (report.outcome === "reached") continue;
      const pid = await this.pidOf(server, report.who);
      const backend = (await readActivity(server))?.backends.find((row) => row.pid === pid);
      if (isBlocked(backend)) report.outcome = "blocked";
    }
  }

  async close(): Promise<void> {
    await this.letGo(this.tracers.map(({ pid }) => pid));
    for (const { gdb } of this.tracers.splice(0)) await this.lab.returnDebugger(gdb);
  }

  private trace(server: Server, pid: number): Tracer {
    // A parked worker's nap may be over. It must not run before gdb has it.
    const parked = server.parked.has(pid);
    const tracer = new Tracer(this.lab.takeDebugger(), this.lab.binary, pid, () =>
      server.unpark(pid),
    );
    tracer.parked = parked && server.find("slotsync worker") === pid;
    this.tracers.push(tracer);
    return tracer;
  }

  private holdsOf(server: Server, who: string, kind: HoldStep["kind"] = "hold"): Armed[] {
    return this.armed.filter(
      ({ server: on, report }) => on === server && report.who === who && report.kind === kind,
    );
  }

  private async disarm(holds: Armed[]): Promise<void> {
    this.armed = this.armed.filter((armed) => !holds.includes(armed));
    for (const { server, report, route, tracer } of holds) {
      await tracer?.release(false);
      if (route !== null) continue;
      await this.callInjection(server, "detach", report.point);
      await this.callInjection(server, "wakeup", report.point);
    }
  }

  /** A real point stops whoever comes by, and raises its error every time. A step does neither. */
  private async watchInjectionPoints(): Promise<void> {
    for (const armed of this.armed) {
      const { server, report, route } = armed;
      if (route !== null || report.outcome === "reached") continue;
      if (report.kind === "fail") {
        if (!server.hasLogged(injectedError(report.point))) continue;
        report.outcome = "reached";
        await this.disarm([armed]);
        continue;
      }
      const activity = await readActivity(server);
      const waiter = activity?.backends.find(({ waitEvent }) => waitEvent === report.point);
      if (waiter === undefined) continue;
      if (waiter.pid === (await this.pidOf(server, report.who))) report.outcome = "reached";
      else await this.callInjection(server, "wakeup", report.point);
    }
  }

  private async callInjection(server: Server, action: string, ...args: string[]): Promise<void> {
    await server.ask(`SELECT injection_points_${action}(${args.map(escapeLiteral).join(", ")})`);
  }
}

function injectedError(point: string): string {
  return `error triggered for injection point ${point}`;
}

function isUnattached({ route, tracer, report }: Armed): boolean {
  return route !== null && report.outcome !== "reached" && (tracer === null || tracer.finished);
}
