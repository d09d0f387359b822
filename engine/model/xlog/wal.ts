/** @source xlog.c */

/** The last segment whose positions fit the model's integers. */
const LAST_SEGMENT = 2046;

interface WalFilesData {
  count: number;
  /** A record is flushed as it is inserted or received, so this is the flush position too. */
  end: XLogRecPtr;
  /** The first segment that is still in pg_wal. */
  oldestSegNo: XLogSegNo;
}

const WalFiles = durable<WalFilesData>();

/** Every record since initdb, removed ones included. It has the same index on each node. */
const WalRecords = appendOnly<FixedArray<XLogRecord, typeof MAX_WAL_RECORDS>>();

interface XLogCtlData {
  info_lck: slock_t;
  RedoRecPtr: XLogRecPtr;
  /** A cache of what the slots need. Only ReplicationSlotsComputeRequiredLSN refreshes it. */
  replicationSlotMinLSN: XLogRecPtr;
  /** It starts at 0 again after a restart. */
  lastRemovedSegNo: XLogSegNo;
  InsertTimeLineID: TimeLineID;
  recoveryDone: boolean;
  /** The last checkpoint record that a standby has replayed. */
  lastCheckPoint: CheckPoint;
}

const XLogCtl = shared<XLogCtlData>();

/** The end of WAL that pg_current_wal_lsn() last gave this process. */
let LogwrtResult: XLogRecPtr = 0;

/**
 * Fills in the record's position and returns its end.
 * @atomic
 */
function XLogInsert(record: XLogRecord): XLogRecPtr {
  record.lsn = GetXLogInsertRecPtr();
  record.end =
    record.kind === XLOG_SWITCH
      ? XLogSegNoToRecPtr(XLByteToSeg(record.lsn) + 1)
      : record.lsn + SizeOfXLogRecord;
  record.tli = XLogCtl.InsertTimeLineID;
  record.prev_catalog = LastCatalogChange(WalFiles.count);
  AppendWalRecord(record);
  if (record.kind === XLOG_SWITCH && !checkpointRequestFollows)
    RequestCheckpointIfNeeded(XLByteToSeg(record.lsn));
  return record.end;
}

/**
 * Its number, from 1, among the first `count` records; 0 if there is none.
 * @helper @quiet
 */
function LastCatalogChange(count: number): number {
  if (count === 0) return 0;
  const last = WalRecords[count - 1];
  return last.kind === XLOG_HEAP2_NEW_CID ? count : last.prev_catalog;
}

/** @atomic */
function AppendWalRecord(record: XLogRecord): void {
  if (WalFiles.count === MAX_WAL_RECORDS)
    outOfCapacity(`more than ${MAX_WAL_RECORDS} WAL records were written`);
  if (XLByteToSeg(record.end) > LAST_SEGMENT) outOfCapacity("about 2 GB of WAL were written");

  copy(WalRecords[WalFiles.count], record);
  WalFiles.count++;
  WalFiles.end = record.end;
}

/**
 * Inserts a record that has no payload. Returns where it starts.
 * @helper
 */
function XLogInsertEmpty(kind: XLogRecordKind): XLogRecPtr {
  const record = local<XLogRecord>();

  record.kind = kind;
  XLogInsert(record);
  return record.lsn;
}

/** XLogInsert has flushed already. */
function XLogFlush(_upto: XLogRecPtr): void {
  countCost("WAL flushes");
}

/** @landmark reader */
function GetXLogInsertRecPtr(): XLogRecPtr {
  const end = WalFiles.end;
  return end % wal_segment_size === 0 ? end + SizeOfXLogLongPHD : end;
}

/** @landmark reader */
function GetFlushRecPtr(): XLogRecPtr {
  return WalFiles.end;
}

/** `lsn`, or the flush position if that is earlier. A position known to be flushed races with nothing. */
function FlushedUpTo(lsn: XLogRecPtr): XLogRecPtr {
  const known = LogwrtResult;
  LogwrtResult = InvalidXLogRecPtr;
  return lsn <= known ? lsn : Min(lsn, GetFlushRecPtr());
}

/** A standby has written no WAL of its own. */
function GetXLogWriteRecPtr(): XLogRecPtr {
  return RecoveryInProgress() ? InvalidXLogRecPtr : WalFiles.end;
}

/** @landmark reader */
function GetRedoRecPtr(): XLogRecPtr {
  SpinLockAcquire(XLogCtl.info_lck);
  const redo = XLogCtl.RedoRecPtr;
  SpinLockRelease(XLogCtl.info_lck);
  return redo;
}

function RecoveryInProgress(): boolean {
  return !XLogCtl.recoveryDone;
}

/**
 * Returns the end of the switch record. At the start of a segment it writes nothing.
 * @atomic
 */
function RequestXLogSwitch(): XLogRecPtr {
  if (WalFiles.end % wal_segment_size === 0) return WalFiles.end;

  return XLogInsertEmpty(XLOG_SWITCH) + SizeOfXLogRecord;
}
