/** @source xlogutils.c */

/** The segment that this process has open. It stays readable after its removal. */
let openLogSegNo: XLogSegNo = 0;

/**
 * How many records end at or before `position`. Only a long WAL is searched by halves, since that
 * looks at entries which a race may be filling.
 * @helper @quiet
 */
function CountRecordsUpTo(position: XLogRecPtr): number {
  let count = 0;
  let stride = MAX_WAL_RECORDS / 2;
  for (;;) {
    if (stride < 64) stride = 1;
    const end = count + stride > MAX_WAL_RECORDS ? 0 : WalRecords[count + stride - 1].end;
    if (end !== InvalidXLogRecPtr && end <= position) count += stride;
    else if (stride === 1) return count;
    else stride = stride / 2;
  }
}

/** The first record that ends after `position`, which must be below a flush position. */
function XLogRecordAt(position: XLogRecPtr): XLogRecord {
  return WalRecords[CountRecordsUpTo(position)];
}

/**
 * How far decoding may read: what is flushed on a primary, what is replayed on a standby.
 * @helper
 */
function GetDecodableRecPtr(): XLogRecPtr {
  return RecoveryInProgress() ? XLogRecoveryCtl.lastReplayedEndRecPtr : WalFiles.end;
}

/** Once true it stays true, so a process that would wait for it races with no later record. */
function XLogRecordExists(position: XLogRecPtr): boolean {
  const index = CountRecordsUpTo(position);
  return index < MAX_WAL_RECORDS && WalRecords[index].end > position;
}

function XLogRecordIsDecodable(position: XLogRecPtr): boolean {
  return (!RecoveryInProgress() && XLogRecordExists(position)) || GetDecodableRecPtr() > position;
}

/** Waits for the record at `position`, and opens its segment. */
function read_local_xlog_page(position: XLogRecPtr): XLogRecord {
  if (RecoveryInProgress() || !XLogRecordExists(position)) {
    for (;;) {
      waitForOutside(() => XLogRecordIsDecodable(position) || InterruptPending(), "");
      if (XLogRecordIsDecodable(position)) break;
      CHECK_FOR_INTERRUPTS();
    }
  }

  const record = XLogRecordAt(position);
  const segno = XLByteToSeg(record.lsn);
  if (segno !== openLogSegNo) wal_segment_open(segno, record.tli);
  return record;
}

function wal_segment_open(segno: XLogSegNo, tli: TimeLineID): void {
  if (segno < WalFiles.oldestSegNo) {
    ereport(
      ERROR,
      `requested WAL segment ${MyBackendType === B_WAL_SENDER ? `${hex(tli, 8)}` : `pg_wal/${hex(tli, 8)}`}${hex(0, 8)}${hex(segno, 8)} has already been removed`,
      { code: "58P01" },
    );
  }
  openLogSegNo = segno;
}

function wal_segment_close(): void {
  openLogSegNo = 0;
}
