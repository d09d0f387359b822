import type { Move, Program } from "../../core/program";
import { withSchedules, type Scenario, type WrittenMove } from "../../scenario";

/** The scenario's text with these schedules before its races, which makes it a script. */
export function writeCounterexample(
  scenario: Scenario,
  program: Program,
  schedules: Move[][],
): string {
  const written = ({ process, to, hit, steps, choice }: Move): WrittenMove => {
    const { name, node } = program.processes[process];
    return {
      move: name,
      ...(node !== 0 && { node: program.nodes[node] }),
      ...(to && { to: to.after ? `after ${to.name}` : to.name }),
      ...(to && hit > 1 && { hit }),
      ...(steps !== null && { steps }),
      ...(choice !== 0 && { choice }),
    };
  };
  return withSchedules(
    scenario,
    schedules.map((moves) => moves.map(written)),
  );
}
