// The primitives of the model language. The compiler implements everything declared here;
// docs/model-language.md has the rules.

/** A WAL position. Prints as an LSN, and as NULL in a row when it is 0. */
type XLogRecPtr = number;
/** Prints as NULL in a row when it is 0. */
type TransactionId = number;
/** A process id, from `pidOf`. Prints as NULL in a row when it is 0. */
type Pid = number;
/** An interned string. It can be stored and compared, not built. "" prints as NULL in a row. */
type Name = string;

/** An array size that is fitted to each scenario: `declare const MAX_SLOTS: Capacity`. */
type Capacity = number;

/** A bounded array. Its size is a number, or `typeof` a constant or a Capacity. */
interface FixedArray<T, Size extends number = number> extends Iterable<T> {
  [index: number]: T;
  readonly length: Size;
}

/** Shared memory of one node. Zeroed by `resetNode`. */
declare function shared<T extends object>(): T;
/** Files of one node. They survive a crash. */
declare function durable<T extends object>(): T;
/**
 * Files of one node whose entries never change once a reader can reach them, such as WAL records.
 * Accesses are not steps, so readers must stay below a bound that is kept in `shared` or `durable`.
 */
declare function appendOnly<T extends object>(): T;
/** Data in flight between nodes. There is one copy for the cluster. */
declare function network<T extends object>(): T;
/** One node's history for invariants. It survives a crash, and an access is not a step. */
declare function ghost<T extends object>(): T;
/** Like `ghost`, with one copy for the cluster. */
declare function clusterGhost<T extends object>(): T;
/** Private memory of a process. Inside a function it is zeroed when the function ends. */
declare function local<T extends object>(): T;
/** Another node's copy of a `shared`, `durable`, `appendOnly` or `ghost` variable, or of part of one. */
declare function onNode<T extends object>(node: number, variable: T): T;
/** memcpy, as one step. */
declare function copy<T extends object>(target: T, source: T): void;
/** memset to zero, as one step. */
declare function clear<T extends object>(target: T): void;

/** Whether the build has this upstream change. Only as the whole condition of an `if`, with or without `!`. */
declare function change(name: string): boolean;

/** Index of the running process among all processes of the cluster. */
declare const MyProcNumber: number;
/** Index of the running process's node. */
declare const MyNode: number;
/** The id of a process in its given life (0, 1, ...). */
declare function pidOf(procNumber: number, generation: number): Pid;
declare function procNumberOf(pid: Pid): number;

declare function Min<T extends number>(a: T, b: T): T;
declare function Max<T extends number>(a: T, b: T): T;

/** Runs the block as one step. Only its first statement may be a wait or an `LWLockAcquire`. */
declare function atomic(block: () => void): void;

interface LWLock {
  readonly lwlock: never;
}
type LWLockMode = number;
declare const LW_EXCLUSIVE: LWLockMode;
declare const LW_SHARED: LWLockMode;
/** A new sharer may pass a waiting exclusive locker, as in PostgreSQL. */
declare function LWLockAcquire(lock: LWLock, mode: LWLockMode): void;
declare function LWLockConditionalAcquire(lock: LWLock, mode: LWLockMode): boolean;
declare function LWLockRelease(lock: LWLock): void;
declare function LWLockReleaseAll(): void;
declare function LWLockHeldByMe(lock: LWLock): boolean;
declare function LWLockHeldByMeInMode(lock: LWLock, mode: LWLockMode): boolean;
declare function AnyLWLockHeldByMe(): boolean;
/** For messages: the LWLock that this process took last, of those that it holds. */
declare function lastHeldLWLock(): Name;

interface slock_t {
  readonly spinlock: never;
}
/** Everything up to the release is one step. A wait or an error in between breaks `lock-discipline`. */
declare function SpinLockAcquire(lock: slock_t): void;
declare function SpinLockRelease(lock: slock_t): void;

/**
 * Blocks for something that another process has to supply. `event` is the wait event with its
 * type, as in "IPC:ReplicationSlotDrop". `blocker` names that process, for the lock graph and for
 * `no-deadlock`. Neither function may change anything.
 */
declare function waitUntil(condition: () => boolean, event: Name, blocker: () => Pid): void;
/** Blocks for something that a later step of the scenario may supply. Never a deadlock. */
declare function waitForOutside(condition: () => boolean, event: Name, blocker?: () => Pid): void;
/** A main loop with nothing to do. */
declare function idleUntil(condition: () => boolean, event: Name): void;
/** What another process is waiting for, or "". A race that asks is searched without reductions. */
declare function waitEventOf(procNumber: number): Name;
declare function waitEventTypeOf(procNumber: number): Name;

