/* Processes, their locks, signals, waits, settings and clock. */

#define InvalidPid (-1)
#define INVALID_PROC_NUMBER (-1)
#define InvalidBackendId (-1)

#define IsUnderPostmaster true
#define IsPostmasterEnvironment true
#define IsBinaryUpgrade false
#define IsBootstrapProcessingMode() false
#define IsNormalProcessingMode() true
#define PostmasterIsAlive() true
#define AmAutoVacuumWorkerProcess() false
#define AmAutoVacuumLauncherProcess() false
#define AmBackgroundWriterProcess() false
#define AmWalWriterProcess() false
#define IsLogicalLauncher() false
#define AmRepackWorker() false
#define AmRegularBackendProcess() (MyBackendType == B_BACKEND)
#define AmCheckpointerProcess() (MyBackendType == B_CHECKPOINTER)
#define AmStartupProcess() (MyBackendType == B_STARTUP)
#define AmBackgroundWorkerProcess() (MyBackendType == B_BG_WORKER)
#define AmWalReceiverProcess() (MyBackendType == B_WAL_RECEIVER)
#define AmWalSenderProcess() (MyBackendType == B_WAL_SENDER)
#define AmLogicalSlotSyncWorkerProcess() (MyBackendType == B_SLOTSYNC_WORKER)
#define am_walsender AmWalSenderProcess()
#define GetPGProcByNumber(number) (&model.allProcs[number])
#define ProcNumberGetProc(number) ((number) >= 0 && model.allProcs[number].pid ? &model.allProcs[number] : NULL)
#define GetNumberFromPGProc(proc) ((ProcNumber) ((proc) - model.allProcs))
#define BackendPidGetProc(pid) lab_proc_of_kind(pid, false)
#define IsBackendPid(pid) (BackendPidGetProc(pid) != NULL)
#define getpid() MyProcPid
#define GetBackendTypeDesc(type) __pure(model.GetBackendTypeDesc(type))
#define AuxiliaryPidGetProc(pid) lab_proc_of_kind(pid, true)
#define InitPostgres(dbname, ...) model.ConnectToDatabase(dbname)

/* Every session is a superuser's. */
#define GetUserId() 10
#define superuser() true
#define superuser_arg(role) true
#define has_privs_of_role(member, role) true
#define has_rolreplication(role) true

static PGPROC *
lab_proc_of_kind(int pid, bool auxiliary)
{
	PGPROC	   *proc = model.BackendPidGetProc(pid);

	return proc && model.IsAuxiliaryType(proc->backendType) == auxiliary ? proc : NULL;
}

/* The slot array has no entries for REPACK. */
#define max_repack_replication_slots 0
#define GET_ReplicationSlotCtlData_replication_slots(control) model.replication_slots

/* The invariants know a slot's owner by its PID. */
#define GET_ReplicationSlot_active_proc(slot) lab_number_of(slot->active_pid)
#define SET_ReplicationSlot_active_proc(slot, number) \
	(slot->active_pid = number < 0 ? 0 : number == MyProcNumber ? MyProcPid : model.allProcs[number].pid)

static ProcNumber
lab_number_of(int pid)
{
	return pid == 0 ? INVALID_PROC_NUMBER : model.procNumberOf(pid);
}

#define SpinLockAcquire(lock) __unless_ignored(lock, model.SpinLockAcquire(lock))
#define SpinLockRelease(lock) __unless_ignored(lock, model.SpinLockRelease(lock))
#define LWLockAcquire(lock, mode) model.LWLockAcquire(lock, mode)
#define LWLockConditionalAcquire(lock, mode) model.LWLockConditionalAcquire(lock, mode)
#define LWLockRelease(lock) model.LWLockRelease(lock)
#define LWLockReleaseAll() model.LWLockReleaseAll()
#define LWLockHeldByMe(lock) model.LWLockHeldByMe(lock)
#define LWLockHeldByMeInMode(lock, mode) model.LWLockHeldByMeInMode(lock, mode)

/* The lock may be free again by the time that a waiter runs. Either way it does not keep it. */
bool
LWLockAcquireOrWait(LWLock *lock, int mode)
{
	if (LWLockConditionalAcquire(lock, mode))
		return true;
	LWLockAcquire(lock, mode);
	LWLockRelease(lock);
	return false;
}

#define ConditionVariablePrepareToSleep(cv) model.ConditionVariablePrepareToSleep(cv)
#define ConditionVariableCancelSleep() model.ConditionVariableCancelSleep()
#define ConditionVariableBroadcast(cv) model.ConditionVariableBroadcast(cv)
#define ConditionVariableSleep(cv, event) model.ConditionVariableSleep(cv, event, lab_blocker(cv))
#define ConditionVariableTimedSleep(cv, timeout, event) model.ConditionVariableTimedSleep(cv, event)
#define WalSndCtl (&model.WalSndCtl)

