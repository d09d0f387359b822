/** @source startup.c */

/**
 * It has no error handler, so any ERROR is FATAL.
 * @process startup kind=B_STARTUP order=3
 */
function StartupProcessMain(): void {
  AwaitLaunch(B_STARTUP);
  StartupXLOG();
  proc_exit(0);
}

/** @helper */
function StartupSignalPending(): boolean {
  return MyProc!.signals.ShutdownRequestPending || MyProc!.signals.ConfigReloadPending;
}

function ProcessStartupProcInterrupts(): void {
  if (!StartupSignalPending()) return;

  if (MyProc!.signals.ConfigReloadPending) StartupRereadConfig();

  // It cannot tell the postmaster's SIGTERM from anyone else's.
  if (MyProc!.signals.ShutdownRequestPending) proc_exit(1);
}

function StartupRereadConfig(): void {
  const conninfo = PrimaryConnInfo;
  const slotname = PrimarySlotName;

  ProcessPendingReload();
  if (conninfo === PrimaryConnInfo && slotname === PrimarySlotName) return;

  if (WalRcv.running) ereport(LOG, "WAL receiver process shutdown requested");
  ShutdownWalRcv();
  MyProc!.timerRunning = false;
}