/** Whether the scenario has a command ready for this process. For use in a wait's condition. */
declare function commandPending(): boolean;
/** Takes the pending command. Call it in the step that saw `commandPending`. */
declare function beginCommand(): void;
/** Makes the calls of the command that was taken. */
declare function runCommand(): void;
/** Reports the command's rows or error, and lets its queue move on. Does nothing without a command. */
declare function endCommand(): void;
/** Adds a row to the running command's result. Values may be templates, `null` and `a ? b : c`. */
declare function emitRow(row: Record<string, number | boolean | string | null>): void;

/** A number from 0 to count - 1. A search tries each; a scripted run takes 0. */
declare function choose(count: number): number;
/** True where a race spends one of its faults of this kind here. */
declare function fault(kind: Name): boolean;
/** Blocks until a race spends one of its faults of this kind on this node, which it never has to. */
declare function awaitFault(kind: Name): void;

/** Ends this node's holds, and its sessions' unfinished statements and lanes, with no result. */
declare function endSessions(): void;
/** Zeroes this node's shared memory and puts its other processes back at their entry functions. */
declare function resetNode(): void;
/**
 * Abandons the call stack, running no `catch` or `finally`, and calls the `@exit` function with the
 * code. After that the process's private memory is zeroed and it starts again at its entry function.
 */
declare function proc_exit(code: number): never;

/** Lets `hold` and `fail` steps act at an injection point. `slot` may be "". */
declare function reachPoint(name: Name, slot: Name): void;
/** Whether a `hold` step keeps this process at the injection point that it reached last. */
declare function heldAtPoint(): boolean;
/** For a check `@on rest`: whether a `hold` step keeps any process of the cluster. */
declare function anyProcessHeld(): boolean;
/** True while `no-deadlock` tries who would move if the scenario let go of every process that it has paused. */
declare function pausesLifted(): boolean;

/** Whether a `fail` step has raised its error on this node since `resetNode`. */
declare function failStepFired(): boolean;

declare const DEBUG1: 14;
declare const LOG: 15;
declare const NOTICE: 18;
declare const WARNING: 19;
declare const ERROR: 21;
declare const FATAL: 22;
declare const PANIC: 23;

interface ErrorFields {
  /** SQLSTATE; XX000 by default. */
  code?: string;
  detail?: string | null;
  hint?: string | null;
}
/**
 * Below ERROR, logs. ERROR unwinds to the nearest `catch`, and is FATAL where there is none.
 * FATAL logs, fails the running command and calls `proc_exit(1)`; PANIC does so with code 134.
 */
declare function ereport(level: 21 | 22 | 23, message: string, fields?: ErrorFields): never;
declare function ereport(level: number, message: string, fields?: ErrorFields): void;
/** In a `catch`: raises the caught error again. */
declare function PG_RE_THROW(): never;
/** In a `catch`: logs the caught error and fails the running command with it. */
declare function EmitErrorReport(): void;
/** The same, with no line in the log. */
declare function EmitErrorToClient(): void;
/** In a template: upper-case hexadecimal, padded with zeros. */
declare function hex(value: number, digits: number): string;
/** In a template: the last error of another process, as libpq would pass it on. */
declare function lastErrorOf(procNumber: number): string;

/**
 * Adds to the process's output, for a row that is built in a loop. The forms are: as it is, in SQL's
 * quotes, with a zero byte after it, and with its length in four bytes before it.
 */
declare function appendOutput(form: "text" | "literal" | "string" | "counted", text: string): void;
/** Adds an integer of so many bytes, in network order. */
declare function appendOutputInt(value: number, bytes: number): void;
/** In a template: the output so far, as text or as a bytea. It is empty afterwards. */
declare function takeOutput(asBytea: boolean): string;

/** Breaks the invariant `assertion` when false. The condition joins the current step. */
declare function Assert(condition: boolean): void;
/** Reports harm under an invariant's name. The process goes on. */
declare function violation(invariant: string, message: string): void;
/** Says that an invariant cannot tell whether this is harm. The verdict is then not `holds`. */
declare function notJudged(invariant: string, why: string): void;
/** Whether the enum of these members has others, as when a patch has added one. */
declare function hasOtherMembers(...members: number[]): boolean;
/** Reports a dangerous state that has done no harm yet. Call it from an `@observer` function. */
declare function warning(name: string, message: string): void;
/** Ends the run as `incomplete`: the model has no room for what the scenario does. */
declare function outOfCapacity(message: string): never;

/** Draws an arrow to another process in the trace. */
declare function traceMessage(
  toProcNumber: number,
  kind: "signal" | "wakeup" | "wal" | "feedback" | "query",
  text: string,
): void;
/** Adds a remark to the current step of the trace. */
declare function traceNote(text: string): void;
/** Adds one to a cost that comparisons tabulate, such as "fsyncs" or "round trips". */
declare function countCost(name: string): void;
