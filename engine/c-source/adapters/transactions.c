/* Transactions, their horizons, and databases. No xid here is near a wraparound. */

typedef uint64 FullTransactionId;

#define TransamVariables (&model.TransamVariables)
#define ShmemVariableCache TransamVariables
#define ReadNextTransactionId() __pure(model.ReadNextTransactionId())
#define ReadNextFullTransactionId ReadNextTransactionId
#define XidFromFullTransactionId(full) ((TransactionId) (full))
#define EpochFromFullTransactionId(full) 0
#define U64FromFullTransactionId(full) (full)
#define FullTransactionIdFromU64(number) ((FullTransactionId) (number))
#define FullTransactionIdFromEpochAndXid(epoch, xid) (((FullTransactionId) (epoch) << 32) | (xid))
#define FullTransactionIdFromAllowableAt(next, xid) ((FullTransactionId) (xid))
#define FullTransactionIdEquals(a, b) ((a) == (b))
#define FullTransactionIdPrecedes(a, b) ((a) < (b))
#define FullTransactionIdPrecedesOrEquals(a, b) ((a) <= (b))
#define FullTransactionIdFollows(a, b) ((a) > (b))
#define FullTransactionIdFollowsOrEquals(a, b) ((a) >= (b))

#define TransactionIdPrecedes(a, b) (lab_compare_xids(a, b) < 0)
#define TransactionIdPrecedesOrEquals(a, b) (lab_compare_xids(a, b) <= 0)
#define TransactionIdFollows(a, b) (lab_compare_xids(a, b) > 0)
#define TransactionIdFollowsOrEquals(a, b) (lab_compare_xids(a, b) >= 0)

static int
lab_compare_xids(TransactionId a, TransactionId b)
{
	if (a < FirstNormalTransactionId || b < FirstNormalTransactionId)
		return a < b ? -1 : a > b;
	return (int32) (a - b);
}

#define GetTopTransactionIdIfAny() __pure(model.GetTopTransactionIdIfAny())
#define TransactionIdIsInProgress(xid) model.TransactionIdIsInProgress(xid)
#define GetOldestSafeDecodingTransactionId(catalog_only) model.GetOldestSafeDecodingTransactionId(catalog_only)
#define ProcArraySetReplicationSlotXmin(xmin, catalog_xmin, locked) \
	model.ProcArraySetReplicationSlotXmin(xmin, catalog_xmin, locked)

void
ProcArrayGetReplicationSlotXmin(TransactionId *xmin, TransactionId *catalog_xmin)
{
	LWLockAcquire(ProcArrayLock, LW_SHARED);
	if (xmin)
		*xmin = model.procArray.replication_slot_xmin;
	if (catalog_xmin)
		*catalog_xmin = model.procArray.replication_slot_catalog_xmin;
	LWLockRelease(ProcArrayLock);
}

/* A session is always in a transaction when it calls the slot code. The sync worker starts its own. */
static bool worker_in_transaction;

#define IsTransactionState() (AmRegularBackendProcess() || worker_in_transaction)
#define IsTransactionOrTransactionBlock IsTransactionState
#define IsTransactionBlock() __pure(model.IsTransactionBlock())
#define IsSubTransaction() __pure(model.IsSubTransaction())
#define IsAbortedTransactionBlockState() __pure(model.IsAbortedTransactionBlockState())
#define IsInParallelMode() false
#define PreventInTransactionBlock(is_top_level, statement) model.PreventInTransactionBlock(statement)
#define PreventCommandDuringRecovery(command) model.PreventCommandDuringRecovery(command)
#define PreventCommandIfReadOnly(command) model.PreventCommandIfReadOnly(command)
#define StartTransactionCommand() ((void) (worker_in_transaction = true))

void
CommitTransactionCommand(void)
{
	if (!AmLogicalSlotSyncWorkerProcess())
		__stop("a commit within the slot code of a session");
	worker_in_transaction = false;
	model.SnapshotResetXmin();
	lab_end_statement();
}

/* Slot code can fail and be caught only in the subtransaction of a DO block. Those do not nest here. */
#define InvalidSubTransactionId 0
#define TopSubTransactionId 1
#define GetCurrentSubTransactionId() (IsSubTransaction() ? subtransaction_id : TopSubTransactionId)
#define GetCurrentTransactionNestLevel() (1 + IsSubTransaction())
#define HistoricSnapshotActive() false

typedef struct LabSubTransaction
{
	SubTransactionId subTransactionId;
	int			nestingLevel;
	struct LabSubTransaction *parent;
} LabSubTransaction;

static SubTransactionId subtransaction_id;

void
instead_BeginInternalSubTransaction(void)
{
	subtransaction_id = Max(subtransaction_id, TopSubTransactionId) + 1;
	model.BeginInternalSubTransaction();
}

void
instead_ReleaseCurrentSubTransaction(void)
{
	LabSubTransaction top = {TopSubTransactionId, 1, NULL};
	LabSubTransaction own = {subtransaction_id, 2, &top};

	CommitSubTransaction_slots(&own);
	model.ReleaseCurrentSubTransaction();
}

void
instead_RollbackAndReleaseCurrentSubTransaction(void)
{
	LabSubTransaction top = {TopSubTransactionId, 1, NULL};
	LabSubTransaction own = {subtransaction_id, 2, &top};

	HOLD_INTERRUPTS();
	AbortSubTransaction_slots(&own);
	RESUME_INTERRUPTS();
	model.RollbackAndReleaseCurrentSubTransaction();
}

/* Drops what a process no longer needs, so that it does not tell states apart. */
static void
lab_end_statement(void)
{
	lab_free_statement_memory();
	RedoRecPtr = ProcLastRecPtr = InvalidXLogRecPtr;
	polled_at = polled_digest = errno = 0;
}

#define LockSharedObject(catalog, database, column, mode) model.LockSharedObject(database)
#define UnlockSharedObject(catalog, database, column, mode) model.UnlockSharedObject()
#define get_database_name(database) model.get_database_name(database)

/* The lookup leaves the worker with a catalog snapshot, which replay can conflict with. */
Oid
get_database_oid(const char *name, bool missing_ok)
{
	if (AmLogicalSlotSyncWorkerProcess() && MyProc->xmin == InvalidTransactionId)
		model.GetTransactionSnapshot();
	return model.get_database_oid(name, missing_ok);
}

/* The model asks only how many are in use. */
int
instead_ReplicationSlotsCountDBSlots(Oid dboid)
{
	int			all;
	int			active;

	ReplicationSlotsCountDBSlots(dboid, &all, &active);
	return active;
}
