// The invariant sync-ready-usable.

/**
 * Whether decoding from the slot's restart_lsn, with this node's snapshot files, is consistent by
 * its confirmed_flush. This restates the rule rather than calling the builder, which a patch may
 * have changed.
 */
function SnapshotIsConsistentInTime(slot: ReplicationSlot): boolean {
  let phases = 0;
  let next_phase_at = InvalidTransactionId;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, slot.data.confirmed_flush + 1)) break;
    if (record.lsn < slot.data.restart_lsn || !CanHaveSnapshot(record)) continue;
    const running = record.xact.running;
    if (record.kind === XLOG_RUNNING_XACTS && next_phase_at <= running.oldestRunningXid) {
      phases++;
      next_phase_at = running.nextXid;
      if (running.xcnt === 0 || phases === SNAPBUILD_CONSISTENT) return true;
    }
    if (SnapBuildSnapshotExists(record.lsn)) return true;
  }
  return false;
}

function NodeHasWalUpTo(lsn: XLogRecPtr): boolean {
  for (const record of WalRecords) {
    if (record.end >= lsn) return true;
  }
  return false;
}

/**
 * A slot that sync has declared ready must be able to take over.
 * @invariant
 */
function JudgeSyncReady(slot: ReplicationSlot): void {
  if (!SlotCanDecode(slot) || slot.data.persistency !== RS_PERSISTENT) return;
  const data = slot.data;
  if (!NodeHasWalUpTo(data.confirmed_flush))
    violation(
      "sync-ready-usable",
      `Slot "${data.name}" is sync-ready at ${data.confirmed_flush}, but the standby has not received the WAL up to there.`,
    );
  else if (!SnapshotIsConsistentInTime(slot))
    violation(
      "sync-ready-usable",
      `Slot "${data.name}" is sync-ready, but decoding from its restart_lsn ${data.restart_lsn} has no consistent snapshot by its confirmed_flush ${data.confirmed_flush}. After a promotion it would skip what commits until it has one.`,
    );
}

/** This process has put a query to the primary, which only slot sync does. */
let syncingProcess = false;
/** It has moved the slot that it holds. */
let syncMovedSlot = false;

function IsSyncingProcess(): boolean {
  return syncingProcess || MyBackendType === B_SLOTSYNC_WORKER;
}

/**
 * @invariant sync-ready-usable, no-lost-changes
 * @after load wrconn.incarnation
 */
function NoteQueryToPrimary(): void {
  syncingProcess = MyBackendType === B_BACKEND;
}

/**
 * @invariant
 * @after store ReplicationSlot.data.restart_lsn
 * @after store ReplicationSlot.data.confirmed_flush
 */
function NoteSyncMove(slot: ReplicationSlot): void {
  if (IsSyncingProcess() && slot.data.persistency === RS_PERSISTENT && slot.in_use)
    syncMovedSlot = true;
}

/**
 * @invariant
 * @after store ReplicationSlot.data.persistency
 */
function JudgeSyncPersisting(slot: ReplicationSlot): void {
  if (IsSyncingProcess() && slot.in_use && slot.data.persistency === RS_PERSISTENT)
    JudgeSyncedSlot(slot);
}

/**
 * The positions move one by one, so they are judged when sync lets go of the slot.
 * @invariant sync-ready-usable, no-lost-changes
 * @before store ReplicationSlot.active_pid
 */
function JudgeSyncOwnership(slot: ReplicationSlot, pid: Pid): void {
  if (!IsSyncingProcess()) return;

  if (pid === MyProcPid && slot.data.synced)
    NoteSyncedConsumer(slot.data.name, PrimaryConnInfoNode);
  else if (syncMovedSlot) JudgeSyncedSlot(slot);
  syncMovedSlot = false;
}

/**
 * Sync has just persisted the slot or changed its positions.
 * @invariant
 */
function JudgeSyncedSlot(slot: ReplicationSlot): void {
  const original = OriginalConsumer(ConsumerOf(slot.data.name));
  const remote_lsn = original !== null ? original.acknowledged : InvalidXLogRecPtr;

  if (!slot.data.synced)
    violation(
      "sync-ready-usable",
      `Slot sync changed "${slot.data.name}", which is a user's slot.`,
    );
  if (remote_lsn !== InvalidXLogRecPtr && slot.data.confirmed_flush > remote_lsn)
    violation(
      "sync-ready-usable",
      `Slot "${slot.data.name}" is at ${slot.data.confirmed_flush}, ahead of the primary's slot at ${remote_lsn}.`,
    );
  JudgeSyncReady(slot);
}

function SlotSyncIsUnfinished(slot: ReplicationSlot): boolean {
  return slot.data.persistency !== RS_PERSISTENT || slot.data.confirmed_flush === InvalidXLogRecPtr;
}

/** @invariant */
function JudgeSyncedSlotsAtPromotion(): void {
  for (const slot of replication_slots) {
    if (!slot.in_use || !slot.data.synced) continue;
    // On a node that was promoted before, `synced` stays set on what are now ordinary slots.
    if (!ConsumerOf(slot.data.name).inherited) continue;
    if (SlotSyncIsUnfinished(slot))
      violation(
        "sync-ready-usable",
        `Slot "${slot.data.name}" survives the promotion, although it never became sync-ready.`,
      );
    else JudgeSyncReady(slot);
  }
}
