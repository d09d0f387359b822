/** @source postmaster.c */

enum PMState {
  PM_DOWN,
  PM_STARTUP,
  /** A standby with hot_standby off. */
  PM_RECOVERY,
  PM_HOT_STANDBY,
  PM_RUN,
  PM_SHUTDOWN,
}
const { PM_DOWN, PM_STARTUP, PM_RECOVERY, PM_HOT_STANDBY, PM_RUN, PM_SHUTDOWN } = PMState;

interface ChildExit {
  pid: Pid;
  backendType: BackendType;
  code: number;
}

interface PostmasterData {
  state: PMState;
  /** Indexed by BackendType: a process of that type is to be forked. */
  launch: FixedArray<boolean, 7>;
  /** Set by the startup process of a standby. */
  reachedConsistency: boolean;
  fastShutdownRequested: boolean;
  /** The sync worker's restart interval is running. */
  slotSyncRestartDelayed: boolean;
  /** The same for background workers. */
  workerRestartDelayed: boolean;
  /** An exit that the postmaster has to act on. */
  exited: ChildExit;
}

const Postmaster = shared<PostmasterData>();

/** Of a sync worker that exits only to take up new settings. */
let restartAtOnce = false;

/** This process stands in for the postmaster, which would not survive an ERROR. */
let inPostmaster = false;

function AcceptsConnections(): boolean {
  return NodeAcceptsConnections(MyNode);
}

/**
 * `pg_ctl start`, without waiting.
 * @atomic
 */
function LaunchPostmaster(): void {
  if (Postmaster.state !== PM_DOWN) return;

  if (ConfigFile.wal_level === WAL_LEVEL_MINIMAL && ConfigFile.max_wal_senders > 0) {
    ereport(
      FATAL,
      `WAL streaming ("max_wal_senders" > 0) requires "wal_level" to be "replica" or "logical"`,
    );
  }

  if (ConfigFile.wal_level === WAL_LEVEL_MINIMAL && ConfigFile.archive_mode !== ARCHIVE_MODE_OFF)
    ereport(FATAL, `WAL archival cannot be enabled when "wal_level" is "minimal"`);

  if (change("effective-wal-level")) {
    if (ConfigFile.wal_level === WAL_LEVEL_MINIMAL && ConfigFile.sync_replication_slots) {
      ereport(
        FATAL,
        `replication slot synchronization ("sync_replication_slots" = on) requires "wal_level" to be "replica" or "logical"`,
      );
    }
  }

  copy(ActiveConfig, ConfigFile);
  Postmaster.state = PM_STARTUP;
  Postmaster.launch[B_CHECKPOINTER] = true;
  Postmaster.launch[B_STARTUP] = true;
}

/**
 * Where an auxiliary process waits to be forked.
 * @helper
 */
function AwaitLaunch(type: BackendType): void {
  atomic(() => {
    idleUntil(() => Postmaster.launch[type], "");
    Postmaster.launch[type] = false;
    InitProcess(type);
  });
}

/** The ordinary exits, with code 0 or 1, of backends, walsenders and workers need no reaction. */
function ReportChildExit(code: number): void {
  // A new worker takes far longer to start than those who waited for this one take to go on.
  if (MyBackendType === B_SLOTSYNC_WORKER) Postmaster.slotSyncRestartDelayed = !restartAtOnce;
  if (MyBackendType === B_BG_WORKER) Postmaster.workerRestartDelayed = true;
  const matters =
    code > 1 || MyBackendType === B_STARTUP || (MyBackendType === B_CHECKPOINTER && code !== 0);
  if (!matters || Postmaster.exited.pid !== InvalidPid) return;

  Postmaster.exited.pid = MyProcPid;
  Postmaster.exited.backendType = MyBackendType;
  Postmaster.exited.code = code;
}

/** @process postmaster order=1 */
function ServerLoop(): void {
  for (;;) {
    idleUntil(
      () =>
        Postmaster.reachedConsistency ||
        Postmaster.exited.pid !== InvalidPid ||
        Postmaster.fastShutdownRequested,
      "",
    );

    if (Postmaster.exited.pid !== InvalidPid) process_pm_child_exit();
    else if (Postmaster.reachedConsistency) process_pm_pmsignal();
    else process_pm_shutdown_request();
  }
}

function process_pm_pmsignal(): void {
  atomic(() => {
    Postmaster.reachedConsistency = false;
    Postmaster.state = ActiveConfig.hot_standby ? PM_HOT_STANDBY : PM_RECOVERY;
    if (ActiveConfig.hot_standby)
      ereport(LOG, "database system is ready to accept read-only connections");
  });
}

