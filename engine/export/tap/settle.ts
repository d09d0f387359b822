import { refuse } from "../../core/diagnostics";
import type { ProcessStatus } from "../../core/result";
import { pointOf, type Holds } from "./holds";
import { nodeVariable } from "./perl";
import type { Plan } from "./plan";
import { restQuery, waitForRest, type Rest } from "./processes";
import type { Script } from "./script";
import type { Psql, Sessions } from "./sessions";
import { resultOf, statusOf, type Stage } from "./timeline";
import { backgroundWaits, type Upstreams } from "./waits";

/** Where a fix that the model does not know may make a process wait for a held one. */
const SLOT_LOCK = "wait_event ~ '^ReplicationSlot'";
const FOR_CHECKPOINT = "IPC:CheckpointDone";
const CHECKPOINTER_IDLE = "CheckpointerMain";

/** A background process's other waits are its way of being idle. */
function isStuck(status: ProcessStatus | undefined): boolean {
  const event = status?.waitEvent ?? "";
  return (
    status?.state === "held" ||
    (status?.state === "blocked" && /^(LWLock|Lock|InjectionPoint|IPC:ReplicationSlot)/.test(event))
  );
}

function eventOf({ waitEvent }: ProcessStatus): string {
  return waitEvent!.replace(/^\w+:/, "");
}

/** After each thing that a test does, it waits until the servers are where the model is. */
export class Settler {
  /** The last wait for each process that has not moved since. */
  private readonly awaited = new Map<string, string>();

  constructor(
    private readonly plan: Plan,
    private readonly script: Script,
    private readonly sessions: Sessions,
    private readonly holds: Holds,
    private readonly upstreams: Upstreams,
  ) {}

  settle(before: Stage, now: Stage): void {
    this.holds.moveOn(now, (armed, reachedIn) => {
      const { node, who } = armed.step;
      const others = { ...now, moments: now.moments.filter((_, run) => !reachedIn[run]) };
      const rest = this.restOf(node, who.name, others, now);
      this.wait(node, who.name, { ...rest, events: [pointOf(armed), ...rest.events] });
    });
    const waits = now.moments.map((moment, run) =>
      backgroundWaits(this.upstreams, before.moments[run], moment),
    );
    // A correct server would wait for ever for what only the fault brings about, and the reverse.
    this.script.add(...waits[0].filter((line) => waits.every((other) => other.includes(line))));
    for (const psql of this.sessions.busy) this.settleSession(psql, before, now);
    this.sessions.dropEnded(before, now);
    for (const { node, name } of now.moments[0].processes) {
      const isServers =
        this.plan.catalog.processes.has(name) || this.plan.scenario.clients.includes(name);
      if (!isServers) continue;
      const statuses = now.moments.map((moment) => statusOf(moment, node, name));
      if (statuses.some(isStuck)) this.wait(node, name, this.restOf(node, name, now, now));
      else this.awaited.delete(`${node}/${name}`);
    }
  }

  /** A query that is true once the session has run all that it was sent. */
  finishedQuery(psql: Psql): string {
    return restQuery(this.plan, psql.name, {
      events: [],
      conditions: [this.sessions.finished(psql)],
    });
  }

  /** Whether a fix that the model does not know could make the process wait at this stage. */
  mayBlock(node: string, who: string, stage: Stage): boolean {
    return !this.plan.fixIsKnown && this.holds.holdsOthers(node, who, stage);
  }

  private settleSession(psql: Psql, before: Stage, now: Stage): void {
    const { node, name, queue } = psql;
    const isOver = now.moments.every((moment) => resultOf(moment, queue.at(-1)!));
    const isCertain =
      !this.mayBlock(node, name, now) ||
      this.sessions.isAwaited(psql) ||
      this.sessions.ends(psql, before, now);
    if (isOver && isCertain) {
      this.awaited.delete(`${node}/${name}`);
      return this.sessions.collect(psql, before, now);
    }
    // The wait for the checkpointer says more.
    const isImplied = now.moments.every(
      (moment) =>
        statusOf(moment, node, name)?.waitEvent === FOR_CHECKPOINT &&
        statusOf(moment, node, "checkpointer")?.state === "held",
    );
    if (!isImplied) this.wait(node, name, this.restOf(node, name, now, now));
  }

  /** Where the runs of `some` have the process, and where an unknown fix could have it. */
  private restOf(node: string, who: string, some: Stage, now: Stage): Rest {
    const psql = this.sessions.find(node, who);
    const armed = this.holds.holdOf(node, who);
    const rest: Rest = { events: [], conditions: [] };
    const addIdle = (): void => {
      if (psql) rest.conditions.push(this.sessions.finished(psql));
      else if (who === "checkpointer") rest.events.push(CHECKPOINTER_IDLE);
      else rest.conditions.push(this.idleCondition(node, who));
    };
    for (const moment of some.moments.filter(({ nodes }) => nodes[node].state !== "down")) {
      const status = statusOf(moment, node, who);
      if (status?.state === "held") {
        // Without a point it is stopped by a signal, and does nothing.
        if (!armed) return { events: [], conditions: [] };
        rest.events.push(pointOf(armed));
      } else if (status && (psql ? status.state === "blocked" : isStuck(status))) {
        if (status.waitEvent) rest.events.push(eventOf(status));
        else rest.conditions.push(this.sessions.started(psql!));
        if (armed && now.moments.length > 1 && armed.at < armed.stops.length - 1)
          rest.events.push(pointOf(armed));
        if (!this.plan.fixIsKnown && (psql || who === "checkpointer")) addIdle();
      } else if (who === "startup" && moment.nodes[node].state === "primary") {
        rest.gone = "NOT pg_is_in_recovery()";
      } else addIdle();
    }
    if (this.mayBlock(node, who, now)) {
      rest.conditions.push(SLOT_LOCK);
      if (psql?.queue.some(({ tag }) => tag === "CHECKPOINT"))
        rest.conditions.push(
          `wait_event ~ '^Checkpoint' AND EXISTS (SELECT FROM pg_stat_activity WHERE ${SLOT_LOCK})`,
        );
    }
    return rest;
  }

  /** True of a background process that had work to do, and has done it. */
  private idleCondition(node: string, who: string): string {
    // It has taken the client's last message in, by then.
    if (this.plan.scenario.clients.includes(who))
      return "wait_event_type IN ('Client', 'Activity')";
    if (who === "startup" && this.upstreams.has(node))
      return "pg_last_wal_replay_lsn() >= pg_last_wal_receive_lsn()";
    const { range } = this.holds.holdOf(node, who)?.step ?? this.plan.scenario.steps[0];
    refuse(
      range,
      `${who} stops on only some of the builds, and a test cannot tell when it has gone past`,
    );
  }

  private wait(node: string, who: string, rest: Rest): void {
    if (rest.events.length + rest.conditions.length === 0 && !rest.gone) return;
    const line = waitForRest(this.plan, node, who, rest);
    const upstream = who === "startup" && rest.conditions.length > 0 && this.upstreams.get(node);
    const last = this.awaited.get(`${node}/${who}`);
    const armed = this.holds.holdOf(node, who);
    const atPoint =
      armed && waitForRest(this.plan, node, who, { events: [pointOf(armed)], conditions: [] });
    // One that was seen at its point is still there.
    if (last === line || (armed && last === atPoint && rest.events.includes(pointOf(armed))))
      return;
    this.awaited.set(`${node}/${who}`, line);
    if (upstream)
      this.script.add(
        `${nodeVariable(upstream)}->wait_for_catchup(${nodeVariable(node)}, 'flush');`,
      );
    this.script.add(line);
  }
}
