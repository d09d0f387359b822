/** @source proc.h */

enum BackendType {
  B_INVALID,
  B_BACKEND,
  B_WAL_SENDER,
  B_SLOTSYNC_WORKER,
  B_CHECKPOINTER,
  B_STARTUP,
  B_WAL_RECEIVER,
  B_BG_WORKER,
  B_ARCHIVER,
}
const {
  B_INVALID,
  B_BACKEND,
  B_WAL_SENDER,
  B_SLOTSYNC_WORKER,
  B_CHECKPOINTER,
  B_STARTUP,
  B_WAL_RECEIVER,
  B_BG_WORKER,
  B_ARCHIVER,
} = BackendType;

const PROC_IN_LOGICAL_DECODING = 0x10;
const PROC_AFFECTS_ALL_HORIZONS = 0x20;

/** The flags that a process's signal handlers set. */
interface PendingSignals {
  /** Set along with each of the next six. */
  InterruptPending: boolean;
  ProcDiePending: boolean;
  QueryCancelPending: boolean;
  RecoveryConflictPending: boolean;
  SnapshotConflictPending: boolean;
  /** With ProcDiePending: replay is dropping its database. */
  DatabaseConflictPending: boolean;
  SlotSyncShutdownPending: boolean;
  /** A bit for each process that waits until this one has absorbed its barrier. */
  barriersPending: number;
  ConfigReloadPending: boolean;
  /** SIGTERM in the startup process; SIGUSR2 in the checkpointer and in a walsender. */
  ShutdownRequestPending: boolean;
  /** A walsender has been told that the shutdown checkpoint is next. */
  got_STOPPING: boolean;
}

interface PGPROC {
  /** InvalidPid while the process does not run. */
  pid: Pid;
  backendType: BackendType;
  databaseId: Oid;
  xid: TransactionId;
  xmin: TransactionId;
  statusFlags: number;
  signals: PendingSignals;
  /** A nap or retry delay is running. It ends when the scenario takes its next step. */
  timerRunning: boolean;
  /** The injection point that it waits at. */
  injectionWait: Name;
  application_name: Name;
  /** A walsender that serves a session, and so never streams. */
  takesCommands: boolean;
  /** What pg_stat_activity adds to `idle`. */
  transactionState: Name;
  /** Of an apply worker. */
  subname: Name;
}

/** Indexed by MyProcNumber. The entries of other nodes' processes stay zero. */
const allProcs = shared<FixedArray<PGPROC, typeof MAX_PROCS>>();

let MyProc: PGPROC | null = null;
let MyProcPid: Pid = 0;
let MyBackendType: BackendType = 0;
let MyDatabaseId: Oid = 0;

interface ConditionVariable {
  sleepers: number;
  /** Indexed by MyProcNumber. */
  queued: FixedArray<boolean, typeof MAX_PROCS>;
}
