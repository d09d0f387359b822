// The invariant no-lost-changes. Transactions are delivered in commit order, so positions record
// all that the consumer of a slot has.

/** @label slot_name */
interface Consumer {
  slot_name: Name;
  /** It has acknowledged, or chosen to skip, what committed before this. Unset: not known yet. */
  acknowledged: XLogRecPtr;
  /** A streaming client has been sent what committed before this, but may not have stored it. */
  received: XLogRecPtr;
  /** The slot is a synced copy, and its consumer's record is still on the node `origin`. */
  inherited: boolean;
  origin: number;
  /** Of a failover slot: the last commit that was output. */
  last_output: XLogRecPtr;
  /** By XidIndex: from where a prepared transaction was output, or given up, before it committed. */
  prepared_output: FixedArray<XLogRecPtr, typeof MAX_XACTS>;
  /** By slot name: the last that was output before that slot of synchronized_standby_slots had it. */
  output_early: FixedArray<XLogRecPtr, typeof MAX_SLOT_NAMES>;
}

interface ConsumerHistory {
  consumers: FixedArray<Consumer, typeof MAX_SLOT_NAMES>;
}

const consumer_history = ghost<ConsumerHistory>();

/** Of the decoding session that is running. */
interface Delivery {
  /** Commits from here on must be output. Unset while the output goes to nobody. */
  owed_from: XLogRecPtr;
  /** From where the transaction that the last record commits has been output. */
  output_from: XLogRecPtr;
  /** The session's option, which is gone by the time that its last record is judged. */
  only_local: boolean;
}

const delivery = local<Delivery>();

function FindConsumer(history: ConsumerHistory, slot_name: Name): Consumer | null {
  for (const consumer of history.consumers) {
    if (consumer.slot_name === slot_name) return consumer;
  }
  return null;
}

function ConsumerOf(slot_name: Name): Consumer {
  const known = FindConsumer(consumer_history, slot_name);
  if (known !== null) return known;
  const consumer = FindConsumer(consumer_history, "");
  if (consumer === null) outOfCapacity("The scenario has too many logical slots.");
  consumer.slot_name = slot_name;
  return consumer;
}

/**
 * A new slot owes nothing that an earlier one of the same name did.
 * @invariant
 */
function NoteNewConsumer(slot_name: Name): void {
  const consumer = ConsumerOf(slot_name);
  clear(consumer);
  consumer.slot_name = slot_name;
}

/** @invariant */
function NoteSyncedConsumer(slot_name: Name, origin: number): void {
  NoteNewConsumer(slot_name);
  const consumer = ConsumerOf(slot_name);
  consumer.inherited = true;
  consumer.origin = origin;
}

/** Follows a chain of synced copies back to the node where the slot was consumed. */
function OriginalConsumer(heir: Consumer): Consumer | null {
  let consumer: Consumer | null = heir;
  for (let hops = 0; hops < MAX_NODES && consumer !== null; hops++) {
    if (!consumer.inherited) return consumer;
    consumer = FindConsumer(onNode(consumer.origin, consumer_history), heir.slot_name);
  }
  return null;
}

/**
 * At promotion the consumers of synced slots move here. What they received past the switch point
 * belongs to a timeline that this node does not have.
 * @invariant
 */
function NoteFailover(switchpoint: XLogRecPtr): void {
  for (const consumer of consumer_history.consumers) {
    if (!consumer.inherited) continue;
    const original = OriginalConsumer(consumer);
    if (original !== null) {
      JudgeConsumerAtFailover(original, switchpoint);
      consumer.acknowledged = Min(original.acknowledged, switchpoint);
      consumer.received = Min(original.received, switchpoint);
      copy(consumer.prepared_output, original.prepared_output);
    }
    consumer.inherited = false;
    consumer.origin = 0;
  }
}

/**
 * The consumer vouches for everything before lsn.
 * @invariant
 */
function ConsumerAcknowledged(slot_name: Name, lsn: XLogRecPtr): void {
  const consumer = ConsumerOf(slot_name);
  if (lsn > consumer.acknowledged) consumer.acknowledged = lsn;
}

/** @invariant */
function ConsumerReceived(slot_name: Name, xid: TransactionId): void {
  const commit_lsn = TransactionIdGetCommitLSN(xid, EndOfHistory);
  const consumer = ConsumerOf(slot_name);
  if (commit_lsn >= consumer.received) consumer.received = commit_lsn + 1;
}

/**
 * A streaming consumer speaks for itself, and slot sync has no right to. A session acknowledges
 * what it has been given, and by an advance gives up the changes in between.
 * @invariant
 * @before store ReplicationSlot.data.confirmed_flush
 */
