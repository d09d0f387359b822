export interface CauseLink {
  role: "read" | "change" | "use" | "spread" | "failure" | "crash" | "restore" | "harm";
  step: number;
  process: number;
  /** A whole sentence, without the step's number. */
  text: string;
  /** The access alone, to stand beside the process's name. Empty if the step speaks for itself. */
  brief: string;
  /** The variable that `brief` is about, by its short name. */
  variable: string | null;
}

export interface CauseWindow {
  /** The process that is exposed meanwhile. */
  process: number;
  opens: number;
  closes: number;
  text: string;
}

export interface Cause {
  /**
   * `stale-read`: a process acts on a value that another has changed since.
   * `lost-in-crash`: something lasting was done on the strength of a value that only memory had.
   * `abandoned`: an error skips the step that would have undone a change.
   * `lost-mark`: a process resets a flag that another has set meanwhile.
   * `half-done`: a process acts on another's unfinished work.
   * `deadlock`: each process wants a lock that the next one holds.
   * `missed-wakeup`: a process waits for a release that has already happened.
   * `outdated-copy`: a value was copied, the original moved on, and nothing copied it again.
   * `obstructed`: a process fails on a value that another has stored.
   * `overwritten`: a store replaces a value that should have stayed.
   * `unheeded`: a process goes on although a value, which it may have read, forbids that.
   * `origin`: none of these fits; the links are the stores of the values that the violation quotes.
   */
  kind:
    | "stale-read"
    | "lost-in-crash"
    | "abandoned"
    | "lost-mark"
    | "half-done"
    | "deadlock"
    | "missed-wakeup"
    | "outdated-copy"
    | "obstructed"
    | "overwritten"
    | "unheeded"
    | "origin";
  invariant: string;
  /** The value at the heart of it, by its full name. */
  variable: string;
  /** A few sentences at most. It cites steps as `step 12`. */
  summary: string;
  /** In the order of the trace. The last is the harm. */
  links: CauseLink[];
  window: CauseWindow | null;
  /** What must coincide, in sentences. */
  conditions: string[];
}
