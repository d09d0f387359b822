/** @source bgworker.c */

/**
 * Where a process that a patch declares with `@process` waits to be forked: once the server takes
 * connections, and again after each exit.
 */
function BackgroundWorkerStart(): void {
  atomic(() => {
    idleUntil(() => AcceptsConnections() && !Postmaster.workerRestartDelayed, "");
    InitProcess(B_BG_WORKER);
  });
}

/**
 * One turn of a worker's main loop: a nap until the scenario's next step, then its signals.
 * @helper
 */
function BackgroundWorkerNap(event: Name): void {
  WaitForTimeout(event);
  CHECK_FOR_INTERRUPTS();
  ProcessPendingReload();
}