function NoteSlotAdvanced(slot: ReplicationSlot, lsn: XLogRecPtr): void {
  if (lsn === InvalidXLogRecPtr || IsSyncingProcess() || !slot.in_use) return;

  if (!IsDelivering()) NoteSkippedPrepares(slot, lsn);
  if (!IsDelivering()) ConsumerAcknowledged(slot.data.name, lsn);
  else if (MyConnection === null && !peeking)
    ConsumerAcknowledged(slot.data.name, Min(lsn, decoding.EndRecPtr));
}

/** Who advances a two-phase slot past a PREPARE gives up that transaction's changes. */
function NoteSkippedPrepares(slot: ReplicationSlot, lsn: XLogRecPtr): void {
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, lsn)) break;
    if (record.kind !== XLOG_XACT_PREPARE || !slot.data.two_phase) continue;
    if (slot.data.confirmed_flush !== InvalidXLogRecPtr && record.lsn >= slot.data.confirmed_flush)
      ConsumerOf(slot.data.name).prepared_output[XidIndex(record.xact.xid)] = 1;
  }
}

/** The running statement only looks at the changes. */
let peeking = false;

/**
 * @invariant
 * @before pg_logical_slot_peek_changes
 * @before pg_logical_slot_peek_binary_changes
 */
function NotePeek(): void {
  peeking = true;
}

/**
 * A walsender takes its client's reply.
 * @invariant
 * @before store Connection.replyPending
 */
function NoteReply(conn: Connection, pending: boolean): void {
  if (!pending && IsDelivering() && conn.replyPending)
    ConsumerAcknowledged(MyReplicationSlot!.data.name, conn.flushPtr);
}

/**
 * @invariant
 * @before store Connection.lastChange
 */
function NoteTransactionSent(conn: Connection, commit_end: XLogRecPtr): void {
  if (commit_end !== InvalidXLogRecPtr && RecordEndingAt(commit_end).kind === XLOG_XACT_COMMIT)
    ConsumerReceived(conn.slotname, RecordEndingAt(commit_end).xact.xid);
}

function RecordEndingAt(end: XLogRecPtr): XLogRecord {
  return WalRecords[Max(CountRecordsUpTo(end) - 1, 0)];
}

function IsDelivering(): boolean {
  return delivery.owed_from !== InvalidXLogRecPtr && MyReplicationSlot !== null;
}

/** For a store to decoding.EndRecPtr. A slot that is being created is not in use yet. */
function DecodingHasJustBegun(old_end: XLogRecPtr): boolean {
  return (
    old_end === InvalidXLogRecPtr &&
    decoding.EndRecPtr !== InvalidXLogRecPtr &&
    !decoding.snapshot_builder.in_slot_creation &&
    MyReplicationSlot !== null
  );
}

/**
 * A record is done with when the reader moves on, or ends without an error.
 * @invariant
 * @after store decoding.EndRecPtr
 */
function JudgeReaderMoved(old_end: XLogRecPtr): void {
  if (!errorRaised) JudgeRecordPassed(old_end);
  delivery.output_from = InvalidXLogRecPtr;

  if (decoding.EndRecPtr === InvalidXLogRecPtr) clear(delivery);
  else if (DecodingHasJustBegun(old_end) && !decoding.fast_forward)
    BeginDelivery(MyConnection !== null ? MyConnection.startpoint : InvalidXLogRecPtr);
}

/**
 * @invariant
 * @on idle
 */
function JudgeIdleReader(): void {
  JudgeRecordPassed(decoding.EndRecPtr);
  peeking = false;
}

function JudgeRecordPassed(end: XLogRecPtr): void {
  if (!IsDelivering()) return;

  const record = RecordEndingAt(end);
  if (record.kind === XLOG_XACT_COMMIT) JudgeDelivery(record, delivery.output_from);
}

/**
 * At a commit, a transaction's changes are looked at only to output them.
 * @invariant
 * @after load decoding.reorder.by_txn[].first_change_lsn
 */
function NoteOutput(first_change_lsn: XLogRecPtr): void {
  if (!IsDelivering() || first_change_lsn === InvalidXLogRecPtr) return;

  const record = RecordEndingAt(decoding.EndRecPtr);
  if (record.kind === XLOG_XACT_PREPARE)
    ConsumerOf(MyReplicationSlot!.data.name).prepared_output[XidIndex(record.xact.xid)] =
      first_change_lsn;
  if (record.kind !== XLOG_XACT_COMMIT) return;
  delivery.output_from = first_change_lsn;
  NoteOutputBeforeFailover(MyReplicationSlot!, record);
}

/**
 * Starts a session whose output goes to the consumer of the acquired slot. A streaming client
 * passes the position that it has stored.
 */
