import type { Value } from "../../core/result";
import type { Mark, Message } from "../../core/trace";

/** What a machine tells the outside while it runs. Nothing here is part of the state. */
export interface Reporter {
  violation(invariant: string, message: string): void;
  /** An invariant has met something that it cannot call right or wrong. */
  unjudged(invariant: string, why: string): void;
  /** The code at this place is about to call an invariant. */
  judging(name: string, file: string, line: number): void;
  /** An `ereport`. At ERROR it waits for `emitError`. */
  report(
    level: number,
    message: string,
    code: string | null,
    detail: string | null,
    hint: string | null,
  ): void;
  /** The `report` was an error, and was raised at the place with this Name. */
  raised(where: number): void;
  emitError(asFatal: boolean, toLog: boolean): void;
  /** The last error that the process emitted, in libpq's words. */
  lastError(process: number): string;
  row(cells: [string, Value][]): void;
  callDone(value: Value): void;
  commandBegan(command: number): void;
  /** `answered` is false when the session ended first. */
  commandEnded(command: number, answered: boolean): void;
  trapSprung(operation: number, top: number): void;
  read(address: number): void;
  write(address: number, before: number): void;
  lock(address: number, mode: number, action: "acquire" | "release"): void;
  pid(pid: number, process: number): void;
  mark(kind: Mark["kind"], text: string): void;
  warning(name: string, message: string): void;
  message(to: number, kind: Message["kind"], text: string): void;
  note(text: string): void;
  cost(name: string): void;
}

function ignore(): void {
  // A search has no use for most reports.
}

export const silentReporter: Reporter = {
  violation: ignore,
  unjudged: ignore,
  judging: ignore,
  report: ignore,
  raised: ignore,
  emitError: ignore,
  lastError: () => "",
  row: ignore,
  callDone: ignore,
  commandBegan: ignore,
  commandEnded: ignore,
  trapSprung: ignore,
  read: ignore,
  write: ignore,
  lock: ignore,
  pid: ignore,
  mark: ignore,
  warning: ignore,
  message: ignore,
  note: ignore,
  cost: ignore,
};
