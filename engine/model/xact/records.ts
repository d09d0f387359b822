/** @source xlogrecord.h */

/** Where a fresh PostgreSQL 18 cluster stands. Xids never wrap here, so `<` compares them. */
const FirstScenarioXid: TransactionId = 753;

const TRUNCATE_CASCADE = 1;
const TRUNCATE_RESTART_SEQS = 2;

interface xl_heap {
  newtuple: TupleData;
  /** The record that wrote the row which an update or a delete ends. */
  old_lsn: XLogRecPtr;
  /** Whether that row's replica identity was logged. */
  has_old: boolean;
  oldtuple: TupleData;
  /** Of the first record of a TRUNCATE. */
  nrelids: number;
  truncate_flags: number;
}

interface xl_seq_rec {
  attnum: number;
  last_value: number;
}

/** Of a PREPARE, and of the commit or abort that finishes it. */
interface xl_xact_twophase {
  gid: Name;
  nodecode: boolean;
  /** Set only in the record that finishes it. */
  prepare_lsn: XLogRecPtr;
}

/** Of a transaction that an apply worker wrote: its subscription, and its end on the publisher. */
interface xl_xact_origin {
  subid: Oid;
  lsn: XLogRecPtr;
  /** The publisher's, of one that is prepared. */
  xid: TransactionId;
}

/** What this process's commits are marked with. */
const replorigin_session = local<xl_xact_origin>();

interface xl_logical_message {
  transactional: boolean;
  prefix: Name;
  message: Name;
  message_size: number;
}

interface xl_running_xacts {
  xcnt: number;
  nextXid: TransactionId;
  oldestRunningXid: TransactionId;
  xids: FixedArray<TransactionId, typeof MAX_RUNNING_XACTS>;
}

/** The payload of the records that transactions, vacuum and standby snapshots write. */
interface XactRecordData {
  xid: TransactionId;
  /** The subtransaction that wrote it. At a transaction's end, its last. */
  subxid: TransactionId;
  dbId: Oid;
  /** What a row change or a catalog change is about. */
  relation: RelationData;
  publication: PublicationData;
  subscription: Subscription;
  /** Of a catalog change: it deletes the object's catalog rows, and it adds some. ALTER does both. */
  dropped: boolean;
  created: boolean;
  /** Of a commit: the transaction changed a catalog. */
  has_invals: boolean;
  snapshotConflictHorizon: TransactionId;
  heap: xl_heap;
  sequence: xl_seq_rec;
  twophase: xl_xact_twophase;
  origin: xl_xact_origin;
  message: xl_logical_message;
  running: xl_running_xacts;
}

/**
 * The place of an xid in arrays of size MAX_XACTS.
 * @quiet
 */
function XidIndex(xid: TransactionId): number {
  return xid - FirstScenarioXid;
}

function TransactionIdOlder(a: TransactionId, b: TransactionId): TransactionId {
  if (a === InvalidTransactionId) return b;
  if (b === InvalidTransactionId) return a;
  return Min(a, b);
}

// The model has neither heap pages nor a commit log. Both are read off the node's WAL history,
// which outlives the removal of segments.

const EndOfHistory: XLogRecPtr = 0x7fffffff;

/**
 * Whether this entry of WalRecords holds a record that starts before `upto`.
 * @quiet
 */
function RecordPrecedes(record: XLogRecord, upto: XLogRecPtr): boolean {
  return record.end !== InvalidXLogRecPtr && record.lsn < upto;
}

/** The start of the transaction's commit record, if there is one before `upto`. */
function TransactionIdGetCommitLSN(xid: TransactionId, upto: XLogRecPtr): XLogRecPtr {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    if (record.kind === XLOG_XACT_COMMIT && record.xact.xid === xid) return record.lsn;
  }
  return InvalidXLogRecPtr;
}

function TransactionIdDidCommit(xid: TransactionId, upto: XLogRecPtr): boolean {
  return TransactionIdGetCommitLSN(xid, upto) !== InvalidXLogRecPtr;
}

/**
 * Whether a ROLLBACK TO before `upto` has undone the record.
 * @helper
 */
function RecordWasRolledBack(written: XLogRecord, upto: XLogRecPtr): boolean {
  if (written.xact.subxid === InvalidTransactionId) return false;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    if (record.kind !== XLOG_SUBXACT_ABORT || record.xact.xid !== written.xact.xid) continue;
    if (record.lsn > written.lsn && record.xact.subxid <= written.xact.subxid) return true;
  }
  return false;
}

/**
 * To transaction `viewer`, which sees the commits before `snapshot` and its own work before `upto`.
 * @helper
 */
function RecordIsVisible(
  record: XLogRecord,
  viewer: TransactionId,
  snapshot: XLogRecPtr,
  upto: XLogRecPtr,
): boolean {
  const xid = record.xact.xid;
  return (
    (xid === viewer || TransactionIdDidCommit(xid, snapshot)) && !RecordWasRolledBack(record, upto)
  );
}

/**
 * The xid that the record's rows bear.
 * @helper
 * @quiet
 */
function RecordXid(record: XLogRecord): TransactionId {
  return Max(record.xact.xid, record.xact.subxid);
}
