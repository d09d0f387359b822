/** @source xlog.h */

const wal_segment_size = 1024 * 1024;
/** The header that each segment starts with. */
const SizeOfXLogLongPHD = 0x28;
/** Every record has this size. */
const SizeOfXLogRecord = 0x38;

/** @change padded-lsn */
const LSN_LOW_DIGITS = 8;

enum WalLevel {
  WAL_LEVEL_MINIMAL,
  WAL_LEVEL_REPLICA,
  WAL_LEVEL_LOGICAL,
}
const { WAL_LEVEL_MINIMAL, WAL_LEVEL_REPLICA, WAL_LEVEL_LOGICAL } = WalLevel;

enum XLogRecordKind {
  /** What `write_wal` writes. Nothing decodes or replays it. */
  XLOG_NOOP,
  XLOG_SWITCH,
  XLOG_CHECKPOINT_REDO,
  XLOG_CHECKPOINT_ONLINE,
  XLOG_CHECKPOINT_SHUTDOWN,
  XLOG_END_OF_RECOVERY,
  XLOG_PARAMETER_CHANGE,
  XLOG_RUNNING_XACTS,
  XLOG_XACT_COMMIT,
  XLOG_XACT_ABORT,
  XLOG_HEAP_INSERT,
  /** A change to a catalog. */
  XLOG_HEAP2_NEW_CID,
  XLOG_HEAP2_PRUNE_VACUUM_SCAN,
  XLOG_LOGICAL_MESSAGE,
  XLOG_DBASE_DROP,
  /** Written from 19 on. */
  XLOG_LOGICAL_DECODING_STATUS_CHANGE,
  XLOG_HEAP_UPDATE,
  XLOG_HEAP_DELETE,
  XLOG_HEAP_TRUNCATE,
  XLOG_XACT_ASSIGNMENT,
  XLOG_SUBXACT_ABORT,
  XLOG_XACT_PREPARE,
  XLOG_SEQ_LOG,
}
const {
  XLOG_NOOP,
  XLOG_SWITCH,
  XLOG_CHECKPOINT_REDO,
  XLOG_CHECKPOINT_ONLINE,
  XLOG_CHECKPOINT_SHUTDOWN,
  XLOG_END_OF_RECOVERY,
  XLOG_PARAMETER_CHANGE,
  XLOG_RUNNING_XACTS,
  XLOG_XACT_COMMIT,
  XLOG_XACT_ABORT,
  XLOG_HEAP_INSERT,
  XLOG_HEAP2_NEW_CID,
  XLOG_HEAP2_PRUNE_VACUUM_SCAN,
  XLOG_LOGICAL_MESSAGE,
  XLOG_DBASE_DROP,
  XLOG_LOGICAL_DECODING_STATUS_CHANGE,
  XLOG_HEAP_UPDATE,
  XLOG_HEAP_DELETE,
  XLOG_HEAP_TRUNCATE,
  XLOG_XACT_ASSIGNMENT,
  XLOG_SUBXACT_ABORT,
  XLOG_XACT_PREPARE,
  XLOG_SEQ_LOG,
} = XLogRecordKind;

interface CheckPoint {
  redo: XLogRecPtr;
  nextXid: TransactionId;
  /** @change effective-wal-level */
  logicalDecodingEnabled: boolean;
}

interface XLogRecord {
  kind: XLogRecordKind;
  /** XLogInsert fills in this field and the next three. */
  lsn: XLogRecPtr;
  /** One past the record; for XLOG_SWITCH, the start of the next segment. */
  end: XLogRecPtr;
  tli: TimeLineID;
  /** The number, from 1, of the last catalog change before it. Look-ups by the row follow these. */
  prev_catalog: number;
  /** Of a checkpoint record. */
  checkpoint: CheckPoint;
  /** Of a parameter change, or the effective level of a status change. */
  wal_level: WalLevel;
  /** Of the records that transactions, vacuum and standby snapshots write. */
  xact: XactRecordData;
}

function XLByteToSeg(lsn: XLogRecPtr): XLogSegNo {
  return lsn / wal_segment_size;
}

function XLogSegNoToRecPtr(segno: XLogSegNo): XLogRecPtr {
  return (segno * wal_segment_size) as XLogRecPtr;
}
