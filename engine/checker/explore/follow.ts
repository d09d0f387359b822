import type { Move } from "../../core/program";
import type { Space } from "./space";

export type Turn = Pick<Move, "process" | "choice" | "steps">;

/** The moves of all races, with one of the script between them. */
export function turnsOf({ script }: Space, schedules: Move[][]): Turn[] {
  const between = { process: script, choice: 0, steps: 1 };
  return schedules.flatMap((moves, race) => (race > 0 ? [between, ...moves] : moves));
}

/** The first process that has to move; the script if there is none. */
function firstToMove(space: Space): number {
  let actor = 0;
  while (actor < space.script && (space.m.awaitsFault(actor) || !space.canMove(actor))) actor++;
  return actor;
}

/**
 * Takes turns that may not quite fit, from the start. A process that cannot move loses the rest of its
 * turn, and the script's turn waits until nothing has to move. It ends once `goesOn`, which it asks
 * after each transition, says no.
 */
export function follow(space: Space, turns: Turn[], goesOn: () => boolean): void {
  const { m, script } = space;
  space.rewind();
  for (const { process, choice, steps } of turns) {
    if (process === script) {
      for (let actor = -1; actor !== script;) {
        if (actor < 0 || m.awaitsFault(actor) || !space.canMove(actor)) actor = firstToMove(space);
        space.take(actor, 0);
        if (!goesOn() || !space.goesOn) return;
      }
      continue;
    }
    for (let taken = 0; taken < (steps ?? Infinity); taken += Math.max(1, space.path.lastSteps)) {
      if (taken > 0 && m.awaitsFault(process)) break;
      const chooses = taken === 0 && m.model.sites[m.siteOf(process)]?.kind === "choice";
      if (!space.take(process, chooses ? choice : 0)) break;
      if (!goesOn() || !space.goesOn) return;
    }
  }
}
