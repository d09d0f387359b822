// Numbers that generated code and the machine that runs it must agree on.

export const LW_EXCLUSIVE = 0;
export const LW_SHARED = 1;

export const logLevels = {
  DEBUG1: 14,
  LOG: 15,
  NOTICE: 18,
  WARNING: 19,
  ERROR: 21,
  FATAL: 22,
  PANIC: 23,
} as const;

export const builtInConstants = new Map<string, number>([
  ["LW_EXCLUSIVE", LW_EXCLUSIVE],
  ["LW_SHARED", LW_SHARED],
  ...Object.entries(logLevels),
]);

/** Why a generated function returned, in `Machine.signal`. */
export const PAUSED = 1;
export const RAISED = 2;
export const EXITED = 3;
export const BLOCKED = 4;
/** A probe found that the wait is over. */
export const READY = 5;
export const RESTARTED = 6;

/** A hold point as one number. */
export function pointKey(nameId: number, after: boolean): number {
  return nameId * 2 + Number(after);
}

/** In translated C, a `char *` is an address with an offset into the string above these bits. */
export const ADDRESS_BITS = 22;
export const ADDRESS_MASK = 2 ** ADDRESS_BITS - 1;

/** The invariants that the engine judges itself. */
export const builtInInvariants = {
  assertion: "assertion",
  lockDiscipline: "lock-discipline",
  noDeadlock: "no-deadlock",
  check: "check",
} as const;

/** Far above any real model, and low enough to refuse a hostile patch quickly. */
export const maxWords = 1 << 23;
