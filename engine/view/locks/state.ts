import { groupBy, memoize } from "../../core/collections";
import type { LockUse } from "../../core/result";
import type { Trace } from "../../core/trace";
import { listed } from "../../core/words";
import { explainCause } from "../../analysis/cause/cause";
import { describeWait, lockSpans, waitSpans, type Span } from "../../analysis/trace/spans";
import { statusesAfter, type TracedRun } from "../../analysis/trace/traced-run";
import {
  lockName,
  processName,
  shortName,
  stepName,
  waitEventName,
} from "../../analysis/trace/words";

export interface Resource {
  kind: "lock" | "slot" | "event";
  node: string;
  name: string;
  key: string;
}

/** An edge of the graph, for as long as its span lasts. */
export interface Relation extends Span {
  /** `supplies`: the process that a wait event waits for. `released`: see `releasedInWindow`. */
  kind: "holds" | "waits" | "supplies" | "released";
  resource: Resource;
  mode: LockUse["mode"] | null;
}

function resource(kind: Resource["kind"], node: string, name: string): Resource {
  return { kind, node, name, key: `${kind} ${node} ${name}` };
}

function ownership(trace: Trace): Relation[] {
  const all: Relation[] = [];
  let open = new Map<string, Relation>();
  let previous = -1;
  for (let step = -1; step < trace.steps.length; step++) {
    const state = trace.steps[step]?.nodes ?? 0;
    if (state === previous) continue;
    previous = state;
    const still = new Map<string, Relation>();
    for (const [node, view] of Object.entries(trace.nodeStates[state] ?? {})) {
      for (const slot of view.slots) {
        const process = trace.pids[Number(slot.active_pid)];
        if (!slot.active_pid || process === undefined) continue;
        const owned = resource("slot", node, slot.slot_name);
        const key = `${owned.key} ${process}`;
        const relation = open.get(key) ?? {
          kind: "holds",
          process,
          resource: owned,
          mode: null,
          from: step,
          to: trace.steps.length,
        };
        if (!open.delete(key)) all.push(relation);
        still.set(key, relation);
      }
    }
    for (const ended of open.values()) ended.to = step;
    open = still;
  }
  return all;
}

/** Every hold, ownership and wait of a trace. */
export const relationsOf = memoize((trace: Trace): Relation[] => {
  const holds = lockSpans(trace).map(({ process, from, to, node, lock, mode }): Relation => ({
    kind: "holds",
    process,
    from,
    to,
    mode,
    resource: resource("lock", node, lock),
  }));
  const waits = waitSpans(trace).flatMap(
    ({ kind, process, from, to, awaits, waitEvent, blockedBy }): Relation[] => {
      if (kind !== "blocked") return [];
      if (awaits)
        return [
          {
            kind: "waits",
            process,
            from,
            to,
            mode: awaits.mode,
            resource: resource("lock", awaits.node, awaits.lock),
          },
        ];
      // Such as pg_ctl's wait for the postmaster, which is no part of any contention.
      if (!waitEvent && blockedBy.length === 0) return [];
      const event = {
        from,
        to,
        mode: null,
        resource: resource(
          "event",
          trace.processes[process].node,
          waitEventName(waitEvent) || `progress of ${processName(trace, blockedBy[0])}`,
        ),
      };
      return [
        { ...event, kind: "waits", process },
        ...blockedBy.map((other): Relation => ({ ...event, kind: "supplies", process: other })),
      ];
    },
  );
  return [...holds, ...ownership(trace), ...waits];
});

const BUCKET = 64;

/** By stretch of steps, so that scrubbing a long trace does not scan all of it. */
const bucketsOf = memoize((trace: Trace): Relation[][] => {
  const buckets: Relation[][] = [];
  for (const relation of relationsOf(trace))
    for (
      let index = Math.max(0, Math.floor(relation.from / BUCKET));
      index * BUCKET <= relation.to;
      index++
    )
      (buckets[index] ??= []).push(relation);
  return buckets;
});

/** Locks that guarded the read at which the cause's window opens, and were let go before it closes. */
const releasedInWindow = memoize((run: TracedRun): Relation[] => {
  const window = explainCause(run)?.window;
  if (!window) return [];
  return relationsOf(run.trace)
    .filter(
      ({ kind, resource, process, from, to }) =>
        kind === "holds" &&
        resource.kind === "lock" &&
        process === window.process &&
        from <= window.opens &&
        to > window.opens &&
        to < window.closes,
    )
    .map((hold) => ({ ...hold, kind: "released", from: hold.to, to: window.closes + 1 }));
});

export function relationsAfter(run: TracedRun, step: number): Relation[] {
  const near = bucketsOf(run.trace)[Math.max(0, Math.floor(step / BUCKET))] ?? [];
  return [...near, ...releasedInWindow(run)].filter(({ from, to }) => from <= step && step < to);
}

/** Processes that wait for each other in a ring, in the order of waiting; empty if there are none. */
export function waitCycle(trace: Trace, step: number): number[] {
  const statuses = statusesAfter(trace, step);
  const cleared = new Set<number>();
  const search = (path: number[]): number[] => {
    const { state, blockedBy } = statuses[path[path.length - 1]];
    for (const next of state === "blocked" ? blockedBy : []) {
      if (path.includes(next)) return path.slice(path.indexOf(next));
      const cycle = cleared.has(next) ? [] : search([...path, next]);
      if (cycle.length > 0) return cycle;
    }
    cleared.add(path[path.length - 1]);
    return [];
  };
  return statuses.map((_, process) => search([process])).find((cycle) => cycle.length > 0) ?? [];
}

/** The lock graph in sentences, after the manner of the server's deadlock detail. */
export function describeLocks(run: TracedRun, step: number): string[] {
  const { trace } = run;
  const name = (process: number): string => processName(trace, process);
  const since = ({ from }: Span): string => (from < 0 ? "" : ` since ${stepName(from)}`);
  const relations = relationsAfter(run, step);
  const cycle = waitCycle(trace, step).map(name);
  const waits = relations
    .filter(({ kind }) => kind === "waits")
    .map(
      (wait) =>
        `${name(wait.process)} ${describeWait(trace, statusesAfter(trace, step)[wait.process])},${since(wait)}.`,
    );
  const held = groupBy(
    relations.filter(({ kind }) => kind === "holds"),
    ({ process }) => process,
  );
  const holds = [...held].map(([process, own]) => {
    const items = own
      .toSorted((a, b) => a.from - b.from)
      .map(({ resource: { name, node }, mode, ...span }) =>
        mode
          ? `holds ${lockName({ lock: name, node, mode })}${since(span)}`
          : `owns slot "${name}"${since(span)}`,
      );
    return `${name(process)} ${listed(items)}.`;
  });
  const released = relations
    .filter(({ kind }) => kind === "released")
    .map(
      ({ process, resource, from }) =>
        `${name(process)} released ${shortName(resource.name)} at ${stepName(from)}, and has yet to finish acting on what it read under it.`,
    );
  const lines = [
    ...(cycle.length > 0 ? [`Deadlock: ${[...cycle, cycle[0]].join(" waits for ")}.`] : []),
    ...waits,
    ...holds,
    ...released,
  ];
  return lines.length > 0 ? lines : ["No process holds a lock, owns a slot or waits for another."];
}
