/** @source xlog.c */

enum DBState {
  DB_SHUTDOWNED,
  DB_SHUTDOWNED_IN_RECOVERY,
  DB_IN_CRASH_RECOVERY,
  DB_IN_ARCHIVE_RECOVERY,
  DB_IN_PRODUCTION,
}
const {
  DB_SHUTDOWNED,
  DB_SHUTDOWNED_IN_RECOVERY,
  DB_IN_CRASH_RECOVERY,
  DB_IN_ARCHIVE_RECOVERY,
  DB_IN_PRODUCTION,
} = DBState;

interface ControlFileData {
  state: DBState;
  checkPointCopy: CheckPoint;
  /** The level that the WAL is written at: on a standby, the primary's. */
  wal_level: WalLevel;
}

const ControlFile = durable<ControlFileData>();

interface SignalFiles {
  standby_signal: boolean;
}

const DataDirectory = durable<SignalFiles>();

/** Where WAL starts. A real cluster has got about this far after initdb. */
const FIRST_SEGMENT = 8;

/** initdb. */
function BootStrapXLOG(): void {
  const record = local<XLogRecord>();

  BootStrapXact();

  XLogCtl.InsertTimeLineID = 1;
  WalFiles.oldestSegNo = FIRST_SEGMENT;
  WalFiles.end = XLogSegNoToRecPtr(FIRST_SEGMENT);

  record.kind = XLOG_CHECKPOINT_SHUTDOWN;
  record.checkpoint.redo = GetXLogInsertRecPtr();
  record.checkpoint.nextXid = ReadNextTransactionId();
  if (change("effective-wal-level")) {
    record.checkpoint.logicalDecodingEnabled = ConfigFile.wal_level === WAL_LEVEL_LOGICAL;
  }
  XLogInsert(record);

  copy(ControlFile.checkPointCopy, record.checkpoint);
  ControlFile.wal_level = ConfigFile.wal_level;
  ControlFile.state = DB_SHUTDOWNED;
}

/** pg_basebackup -R, which copies no slots. */
function TakeBaseBackup(source: number): void {
  for (let i = 0; i < onNode(source, WalFiles).count; i++)
    AppendWalRecord(onNode(source, WalRecords)[i]);
  WalFiles.oldestSegNo = onNode(source, WalFiles).oldestSegNo;

  copy(ControlFile, onNode(source, ControlFile));
  DataDirectory.standby_signal = true;

  XactBaseBackup(source);
}

/** Tells standbys that wal_level has changed. */
function XLogReportParameters(): void {
  const record = local<XLogRecord>();

  if (wal_level === ControlFile.wal_level) return;

  record.kind = XLOG_PARAMETER_CHANGE;
  record.wal_level = wal_level;
  XLogFlush(XLogInsert(record));

  ControlFile.wal_level = wal_level;
}

function GetActiveWalLevelOnStandby(): WalLevel {
  return ControlFile.wal_level;
}

/**
 * The last checkpoint or restartpoint, as pg_control has it.
 * @source pg_controldata.c
 * @sql pg_control_checkpoint() -> (checkpoint_lsn pg_lsn, redo_lsn pg_lsn, redo_wal_file text,
 *   timeline_id integer) readonly
 * @atomic
 */
function pg_control_checkpoint(): void {
  const redo = ControlFile.checkPointCopy.redo;
  for (const record of WalRecords) {
    if (record.checkpoint.redo !== redo) continue;
    emitRow({
      checkpoint_lsn: record.lsn,
      redo_lsn: redo,
      redo_wal_file: `${hex(record.tli, 8)}${hex(0, 8)}${hex(XLByteToSeg(redo), 8)}`,
      timeline_id: record.tli,
    });
    return;
  }
}
