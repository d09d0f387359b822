import { wrap } from "../export/text/layout";
import type { LockOrder, LockOrderEdge, LockUse, RunResult } from "../core/result";
import { lockNamer } from "../view";
import { counted, indent } from "../core/words";
import { terminalWidth } from "./terminal";

export function failureLines({ failures = [] }: RunResult): string[] {
  return failures.flatMap(({ invariant, where, preemptions, message }, index) => [
    ...wrap(
      `${invariant}, by ${where}, with ${counted(preemptions, "preemption")}`,
      terminalWidth() - 2,
      `${index + 1}. `,
    ),
    ...wrap(message, terminalWidth() - 2, "   "),
  ]);
}

/** `who` names the process that witnesses an edge. */
export function lockOrderLines<Edge extends LockOrderEdge>(
  order: Pick<LockOrder, "cycles"> & { edges: Edge[] },
  who: (edge: Edge) => string,
): string[] {
  const name = lockNamer(order);
  const use = (lock: LockUse): string => `${name(lock)} (${lock.mode})`;
  const locks = new Set(order.edges.flatMap(({ held, wanted }) => [name(held), name(wanted)]));
  const cycles = order.cycles.map(
    (ring) =>
      `Cycle: ${[...ring, ring[0]].map((edge) => use(order.edges[edge].held)).join(" -> ")}`,
  );
  return [
    ...[...locks].flatMap((lock) => {
      const edges = order.edges.filter(({ held }) => name(held) === lock);
      const lines = edges.flatMap((edge) => {
        const { held, wanted, waits, witness } = edge;
        const at = witness.stack.at(-1);
        return [
          `held ${held.mode}, ${waits ? "takes" : "tries"} ${use(wanted)}`,
          ...wrap(
            `in ${at?.function} (${at?.file}:${at?.line}), by ${who(edge)}`,
            terminalWidth() - 4,
            "  ",
          ),
        ];
      });
      return [lock, ...indent(lines.length > 0 ? lines : ["no holder asks for another lock"])];
    }),
    "No holder of any other lock asks for a second one.",
    ...(cycles.length > 0 ? cycles : ["There is no cycle."]),
  ];
}