/* The model asks a slot who owns it, as long as it is told that somebody has to broadcast. */
static int
lab_blocker(ConditionVariable *cv)
{
	for (int i = 0; i < model.MAX_SLOTS; i++)
		if (cv == &model.replication_slots[i].active_cv)
			return MyProcPid;
	return 0;
}

/* Wakes one sleeper. Which of several is first in the queue is not kept, so each is tried. */
void
ConditionVariableSignal(ConditionVariable *cv)
{
	int			first = model.choose(model.MAX_PROCS);

	__atomically for (int i = 0; i < model.MAX_PROCS; i++)
	{
		int			procno = (first + i) % model.MAX_PROCS;

		if (cv->queued[procno])
		{
			cv->queued[procno] = false;
			cv->sleepers--;
			i = model.MAX_PROCS;
		}
	}
}

#define CHECK_FOR_INTERRUPTS() model.CHECK_FOR_INTERRUPTS()
#define InterruptPending (MyProc->signals.InterruptPending)
#define ProcDiePending (MyProc->signals.ProcDiePending)
#define QueryCancelPending (MyProc->signals.QueryCancelPending)
#define ConfigReloadPending (MyProc->signals.ConfigReloadPending)
#define ShutdownRequestPending (MyProc->signals.ShutdownRequestPending)
#define SlotSyncShutdownPending (MyProc->signals.SlotSyncShutdownPending)

#define kill(pid, signal) lab_kill(pid, signal)
#define SendProcSignal(pid, reason, procno) (model.SendProcSignal(pid, reason), 0)
#define RECOVERY_CONFLICT_LOGICALSLOT PROCSIG_RECOVERY_CONFLICT_LOGICALSLOT
#define SignalRecoveryConflict(proc, pid, reason) (model.SendProcSignal(pid, reason), true)

/* The model's checkpointer and walsenders see their work without being woken. */
#define WakeupCheckpointer() ((void) 0)
#define WalSndWakeup(physical, logical) ((void) 0)

#define RequestCheckpoint(flags) model.RequestCheckpoint(flags)

/* The model sends a barrier when it is waited for. */
#define EmitProcSignalBarrier(type) 0
#define WaitForProcSignalBarrier(generation) model.WaitForProcSignalBarrier()

#define INJECTION_POINT(...) LAB_INJECTION_POINT(__VA_ARGS__, NULL, NULL)
#define INJECTION_POINT_CACHED INJECTION_POINT
#define INJECTION_POINT_LOAD(name) ((void) 0)
#define IS_INJECTION_POINT_ATTACHED(name) model.IS_INJECTION_POINT_ATTACHED(name)
#define LAB_INJECTION_POINT(point, arg, ...) \
	model.INJECTION_POINT(point, (arg) ? (char *) (arg) : MyReplicationSlot ? NameStr(MyReplicationSlot->data.name) : "")

typedef struct Latch
{
	bool		is_set;
} Latch;

static __shared Latch latches[model.MAX_PROCS];

#define PG_WAIT_IPC 0
#define PG_WAIT_EXTENSION 0
#define WL_LATCH_SET 1
#define WL_TIMEOUT 8
#define WL_POSTMASTER_DEATH 16
#define WL_EXIT_ON_PM_DEATH 32
#define MyLatch (&latches[MyProcNumber])
#define GET_PGPROC_procLatch(proc) latches[GetNumberFromPGProc(proc)]
#define SetLatch(latch) ((void) ((latch)->is_set = true))
#define ResetLatch(latch) ((void) ((latch)->is_set = false))
#define ProcSendSignal(number) SetLatch(&latches[number])
#define WaitLatch(latch, events, timeout, event) lab_wait_latch(events, event, __line())
#define pg_usleep(microseconds) lab_poll(0, __line())
#define LAB_SIGNALED() \
	(MyLatch->is_set || model.InterruptPending() || ConfigReloadPending || ShutdownRequestPending)

static int
lab_kill(int pid, int signal)
{
	if (signal != SIGUSR1)
		model.kill(pid, signal);
	else
		__atomically if (model.BackendPidGetProc(pid))
		{
			SetLatch(&latches[model.procNumberOf(pid)]);
			model.kill(pid, signal);
		}
	return 0;
}

/* What a loop that polls may be waiting for. */
static int
lab_digest(void)
{
	int			digest = model.WalFiles.end * 31 + model.XLogRecoveryCtl.lastReplayedEndRecPtr;

	digest = (digest * 31 + XLogCtl->RedoRecPtr) * 31 + XLogCtl->replicationSlotMinLSN;
	for (int i = 0; i < model.MAX_PROCS; i++)
		digest = digest * 31 + model.allProcs[i].pid;
	for (int word = 0; word < __words(sizeof(model.replication_slots)); word++)
		digest = digest * 31 + ((int *) (void *) model.replication_slots)[word];
	return digest;
}

static int	polled_at;
static int	polled_digest;

