// Which layer each part of PostgreSQL belongs to. What is neither translated nor ignored is either
// in adapters/, which ties it to the model, or ends a run that reaches it.

const REPLICATION = "src/backend/replication";

/** Per file, the functions that come from the tree. What they call in these files comes with them. */
export const TRANSLATED = new Map<string, "all" | string[]>([
  [`${REPLICATION}/slot.c`, "all"],
  [`${REPLICATION}/slotfuncs.c`, "all"],
  [`${REPLICATION}/logical/slotsync.c`, "all"],
  [`${REPLICATION}/logical/logicalctl.c`, "all"],
  ["src/include/replication/slot.h", "all"],
  [
    `${REPLICATION}/logical/logical.c`,
    [
      "CheckLogicalDecodingRequirements",
      "CreateInitDecodingContext",
      "CreateDecodingContext",
      "DecodingContextFindStartpoint",
      "LogicalIncreaseXminForSlot",
      "LogicalIncreaseRestartDecodingForSlot",
      "LogicalConfirmReceivedLocation",
      "LogicalSlotAdvanceAndCheckSnapState",
    ],
  ],
  [
    `${REPLICATION}/walsender.c`,
    [
      "PhysicalConfirmReceivedLocation",
      "PhysicalWakeupLogicalWalSnd",
      "PhysicalReplicationSlotNewXmin",
      "ProcessStandbyHSFeedbackMessage",
    ],
  ],
  [
    "src/backend/access/transam/xlog.c",
    [
      "CreateCheckPoint",
      "CreateRestartPoint",
      "CheckPointGuts",
      "KeepLogSeg",
      "RemoveOldXlogFiles",
      "UpdateLastRemovedPtr",
      "GetWALAvailability",
      "GetRedoRecPtr",
      "XLogGetLastRemovedSegno",
      "XLogGetReplicationSlotMinimumLSN",
      "XLogSetReplicationSlotMinimumLSN",
    ],
  ],
]);

/** Part of a function that is otherwise the model's. The adapters call it by `name`. */
export interface Excerpt {
  file: string;
  of: string;
  name: string;
  /** In C. They stand for the whole function's variables. */
  parameters: string;
  /** Takes the first statement that calls this, in place of all that call the translated layer. */
  firstCalling?: string;
  /** A condition that always holds here, without its spaces. */
  assumed?: string;
}

export const EXCERPTS: Excerpt[] = [
  {
    file: `${REPLICATION}/walsender.c`,
    of: "StartReplication",
    name: "StartReplication_slot",
    parameters: "StartReplicationCmd *cmd",
    firstCalling: "ReplicationSlotAcquire",
  },
  ...["CommitSubTransaction", "AbortSubTransaction"].map((of) => ({
    file: "src/backend/access/transam/xact.c",
    of,
    name: `${of}_slots`,
    parameters: "LabSubTransaction *s",
    assumed: "s->curTransactionOwner",
  })),
];

/** Their macros, types and inline functions come from the tree too. */
export const HEADERS = [
  "access/xlogdefs.h",
  "access/transam.h",
  "access/xlog_internal.h",
  "access/xlog.h",
  "datatype/timestamp.h",
  "replication/slotsync.h",
  "replication/logicalctl.h",
].map((name) => `src/include/${name}`);

/** Their calls show what to pass for a parameter that the model does not know. The model's types hide theirs. */
export const CALLERS = [
  `${REPLICATION}/logical/logicalfuncs.c`,
  "src/backend/storage/ipc/standby.c",
  "src/include/replication/logical.h",
];

/** What PostgreSQL's build generates names from. */
export const TABLES = {
  version: ["configure.ac"],
  locks: ["src/include/storage/lwlocklist.h", "src/backend/storage/lmgr/lwlocknames.txt"],
  errorCodes: ["src/backend/utils/errcodes.txt"],
  waitEvents: ["src/backend/utils/activity/wait_event_names.txt"],
  settings: ["guc_parameters.dat", "guc_tables.c", "guc.c"].map(
    (name) => `src/backend/utils/misc/${name}`,
  ),
  functions: ["src/include/catalog/pg_proc.dat"],
  defaults: ["src/backend/catalog/system_functions.sql"],
  views: ["src/backend/catalog/system_views.sql"],
};

/** The tree gives their fields, and the model's code uses some of them. */
export const SHARED_STRUCTS = new Set([
  "ReplicationSlot",
  "ReplicationSlotPersistentData",
  "XLogCtlData",
  "SlotSyncCtxStruct",
  "LogicalDecodingCtlData",
]);

/**
 * The model's fields of those structs that a tree may lack: up to which version, or if it has another
 * that the adapters know. Without any other, the model and its invariants would read a word that
 * the C never writes.
 */
