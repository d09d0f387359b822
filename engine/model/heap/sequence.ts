/** @source sequence.c */

/** How many values one WAL record covers. A crash or a promotion skips those that are left. */
const SEQ_LOG_VALS = 32;

/** The sequence of a serial or identity column. */
interface SequenceData {
  dbId: Oid;
  relid: Oid;
  attnum: number;
  last_value: number;
  log_cnt: number;
  lsn: XLogRecPtr;
}

const Sequences = durable<FixedArray<SequenceData, typeof MAX_SEQUENCES>>();

function init_sequence(dbId: Oid, relid: Oid, attnum: number): SequenceData {
  for (const seq of Sequences) {
    if (seq.relid === InvalidOid) {
      seq.dbId = dbId;
      seq.relid = relid;
      seq.attnum = attnum;
    }
    if (seq.dbId === dbId && seq.relid === relid && seq.attnum === attnum) return seq;
  }
  outOfCapacity("The scenario has too many sequences.");
}

function nextval_internal(relid: Oid, attnum: number): number {
  const record = local<XLogRecord>();
  let result = 0;

  GetTopTransactionId();
  atomic(() => {
    const seq = init_sequence(MyDatabaseId, relid, attnum);
    seq.last_value++;
    result = seq.last_value;
    if (seq.log_cnt > 0 && seq.lsn > XLogCtl.RedoRecPtr) {
      seq.log_cnt--;
      return;
    }
    record.xact.relation.relid = relid;
    record.xact.sequence.attnum = attnum;
    record.xact.sequence.last_value = result + SEQ_LOG_VALS;
    seq.log_cnt = SEQ_LOG_VALS;
    seq.lsn = XLogInsertXactRecord(XLOG_SEQ_LOG, record);
  });
  return result;
}

/** @atomic */
function seq_redo(record: XLogRecord): void {
  const logged = record.xact;
  const seq = init_sequence(logged.dbId, logged.relation.relid, logged.sequence.attnum);
  seq.last_value = logged.sequence.last_value;
  seq.log_cnt = 0;
}
