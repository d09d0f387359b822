import type { Move } from "../../core/program";
import type { ProcessStatus, RunResult } from "../../core/result";
import type { Frame } from "../../core/trace";

export type { Move };

export interface StepOption {
  /** `step`, `finish` and `until` move a process; `choice` and `fault` decide something for it. */
  kind: "step" | "finish" | "until" | "choice" | "fault";
  label: string;
  /** To be appended to the last schedule. */
  moves: Move[];
}

export interface Steppable {
  /** Index into the trace's processes. */
  process: number;
  status: ProcessStatus;
  /** Where it stands, outermost frame first. */
  stack: Frame[];
  /** The statement that it is running, or will run next. */
  command: string | null;
  /** Why it cannot move, as a sentence. */
  reason: string | null;
  options: StepOption[];
}

export interface Stepping {
  /** The run so far. */
  result: RunResult;
  /** Empty once the scenario has ended. */
  processes: Steppable[];
  finished: boolean;
  /** The moves made so far, as a scenario that `run` repeats. */
  scenario: string;
}