function BeginDelivery(start_lsn: XLogRecPtr): void {
  const consumer = ConsumerOf(MyReplicationSlot!.data.name);
  delivery.only_local = decoding.options.only_local;
  delivery.owed_from = consumer.acknowledged;
  // A slot that was made by copying has no history of its own.
  if (delivery.owed_from === InvalidXLogRecPtr)
    delivery.owed_from = MyReplicationSlot!.data.confirmed_flush;
  delivery.owed_from = Max(delivery.owed_from, Min(start_lsn, consumer.received));
  if (start_lsn !== InvalidXLogRecPtr) WarnOfSkippedChanges(start_lsn, delivery.owed_from);

  // The session will not even read what precedes its restart point.
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, decoding.EndRecPtr)) break;
    if (record.kind === XLOG_XACT_COMMIT) JudgeDelivery(record, InvalidXLogRecPtr);
  }
}

/**
 * The server owes nothing that the slot has been told to forget, or that precedes its creation.
 * The client may lack it all the same.
 * @observer
 */
function WarnOfSkippedChanges(start_lsn: XLogRecPtr, owed_from: XLogRecPtr): void {
  const data = MyReplicationSlot!.data;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, Min(owed_from, data.confirmed_flush))) break;
    if (!IsTransactionalChange(record) || record.xact.dbId !== data.database) continue;
    const commit_lsn = TransactionIdGetCommitLSN(
      record.xact.xid,
      Min(owed_from, data.confirmed_flush),
    );
    if (commit_lsn < start_lsn || !ClientAsksFor(record)) continue;
    warning(
      "client-behind-slot",
      `The client of slot "${data.name}" asks for the changes from ${start_lsn}, but the slot starts at ${data.confirmed_flush}. It does not get transaction ${record.xact.xid}, which committed at ${commit_lsn}.`,
    );
    return;
  }
}

/** A subscriber restarts at its last transaction, and has no use for those of other tables since. */
function ClientAsksFor(record: XLogRecord): boolean {
  const change_of = record.xact;
  if (!decoding.options.publication_names_given) return true;
  for (const pubname of decoding.options.publication_names) {
    if (pubname === "") continue;
    const pub = GetPublicationByName(pubname, change_of.dbId, change_of.xid, record.lsn);
    if (PublishedActions(pub, change_of.relation.relid) !== 0) return true;
  }
  return false;
}

/**
 * The session has passed a commit. It output the transaction's changes from `output_from` on, or
 * none if that is unset.
 * @invariant
 */
function JudgeDelivery(commit: XLogRecord, output_from: XLogRecPtr): void {
  if (delivery.owed_from === InvalidXLogRecPtr || commit.lsn < delivery.owed_from) return;
  const slot = MyReplicationSlot!;
  if (commit.xact.dbId !== slot.data.database) return;
  if (delivery.only_local && commit.xact.origin.subid !== InvalidOid) return;
  if (output_from === InvalidXLogRecPtr && commit.xact.twophase.prepare_lsn !== InvalidXLogRecPtr)
    output_from = ConsumerOf(slot.data.name).prepared_output[XidIndex(commit.xact.xid)];

  for (const record of WalRecords) {
    if (!RecordPrecedes(record, output_from !== InvalidXLogRecPtr ? output_from : commit.lsn))
      break;
    if (record.xact.xid === commit.xact.xid && IsTransactionalChange(record))
      ReportLostChange(slot, record, commit);
  }
}

function ReportLostChange(slot: ReplicationSlot, lost: XLogRecord, commit: XLogRecord): void {
  const relation = lost.xact.relation;
  const value = lost.xact.heap.newtuple.values[0];
  if (lost.kind === XLOG_LOGICAL_MESSAGE)
    violation(
      "no-lost-changes",
      `The consumer of slot "${slot.data.name}" never gets the message "${lost.xact.message.message}", which transaction ${commit.xact.xid} committed at ${commit.lsn}.`,
    );
  else if (lost.kind !== XLOG_HEAP_INSERT)
    violation(
      "no-lost-changes",
      `The consumer of slot "${slot.data.name}" never gets the ${lost.kind === XLOG_HEAP_UPDATE ? "UPDATE" : lost.kind === XLOG_HEAP_DELETE ? "DELETE" : "TRUNCATE"} of table ${relation.relname}, which transaction ${commit.xact.xid} committed at ${commit.lsn}.`,
    );
  else
    violation(
      "no-lost-changes",
      `The consumer of slot "${slot.data.name}" never gets the row ${relation.attrs[0].attname} = ${value.kind === VALUE_NULL ? "NULL" : value.text === "" ? value.number : value.text} of table ${relation.relname}, which transaction ${commit.xact.xid} committed at ${commit.lsn}.`,
    );
}
