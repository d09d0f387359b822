import type { Trace } from "../../core/trace";
import type { Scenario } from "../../scenario/scenario";
import { onNode, type Action, type Written } from "./actions";
import { routeTo } from "./boundaries";
import type { Turn } from "./turns";

/** How the script treats one turn. */
export interface Choice {
  /** The boundary to hold at; null lets the process run on. */
  stop: number | null;
  /** Whether a process that was woken before its turn is kept waiting for it. */
  delayed: boolean;
}

interface Item extends Action {
  /** The process that this step holds or releases. */
  process?: number;
}

/** The steps that take the place of one race. */
export function arrange(
  scenario: Scenario,
  trace: Trace,
  actions: Action[],
  turns: Turn[],
  choices: Choice[],
): Written[] {
  const items: Item[] = [];
  const pending = [...actions];
  /** For each held process, the boundary at which it stands; -1 if it was stopped while waiting. */
  const held = new Map<number, number>();
  const catchUp = (time: number): void => {
    while (pending.length > 0 && pending[0].time <= time) {
      const action = pending.shift()!;
      items.push(action);
      const ended = action.written.crash ?? action.written.restart ?? action.written.stop;
      for (const process of held.keys())
        if (trace.processes[process].node === ended) held.delete(process);
    }
  };
  const control = (process: number, time: number, verb: string, rest: Written = {}): Item => {
    const { name, node } = trace.processes[process];
    return { time, process, written: onNode(scenario, node, { [verb]: name, ...rest }) };
  };

  for (const [index, turn] of turns.entries()) {
    const { process, first, boundaries } = turn;
    const { stop, delayed } = choices[index];
    const holdFrom = (from: number, time: number): Item => {
      const { at, hit } = routeTo(boundaries, from, stop!);
      held.set(process, stop!);
      return control(process, time, "hold", {
        at: at.length > 1 ? at : at[0],
        ...(hit > 1 && { hit }),
      });
    };
    const firstSince = (time: number): number => boundaries.findIndex(({ step }) => step >= time);
    catchUp(turn.begins ? first - 1 : first);

    let waker = items.findLastIndex(({ time }) => time <= turn.readySince);
    const { name } = trace.processes[process];
    // Stopping a session before its own statement would keep that from starting.
    const wakesItself = items[waker]?.process === process || items[waker]?.written.session === name;
    const late = waker < items.length - 1 && !wakesItself;
    if (!turn.begins && !held.has(process) && late && delayed) {
      items.splice(Math.max(waker, 0), 0, control(process, items[waker]?.time ?? -1, "hold"));
      held.set(process, -1);
    }
    const standsAt = held.get(process);
    if (standsAt !== undefined && (stop === null || turn.begins)) {
      items.push(control(process, first, "release"));
      held.delete(process);
    }
    if (stop === null) continue;
    if (held.has(process)) {
      if (stop > standsAt!)
        items.push(holdFrom(standsAt! < 0 ? firstSince(first) : standsAt! + 1, first));
    } else if (turn.begins) {
      items.push(holdFrom(firstSince(first), first));
    } else {
      // It wakes by itself, so the hold must be armed before whatever wakes it.
      waker = Math.max(waker, 0);
      const time = items[waker]?.time ?? first;
      const from = firstSince(time);
      if (from >= 0 && from <= stop)
        items.splice(waker, items[waker]?.process === process ? 1 : 0, holdFrom(from, time));
    }
  }
  catchUp(Number.MAX_SAFE_INTEGER);
  for (const process of [...held.keys()]) items.push(control(process, Infinity, "release"));
  catchUp(Infinity);
  return items.map(({ written }) => written);
}
