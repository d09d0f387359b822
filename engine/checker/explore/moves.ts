import type { HoldPoint, Move } from "../../core/program";
import type { Recording } from "../run/run";
import type { Trace } from "../../core/trace";

function parsePoint(name: string): HoldPoint {
  const after = name.startsWith("after ");
  return { name: after ? name.slice("after ".length) : name, after };
}

/**
 * Rewrites moves that count steps so that they name function boundaries. They then mean the same in
 * this build, and as nearly the same as can be in others. `starts` says where each began in the trace.
 */
function anchorMoves(moves: Move[], starts: number[], trace: Trace): Move[] {
  return moves.map((move, i) => {
    const steps = trace.steps.slice(starts[i], starts[i + 1]);
    const last = steps.at(-1);
    if (!last) return move;
    if (trace.processStates[last.processes][move.process].state !== "runnable")
      return { ...move, steps: null };
    const anchor = steps.findLastIndex(({ points }) => points.length > 0);
    if (anchor < 0) return move;
    const point = steps[anchor].points.at(-1)!;
    const hit = steps
      .slice(0, anchor + 1)
      .flatMap(({ points }) => points)
      .filter((passed) => passed === point).length;
    return { ...move, to: parsePoint(point), hit, steps: steps.length - 1 - anchor || null };
  });
}

/** A process that moves twice in a row makes one move, unless the second starts with a decision. */
function joined(moves: Move[], starts: number[]): [Move[], number[]] {
  const kept = moves.flatMap(({ process, choice }, i) =>
    moves[i - 1]?.process === process && choice === 0 ? [] : [i],
  );
  const keptStarts = [...kept.map((i) => starts[i]), starts.at(-1)!];
  const longer = kept.map((i, at) => ({
    ...moves[i],
    to: null,
    hit: 1,
    steps: keptStarts[at + 1] - keptStarts[at],
  }));
  return [longer, keptStarts];
}

export function anchorSchedules(
  { recorder, moveStarts }: Recording,
  schedules: Move[][],
): Move[][] {
  return moveStarts.map((starts, race) =>
    anchorMoves(...joined(schedules[race] ?? [], starts), recorder.trace),
  );
}
