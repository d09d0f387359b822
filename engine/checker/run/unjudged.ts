import type { Machine } from "../machine/machine";
import { processName } from "../machine/status";
import { counted } from "../../core/words";

/** A race of which nothing works has tried nothing. Other steps count only if it has no SQL. */
export function fruitlessRaces({ program, queues }: Machine, where: string): string[] {
  return program.operations.flatMap((operation) => {
    if (operation.kind !== "race") return [];
    const steps = operation.lanes.flatMap(({ commands }) => commands);
    const statements = operation.lanes.flatMap(({ commands }) => {
      const sql = commands.filter((command) => program.commands[command].shape);
      const proper = sql.filter((command) => !program.commands[command].isPreamble);
      return proper.length > 0 ? proper : sql;
    });
    const judged = statements.length > 0 ? statements : steps;
    // Steps that are still queued have a reason of their own. A node's stop drops others.
    const isQueued = queues.unfinished().some((command) => judged.includes(command));
    const hadItsTurn = judged.some((command) => queues.started[command]) || !isQueued;
    return judged.length > 0 && hadItsTurn && !judged.some((command) => queues.succeeded[command])
      ? `Nothing was judged: no statement of the race on line ${operation.range.line} succeeds ${where}.`
      : [];
  });
}

/** Of the given commands, those that never began. */
export function unstartedSteps(m: Machine, candidates: number[]): string[] {
  const { commands } = m.program;
  const unstarted = candidates
    .filter((command) => commands[command].text !== null && !m.queues.started[command])
    .sort((a, b) => a - b);
  if (unstarted.length === 0) return [];
  const { process, text, range } = commands[unstarted[0]];
  const before = commands.findLast(
    (other, command) =>
      command < unstarted[0] && other.process === process && m.queues.started[command] !== 0,
  );
  const why = m.traps.isHeld(process)
    ? ", since that process is held"
    : before?.text && !m.queues.succeeded[commands.indexOf(before)]
      ? `, since "${before.text}" does not return`
      : "";
  const line = range ? ` on line ${range.line}` : "";
  const more =
    unstarted.length > 1
      ? ` Nor ${unstarted.length > 2 ? "do" : "does"} ${counted(unstarted.length - 1, "other step")}.`
      : "";
  return [`The step${line} never starts${why}: ${processName(m, process)}: ${text}.${more}`];
}
