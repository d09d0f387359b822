/* WAL, the control file, and the phases of a checkpoint that the model keeps. */

#define wal_segment_size (1024 * 1024)
#define LSN_FORMAT_ARGS(lsn) (uint32) ((lsn) >> 32), (uint32) (lsn)
#define XLogCtl ((XLogCtlData *) &model.XLogCtl)
#define ControlFile (&model.ControlFile)
#define SizeOfXLogLongPHD model.SizeOfXLogLongPHD
#define SizeOfXLogShortPHD 0

/* This process's copy of the redo pointer, and where its last record starts. */
XLogRecPtr	RedoRecPtr;
XLogRecPtr	ProcLastRecPtr;

#define RecoveryInProgress() __pure(model.RecoveryInProgress())
#define XLogInsertAllowed() (!RecoveryInProgress())
#define InRecovery (AmStartupProcess() && RecoveryInProgress())
#define HotStandbyActive() InHotStandby
#define WalRcvRunning() model.WalRcv.running
#define InHotStandby __pure(model.InHotStandby())
#define GetActiveWalLevelOnStandby() __pure(model.GetActiveWalLevelOnStandby())
#define GetXLogInsertRecPtr() __pure(model.GetXLogInsertRecPtr())
#define GetInsertRecPtr GetXLogInsertRecPtr
#define GetXLogInsertEndRecPtr GetXLogInsertRecPtr
#define GetXLogWriteRecPtr() __pure(model.GetXLogWriteRecPtr())
#define GetFlushRecPtr(timeline) __pure(model.GetFlushRecPtr())
#define GetXLogReplayRecPtr(timeline) __pure(model.GetXLogReplayRecPtr())
#define GetWalRcvFlushRecPtr(chunk, timeline) __pure(model.GetWalRcvFlushRecPtr())
#define GetStandbyFlushRecPtr(timeline) __pure(model.GetStandbyFlushRecPtr())
#define RequestXLogSwitch(mark_unimportant) model.RequestXLogSwitch()
#define XLogFlush(lsn) model.XLogFlush(lsn)
#define LogStandbySnapshot(...) model.LogStandbySnapshot()

/* A new record never starts at a page's end here. */
typedef struct XLogCtlInsert
{
	XLogRecPtr	RedoRecPtr;
	bool		fullPageWrites;
} XLogCtlInsert;

static XLogCtlInsert insertion;

#define GET_XLogCtlData_Insert(control) insertion
#define GET_XLogCtlInsert_CurrBytePos(insert) GetXLogInsertRecPtr()
#define XLogBytePosToRecPtr(position) (position)
#define INSERT_FREESPACE(lsn) 1

static void *registered_data;

#define XLogRegisterData(data, size) __unless_ignored(data, registered_data = (void *) (data))
#define XLogInsert(resource_manager, kind) lab_insert_record(kind)

static XLogRecPtr
lab_insert_record(int kind)
{
	XLogRecord	record;
	XLogRecPtr	end;

	record.kind = kind;
	if (kind == XLOG_CHECKPOINT_ONLINE || kind == XLOG_CHECKPOINT_SHUTDOWN)
		record.checkpoint = *(CheckPoint *) registered_data;
	else if (kind == XLOG_LOGICAL_DECODING_STATUS_CHANGE)
		record.wal_level = *(bool *) registered_data ? WAL_LEVEL_LOGICAL : WAL_LEVEL_REPLICA;
	registered_data = NULL;

	end = model.XLogInsert(&record);
	if (kind == XLOG_CHECKPOINT_REDO)
		RedoRecPtr = record.lsn;
	ProcLastRecPtr = record.lsn;
	return end;
}

/* The model's control file is the one on disk, so changes wait here until it is written. */
static struct
{
	bool		has_state;
	int			state;
	CheckPoint	checkpoint;
}			control_changes;

/* After a crash, this state means what DB_IN_PRODUCTION means. */
#define DB_SHUTDOWNING (-1)
#define GET_ControlFileData_state(control) (control_changes.has_state ? control_changes.state : control->state)
#define SET_ControlFileData_state(control, value) \
	(control_changes.state = value, control_changes.has_state = value != DB_SHUTDOWNING)
#define GET_ControlFileData_checkPointCopy(control) control->checkPointCopy
#define SET_ControlFileData_checkPointCopy(control, value) ((void) (control_changes.checkpoint = value))

__step void
UpdateControlFile(void)
{
	if (control_changes.has_state)
		ControlFile->state = control_changes.state;
	if (control_changes.checkpoint.redo != InvalidXLogRecPtr)
		ControlFile->checkPointCopy = control_changes.checkpoint;
	memset(&control_changes, 0, sizeof(control_changes));
}

/* The model knows a checkpoint by its redo pointer. */
#define GET_ControlFileData_checkPoint(control) lab_checkpoint_record(control->checkPointCopy.redo)
#define SET_ControlFileData_checkPoint(control, lsn) 0
#define GET_XLogCtlData_lastCheckPointRecPtr(control) lab_checkpoint_record(control->lastCheckPoint.redo)

static XLogRecPtr
lab_checkpoint_record(XLogRecPtr redo)
{
	int			i = 0;

	if (redo == InvalidXLogRecPtr)
		return InvalidXLogRecPtr;
	while (model.WalRecords[i].checkpoint.redo != redo)
		i++;
	return model.WalRecords[i].lsn;
}

/* The model's cluster is never so idle that a checkpoint is skipped. */
#define GetLastImportantRecPtr() PG_UINT64_MAX

#define SyncPreCheckpoint() model.SyncPreCheckpoint()
#define CheckPointSnapBuild() model.CheckPointSnapBuild()
#define CheckPointReplicationOrigin() model.CheckPointReplicationOrigin()
#define CheckPointCLOG() model.CheckPointCLOG()
#define CheckPointBuffers(flags) model.CheckPointBuffers()
#define ProcessSyncRequests() model.ProcessSyncRequests()
#define SyncPostCheckpoint() model.SyncPostCheckpoint()
#define LogCheckpointStart(flags, restartpoint) model.LogCheckpointStart(flags, restartpoint)
#define LogCheckpointEnd(restartpoint, ...) model.LogCheckpointEnd(restartpoint, RedoRecPtr)

/* A commit is one step, so it delays no checkpoint. Nothing is summarized or cleaned up in an archive. */
typedef int VirtualTransactionId;

#define GetVirtualXIDsDelayingChkpt(count, phase) (*(count) = 0, NULL)
#define HaveVirtualXIDsDelayingChkpt(...) false
#define GetOldestUnsummarizedLSN(...) InvalidXLogRecPtr
#define GetLatestXTime() 0
#define archiveCleanupCommand ((char *) NULL)

#if TREE_HAS(XLogLogicalInfo)
/* No process keeps a copy of its own here. */
#define XLogLogicalInfo (LogicalDecodingCtl->xlog_logical_info)
#endif

#if !TREE_HAS(ReplicationSlotInvalidationCause)
/* Before 16, only the removal of WAL invalidates a slot, and it notes where. */
#define GET_ReplicationSlotPersistentData_invalidated_at(data) \
	((XLogRecPtr) (data->invalidated != RS_INVAL_NONE))
#define SET_ReplicationSlotPersistentData_invalidated_at(data, lsn) \
	(data->invalidated = lsn ? RS_INVAL_WAL_REMOVED : RS_INVAL_NONE)

bool
instead_InvalidateObsoleteReplicationSlots(void)
{
	return false;
}
#endif
