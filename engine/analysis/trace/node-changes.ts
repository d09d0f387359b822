import type { NodeView } from "../../core/result";
import type { Trace } from "../../core/trace";
import { nodesAfter } from "./traced-run";
import { segmentName } from "./words";

/** What a step did to WAL files, to slots as a whole and to the servers, in words. */
export function nodeChanges(trace: Trace, step: number): string[] {
  const earlier = nodesAfter(trace, step - 1);
  return Object.entries(nodesAfter(trace, step)).flatMap(([node, after]) => {
    const before = earlier[node];
    if (!before || before === after) return [];
    if (before.state !== after.state)
      return `${node} ${after.state === "down" ? "is down" : `runs as a ${after.state}`}`;
    return after.state === "down"
      ? []
      : [...removedWal(before, after), ...slotChanges(before, after)];
  });
}

function removedWal(before: NodeView, after: NodeView): string[] {
  const [first, last] = [before.oldest_segment, after.oldest_segment - 1];
  if (last < first) return [];
  if (last === first) return [`removes WAL segment ${segmentName(first)}`];
  return [`removes WAL segments ${segmentName(first)} to ${segmentName(last)}`];
}

function slotChanges(before: NodeView, after: NodeView): string[] {
  const only = (one: NodeView, other: NodeView): string[] => {
    const others = new Set(other.slots.map((slot) => slot.slot_name));
    return one.slots.map((slot) => slot.slot_name).filter((name) => !others.has(name));
  };
  return [
    ...only(after, before).map((name) => `slot "${name}" appears`),
    ...only(before, after).map((name) => `slot "${name}" is gone`),
  ];
}

/** Whether the reset at this step ends a shutdown that the scenario asked for. */
export function isCleanStop({ steps }: Trace, step: number): boolean {
  const { scenarioStep, marks } = steps[step];
  const order = steps
    .slice(0, step + 1)
    .filter((other) => other.scenarioStep === scenarioStep)
    .flatMap((other) => other.marks)
    .findLast(({ kind, text }) => kind === "command" && /^(restart|stop|crash): /.test(text));
  return !!order && !order.text.startsWith("crash") && marks.every(({ kind }) => kind !== "fault");
}

/** What a crash at this step takes from the node's slots: all that only memory had. */
export function lostInCrash(trace: Trace, step: number): string[] {
  const { node } = trace.processes[trace.steps[step].process];
  let lastUp = step - 1;
  while (lastUp >= 0 && nodesAfter(trace, lastUp)[node]?.state === "down") lastUp--;
  return (nodesAfter(trace, lastUp)[node]?.slots ?? []).flatMap((slot) => {
    const name = slot.slot_name;
    if (slot.temporary === true) return [`temporary slot "${name}"`];
    if (slot.invalidation_reason && !slot.disk_invalidation_reason)
      return [`the invalidation of "${name}"`];
    if (slot.restart_lsn === slot.disk_restart_lsn) return [];
    return [
      `${name}.restart_lsn ${slot.restart_lsn} (disk has ${slot.disk_restart_lsn ?? "none"})`,
    ];
  });
}
