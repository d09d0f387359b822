/** @source xlog.c */

/**
 * The minimum that KeepLogSeg works from. Its callers read it, and in C pass it as an argument.
 * @change early-slot-minimum
 */
let slotsMinReqLSN: XLogRecPtr = 0;

/**
 * The last writer wins, however old the scan that its value comes from.
 * @landmark
 */
function XLogSetReplicationSlotMinimumLSN(lsn: XLogRecPtr): void {
  SpinLockAcquire(XLogCtl.info_lck);
  XLogCtl.replicationSlotMinLSN = lsn;
  SpinLockRelease(XLogCtl.info_lck);
}

/** @landmark inlined */
function XLogGetReplicationSlotMinimumLSN(): XLogRecPtr {
  SpinLockAcquire(XLogCtl.info_lck);
  const lsn = XLogCtl.replicationSlotMinLSN;
  SpinLockRelease(XLogCtl.info_lck);
  return lsn;
}

/** @landmark */
function XLogGetLastRemovedSegno(): XLogSegNo {
  SpinLockAcquire(XLogCtl.info_lck);
  const segno = XLogCtl.lastRemovedSegNo;
  SpinLockRelease(XLogCtl.info_lck);
  return segno;
}

/** Looks at pg_wal itself. */
function XLogGetOldestSegno(): XLogSegNo {
  return WalFiles.oldestSegNo;
}

/**
 * Lowers `logSegNo` to the first segment that slots and wal_keep_size keep when WAL ends at `recptr`.
 * @landmark
 */
function KeepLogSeg(recptr: XLogRecPtr, logSegNo: XLogSegNo): XLogSegNo {
  const currSegNo = XLByteToSeg(recptr);
  let segno = currSegNo;
  let keep: XLogRecPtr;

  if (change("early-slot-minimum")) {
    keep = slotsMinReqLSN;
    slotsMinReqLSN = InvalidXLogRecPtr;
  } else {
    keep = XLogGetReplicationSlotMinimumLSN();
  }

  if (keep !== InvalidXLogRecPtr && keep < recptr) {
    segno = XLByteToSeg(keep);
    if (max_slot_wal_keep_size_mb >= 0) segno = Max(segno, currSegNo - max_slot_wal_keep_size_mb);
  }

  if (wal_keep_size_mb > 0 && currSegNo - segno < wal_keep_size_mb)
    segno = Max(currSegNo - wal_keep_size_mb, 1);

  return Min(segno, logSegNo);
}

/**
 * Removes the segments up to and including `segno`, with no further look at the slots.
 * @landmark
 */
function RemoveOldXlogFiles(segno: XLogSegNo): void {
  if (!XLogArchiveCheckDone(segno)) segno = Min(segno, ArchiveStatus.nextSegNo - 1);

  if (segno >= WalFiles.oldestSegNo) {
    SpinLockAcquire(XLogCtl.info_lck);
    XLogCtl.lastRemovedSegNo = segno;
    SpinLockRelease(XLogCtl.info_lck);

    atomic(() => {
      WalFiles.oldestSegNo = segno + 1;
    });
  }
}

enum WALAvailability {
  WALAVAIL_INVALID_LSN,
  WALAVAIL_RESERVED,
  WALAVAIL_EXTENDED,
  WALAVAIL_UNRESERVED,
  WALAVAIL_REMOVED,
}
const {
  WALAVAIL_INVALID_LSN,
  WALAVAIL_RESERVED,
  WALAVAIL_EXTENDED,
  WALAVAIL_UNRESERVED,
  WALAVAIL_REMOVED,
} = WALAvailability;

/** It never looks at pg_wal, so it can call WAL reserved that is gone. */
function GetWALAvailability(targetLSN: XLogRecPtr): WALAvailability {
  if (targetLSN === InvalidXLogRecPtr) return WALAVAIL_INVALID_LSN;

  const currpos = GetXLogWriteRecPtr();
  const currSeg = XLByteToSeg(currpos);
  if (change("early-slot-minimum")) {
    slotsMinReqLSN = XLogGetReplicationSlotMinimumLSN();
  }
  const oldestSlotSeg = KeepLogSeg(currpos, currSeg);

  return ClassifySegment(
    XLByteToSeg(targetLSN),
    currSeg - max_wal_size_mb - 1,
    oldestSlotSeg,
    XLogGetLastRemovedSegno(),
  );
}

function ClassifySegment(
  targetSeg: XLogSegNo,
  oldestSegMaxWalSize: XLogSegNo,
  oldestSlotSeg: XLogSegNo,
  lastRemovedSegNo: XLogSegNo,
): WALAvailability {
  if (targetSeg >= oldestSlotSeg)
    return targetSeg >= oldestSegMaxWalSize ? WALAVAIL_RESERVED : WALAVAIL_EXTENDED;
  return targetSeg > lastRemovedSegNo ? WALAVAIL_UNRESERVED : WALAVAIL_REMOVED;
}