export const OPTIONAL_FIELDS: Record<string, { upTo?: number; beside?: string }> = {
  recoveryDone: { upTo: Infinity },
  active_pid: { beside: "active_proc" },
  invalidated: { beside: "invalidated_at" },
  last_saved_confirmed_flush: { upTo: 170000 },
  inactive_since: { upTo: 170000 },
  synced: { upTo: 170000 },
  failover: { upTo: 170000 },
};

/** These calls run, but no run here could miss one: every write survives a crash, and so on. */
export const UNMISSED = `pg_fsync pg_fdatasync fsync fsync_fname fsync_fname_ext durable_rename
  EQ_CRC32C XLogFlush WakeupCheckpointer WalSndWakeup EmitProcSignalBarrier WaitForProcSignalBarrier`;

/** A build with assertions and injection points, on 64-bit Unix. */
export const CONFIGURATION = ["USE_ASSERT_CHECKING", "USE_INJECTION_POINTS"];

/**
 * Functions, variables, types, `Struct.field` and `function.parameter`. A `*` stands for any ending, and for a struct of
 * the model for the fields that it lacks. An ignored value may be passed to what is ignored. If
 * anything else depends on it, the run ends as incomplete.
 */
export const IGNORED: { reason: string; names: string }[] = [
  {
    reason: "Statistics, probes and process titles are only shown to people.",
    names: `pgstat_* PgStat_* TRACE_POSTGRESQL_* CheckpointStats PendingCheckpointerStats
      update_checkpoint_display init_ps_display set_ps_display* MyWalSnd WalSnd instr_time INSTR_TIME_*
      ErrorContextCallback VALGRIND_*`,
  },
  {
    reason: "No file is ever corrupt.",
    names: "pg_crc32c INIT_CRC32C COMP_CRC32C FIN_CRC32C",
  },
  {
    reason: "The lab's memory is sequentially consistent, and its locks need no setting up.",
    names: `pg_memory_barrier pg_read_barrier pg_write_barrier pg_compiler_barrier SpinLockInit
      LWLockInitialize LWTRANCHE_* ConditionVariableInit ReplicationSlotsShmemSize
      SlotSyncShmemSize LogicalDecodingCtlShmemSize`,
  },
  {
    reason: "The model starts each process, sets up its signals and keeps its error handlers.",
    names: `InitProcess BaseInit InitializeTimeouts GetProcessingMode SetProcessingMode InitProcessing
      pqsignal sigprocmask sigjmp_buf PG_exception_stack error_context_stack load_file SetConfigOption`,
  },
  {
    reason: "There are no catalog caches or resource owners, and PGPROC has no copy in ProcGlobal.",
    names: `InvalidateSystemCaches AcceptInvalidationMessages ResourceOwner CurrentResourceOwner ProcGlobal PGPROC.pgxactoff`,
  },
  {
    reason: "The model reads WAL and calls the output plugin by itself.",
    names: `XLogReaderRoutine LogicalOutputPluginWriter*
      LogicalDecodingContext.options ReorderBuffer.output_rewrites
      CreateDecodingContext.output_plugin_options CreateInitDecodingContext.output_plugin_options`,
  },
  {
    reason:
      "A record is inserted in one step, and a node's WAL files have no timeline of their own.",
    names: `WALInsertLockAcquire WALInsertLockAcquireExclusive WALInsertLockRelease XLogBeginInsert
      LocalXLogInsertAllowed LocalSetXLogInsertAllowed xl_checkpoint_redo TimeLineID`,
  },
  {
    reason:
      "These parts of a checkpoint concern data pages, SLRUs and counters, which no slot needs.",
    names: `CheckPointRelationMap CheckPointCommitTs CheckPointSUBTRANS CheckPointMultiXact
      CheckPointPredicate CheckPointTwoPhase CheckPointLogicalRewriteHeap AbsorbSyncRequests
      MultiXactGetCheckptMulti GetOldestActiveTransactionId GetOldestTransactionIdConsideredRunning
      RecoverySubtransInitialized TruncateSUBTRANS UpdateMinRecoveryPoint LocalMinRecoveryPoint LocalMinRecoveryPointTLI
      ExecuteRecoveryCommand CheckPoint.* ControlFileData.* TransamVariablesData.* XLogCtlData.ulsn_lck
      XLogCtlData.unloggedLSN XLogCtlData.ckptFullXid XLogCtlData.data_checksum_version
      XLogCtlData.lastCheckPointEndPtr XLogCtlInsert.RedoRecPtr XLogCtlInsert.fullPageWrites`,
  },
  {
    reason: "Old segments are removed and never recycled, and no WAL is summarized.",
    names: `XLOGfileslop PreallocXlogFiles UpdateCheckPointDistanceEstimate WakeupWalSummarizer
      SetWalSummarizerLatch`,
  },
];
