// What a tester does from outside the server. The binder turns steps into calls of these.

/** A process that is no part of the server, and only carries out steps. */
function ExternalProcessMain(): void {
  for (;;) {
    atomic(() => {
      idleUntil(() => commandPending(), "");
      beginCommand();
    });
    runCommand();
    endCommand();
  }
}

/** Spends a race's `crash` faults on one node. */
function CrashInjectorMain(): void {
  for (;;) {
    atomic(() => {
      awaitFault("crash");
      if (Postmaster.state === PM_DOWN) return;
      pg_ctl_stop_immediate();
      LaunchPostmaster();
    });
  }
}

/**
 * Returns once the server is up, or has given up.
 * @source pg_ctl.c
 */
function pg_ctl_start(): void {
  LaunchPostmaster();
  waitForOutside(() => Postmaster.state !== PM_STARTUP, "");
}

/** @source pg_ctl.c */
function pg_ctl_stop_fast(): void {
  let incarnation = -1;

  atomic(() => {
    if (Postmaster.state === PM_DOWN) return;
    incarnation = incarnations[MyNode];
    endSessions();
    Postmaster.fastShutdownRequested = true;
    // A process that was held finds the postmaster's signal waiting when it goes on.
    SignalChildren(SIGTERM, B_BACKEND);
    SignalChildren(SIGTERM, B_SLOTSYNC_WORKER);
  });
  waitForOutside(() => incarnations[MyNode] !== incarnation, "");
}

/**
 * @atomic
 * @source pg_ctl.c
 */
function pg_ctl_stop_immediate(): void {
  if (Postmaster.state === PM_DOWN) return;

  ereport(LOG, "received immediate shutdown request");
  StopAllProcesses();
}

function WriteStandbySignal(): void {
  DataDirectory.standby_signal = true;
}

/** Creates a standby's slot unless it exists, in a session of its own. */
function ProvideStandbySlot(slot_name: Name): void {
  ConnectBriefly();
  if (SearchNamedReplicationSlot(slot_name, true) === null)
    pg_create_physical_replication_slot(slot_name, true, false);
  proc_exit(0);
}

function TakeFirstCheckpoint(): void {
  ConnectBriefly();
  ExecCheckpoint();
  proc_exit(0);
}

/** @atomic */
function ConnectBriefly(): void {
  if (!AcceptsConnections()) RefuseConnection();
  InitProcess(B_BACKEND);
}

/**
 * Writes a record and switches segments, `segments` times.
 * @helper
 */
function WriteWal(segments: number): void {
  for (let i = 0; i < segments; i++) {
    atomic(() => {
      if (!AcceptsConnections()) RefuseConnection();
      PreventWalControlDuringRecovery();
      XLogInsertEmpty(XLOG_NOOP);
      RequestXLogSwitch();
    });
  }
}

/**
 * Puts a stale state.tmp in the slot's directory, or removes it.
 * @atomic
 */
function SetSavesFailing(slot_name: Name, failing: boolean): void {
  const dir = SlotDirectoryOf(slot_name);

  if (!dir.exists) WarnOfMissingDirectory(slot_name);
  else if (dir.state_tmp !== TMP_BEING_WRITTEN)
    dir.state_tmp = failing ? TMP_PUT_BY_SCENARIO : TMP_ABSENT;
}

/** @observer */
function WarnOfMissingDirectory(slot_name: Name): void {
  warning(
    "step-had-no-effect",
    `Slot "${slot_name}" has no directory on this node, so its saves were not affected.`,
  );
}

/**
 * Cuts or restores the link from this node to its upstream.
 * @atomic
 */
function SetPartitioned(partitioned: boolean): void {
  if (!partitioned) silentSince[MyNode] = 0;
  else if (LinkIsUp()) silentSince[MyNode] = GetCurrentTimestamp();
}