/** @atomic */
function process_pm_child_exit(): void {
  const child = Postmaster.exited;

  if (child.backendType === B_STARTUP && child.code === 0) {
    clear(child);
    Postmaster.state = PM_RUN;
    ereport(LOG, "database system is ready to accept connections");
    return;
  }

  ereport(
    LOG,
    `${child.backendType === B_STARTUP ? "startup process" : GetBackendTypeDesc(child.backendType)} (PID ${child.pid}) ${child.code > 1 ? "was terminated by signal 6: Aborted" : `exited with exit code ${child.code}`}`,
  );
  ereport(LOG, "terminating any other active server processes");

  if (child.backendType === B_STARTUP) {
    ereport(LOG, "shutting down due to startup process failure");
    StopAllProcesses();
  } else {
    ereport(LOG, "all server processes terminated; reinitializing");
    StopAllProcesses();
    LaunchPostmaster();
  }
}

/** A fast shutdown. The walsenders go last, so that they can send the shutdown checkpoint. */
function process_pm_shutdown_request(): void {
  let workers = false;
  let archiver = false;

  atomic(() => {
    ereport(LOG, "received fast shutdown request");
    Postmaster.state = PM_SHUTDOWN;
    Postmaster.launch[B_STARTUP] = false;
    if (Postmaster.launch[B_WAL_RECEIVER]) WalRcv.running = false;
    Postmaster.launch[B_WAL_RECEIVER] = false;

    SignalChildren(SIGTERM, B_BACKEND);
    SignalChildren(SIGTERM, B_SLOTSYNC_WORKER);
    SignalChildren(SIGTERM, B_STARTUP);
    SignalChildren(SIGTERM, B_WAL_RECEIVER);
    SignalChildren(SIGTERM, B_BG_WORKER);
    workers = FindProcess(B_BG_WORKER) !== InvalidPid;
    archiver = FindProcess(B_ARCHIVER) !== InvalidPid;
  });
  WaitForChildren(B_BACKEND);
  WaitForChildren(B_SLOTSYNC_WORKER);
  WaitForChildren(B_STARTUP);
  WaitForChildren(B_WAL_RECEIVER);
  if (workers) WaitForChildren(B_BG_WORKER);

  atomic(() => {
    idleUntil(() => !Postmaster.launch[B_CHECKPOINTER], "");
    clear(Postmaster.exited);
    SignalChildren(SIGUSR2, B_CHECKPOINTER);
  });
  WaitForChildren(B_CHECKPOINTER);

  if (Postmaster.exited.pid === InvalidPid) {
    SignalChildren(SIGUSR2, B_WAL_SENDER);
    if (archiver) {
      SignalChildren(SIGUSR2, B_ARCHIVER);
      WaitForChildren(B_ARCHIVER);
    }
    WaitForWalSenders();
  } else {
    ereport(LOG, "abnormal database system shutdown");
  }

  ereport(LOG, "database system is shut down");
  // pg_ctl has ended the sessions, and the lane that runs it goes on.
  atomic(() => {
    CloseNodeConnections();
    resetNode();
  });
}

/** They wait for their clients' last replies, or for a timeout. */
function WaitForWalSenders(): void {
  waitForOutside(
    () => FindProcess(B_WAL_SENDER) === InvalidPid,
    "",
    () => FindProcess(B_WAL_SENDER),
  );
}

/** @helper */
function WaitForChildren(type: BackendType): void {
  waitUntil(
    () => FindProcess(type) === InvalidPid,
    "",
    () => FindProcess(type),
  );
}

/**
 * Everything that is not on disk is lost.
 * @atomic
 */
function StopAllProcesses(): void {
  CloseNodeConnections();
  endSessions();
  resetNode();
}

/**
 * The postmaster has failed. Its children notice, and exit.
 * @atomic
 */
function ExitPostmaster(): void {
  ereport(LOG, "database system is shut down");
  StopAllProcesses();
}

/**
 * Where the slot sync worker waits to be forked.
 * @process slotsync type='slotsync worker' kind=B_SLOTSYNC_WORKER on=standby order=6
 */
function SlotSyncWorkerEntry(): void {
  let valid = false;

  while (!valid) {
    atomic(() => {
      idleUntil(() => SlotSyncWorkerWanted(), "");
      Postmaster.slotSyncRestartDelayed = true;
      ProcessConfigFile();
      inPostmaster = true;
      valid = ValidateSlotSyncParams(LOG);
      inPostmaster = false;
      if (valid) InitProcess(B_SLOTSYNC_WORKER);
    });
  }

  ReplSlotSyncWorkerMain();
}

function SlotSyncWorkerWanted(): boolean {
  return (
    ActiveConfig.sync_replication_slots &&
    Postmaster.state === PM_HOT_STANDBY &&
    !Postmaster.slotSyncRestartDelayed &&
    RecoveryInProgress()
  );
}

function SlotSyncWorkerMayRestartAtOnce(): void {
  restartAtOnce = true;
}
