/** @source condition_variable.c */

let cv_sleep_target: ConditionVariable | null = null;

/**
 * Joins the queue, so that a broadcast from now on ends the next sleep.
 * @atomic
 */
function ConditionVariablePrepareToSleep(cv: ConditionVariable): void {
  ConditionVariableCancelSleep();

  cv_sleep_target = cv;
  cv.queued[MyProcNumber] = true;
  cv.sleepers++;
}

/** @helper */
function ConditionVariableWasSignaled(): boolean {
  return !cv_sleep_target!.queued[MyProcNumber];
}

/**
 * Without ConditionVariablePrepareToSleep, it only joins the queue. `blocker` is the process that
 * has to broadcast, if there is a particular one.
 */
function ConditionVariableSleep(cv: ConditionVariable, event: Name, blocker: Pid): void {
  if (cv_sleep_target !== cv) {
    ConditionVariablePrepareToSleep(cv);
    return;
  }

  do {
    if (blocker === InvalidPid) {
      waitForOutside(() => ConditionVariableWasSignaled() || InterruptPending(), event);
    } else {
      waitUntil(
        () => ConditionVariableWasSignaled() || InterruptPending(),
        event,
        () => ExpectedBroadcaster(cv, blocker),
      );
    }
    CHECK_FOR_INTERRUPTS();
  } while (!ConditionVariableWasSignaled());

  // The caller tests its condition again, and may come back.
  ConditionVariablePrepareToSleep(cv);
}

/**
 * Returns whether the time ran out, which it does when the scenario takes its next step. A reload
 * stands for that too, since a poll follows it within moments.
 */
function ConditionVariableTimedSleep(cv: ConditionVariable, event: Name): boolean {
  const proc = MyProc!;
  let timed_out = false;
  let over = false;

  if (cv_sleep_target !== cv) {
    ConditionVariablePrepareToSleep(cv);
    return false;
  }

  proc.timerRunning = true;
  while (!over) {
    atomic(() => {
      waitForOutside(
        () =>
          ConditionVariableWasSignaled() ||
          InterruptPending() ||
          proc.signals.ConfigReloadPending ||
          !proc.timerRunning,
        event,
      );
      timed_out = !ConditionVariableWasSignaled();
      over = !InterruptPending();
      if (!over) return;
      proc.timerRunning = false;
      ConditionVariablePrepareToSleep(cv);
    });
    if (!over) CHECK_FOR_INTERRUPTS();
  }
  return timed_out;
}

function ConditionVariableCancelSleep(): void {
  const cv = cv_sleep_target;
  if (cv === null) return;

  atomic(() => {
    if (!cv.queued[MyProcNumber]) return;
    cv.queued[MyProcNumber] = false;
    cv.sleepers--;
  });
  cv_sleep_target = null;
}

/** @atomic */
function ConditionVariableBroadcast(cv: ConditionVariable): void {
  // As in PostgreSQL, a broadcast ends the caller's own wait.
  ConditionVariableCancelSleep();

  for (let procno = 0; cv.sleepers > 0; procno++) {
    if (!cv.queued[procno]) continue;
    cv.queued[procno] = false;
    cv.sleepers--;
    traceMessage(procno, "wakeup", "ConditionVariableBroadcast");
  }
}

/**
 * A process that has given up a slot will not broadcast for it again, whatever it does next.
 * @helper
 */
function ExpectedBroadcaster(cv: ConditionVariable, blocker: Pid): Pid {
  for (const slot of replication_slots) {
    if (slot.active_cv === cv) return slot.active_pid;
  }
  return blocker;
}