/*
 * A sleep ends at once, since a race tries every delay anyway. Only when a loop comes back to it
 * with nothing changed does it last, until something changes or the scenario takes its next step.
 */
static void
lab_poll(uint32 event, int line)
{
	if (polled_at == line)
	{
		MyProc->timerRunning = true;
		model.waitForOutside(lab_digest() != polled_digest || !MyProc->timerRunning || LAB_SIGNALED(), event);
	}
	__atomically polled_digest = lab_digest();
	polled_at = line;
}

static int
lab_wait_latch(int events, uint32 event, int line)
{
	if (!(events & WL_TIMEOUT))
		model.waitForOutside(LAB_SIGNALED(), event);
#if TREE_HAS(ShutDownSlotSync)
	else if (event == WAIT_EVENT_REPLICATION_SLOTSYNC_MAIN)
	{
		MyProc->timerRunning = true;
		model.idleUntil(!MyProc->timerRunning || LAB_SIGNALED(), event);
	}
	else if (event == WAIT_EVENT_REPLICATION_SLOTSYNC_SHUTDOWN && lab_await_syncer(event, line))
		return WL_TIMEOUT;
#endif
	else
		lab_poll(event, line);
	return MyLatch->is_set ? WL_LATCH_SET : WL_TIMEOUT;
}

#if TREE_HAS(ShutDownSlotSync)
/* While somebody syncs, promotion's loop waits for that process, which can make it a deadlock. */
static bool
lab_await_syncer(uint32 event, int line)
{
	static bool found_none;

	if (found_none)
		return false;
	if (polled_at == -line)
	{
		model.waitUntil(!SlotSyncCtx->syncing, event, Max(SlotSyncCtx->pid, 0));
		found_none = true;
	}
	polled_at = -line;
	return true;
}

void
instead_SlotSyncWorkerEntry(void)
{
	bool		started = false;

	/* Unlike the model's, the tree's check of the settings may wait for a lock. */
	while (!started)
	{
		__atomically
		{
			model.idleUntil(model.SlotSyncWorkerWanted(), "");
			model.Postmaster.slotSyncRestartDelayed = true;
			instead_ProcessConfigFile();
		}
		model.inPostmaster = true;
		started = ValidateSlotSyncParams(LOG);
		model.inPostmaster = false;
		__atomically if ((started = started && model.Postmaster.state == PM_HOT_STANDBY))
			instead_InitProcess(B_SLOTSYNC_WORKER);
	}
	ReplSlotSyncWorkerMain(NULL, 0);
}

#define GET_SlotSyncCtxStruct_last_start_time(control) ((time_t) !model.restartAtOnce)
#define SET_SlotSyncCtxStruct_last_start_time(control, when) (model.restartAtOnce = when == 0)
#else
void
instead_ShutDownSlotSync(void)
{
}

void
instead_SlotSyncWorkerEntry(void)
{
	model.idleUntil(false, "");
}
#endif

#define ProcessConfigFile(context) instead_ProcessConfigFile()

/* The model keeps the list too, for its walsenders. The tree's hooks make its own form of it. */
__step void
instead_ProcessConfigFile(void)
{
#if TREE_HAS(assign_synchronized_standby_slots)
	static void *extra;
	char	   *list = model.ActiveConfig.synchronized_standby_slots_text;
	void	   *fresh = NULL;

	if ((*list || extra) && check_synchronized_standby_slots(&list, &fresh, 0))
	{
		assign_synchronized_standby_slots(list, fresh);
		pfree(extra);
		extra = fresh;
	}
#endif
	model.ProcessConfigFile();
}

/* The model's clock counts seconds. */
#define GetCurrentTimestamp() __pure(model.GetCurrentTimestamp() * USECS_PER_SEC)
#define time(unused) __pure((time_t) model.GetCurrentTimestamp())
#define GET_ReplicationSlot_inactive_since(slot) (slot->inactive_since * USECS_PER_SEC)
#define SET_ReplicationSlot_inactive_since(slot, when) (slot->inactive_since = when / USECS_PER_SEC)
#define TimestampDifferenceExceeds(start, stop, milliseconds) ((stop) - (start) >= (milliseconds) * 1000L)
#define TimestampDifferenceExceedsSeconds(start, stop, seconds) ((stop) - (start) >= (seconds) * USECS_PER_SEC)
#define TimestampDifferenceMilliseconds(start, stop) (Max((stop) - (start), 0) / 1000)
#define TimestampDifference(start, stop, seconds, microseconds) \
	(*(seconds) = Max((stop) - (start), 0) / USECS_PER_SEC, *(microseconds) = 0)
#define TimestampTzPlusMilliseconds(start, milliseconds) ((start) + (milliseconds) * 1000L)
#define TimestampTzPlusSeconds(start, seconds) ((start) + (seconds) * USECS_PER_SEC)
#define timestamptz_to_str(when) __text("timestamp", when)
