/** @source pg_subscription.c */

/** What a connection string comes to. */
interface PublisherAddress {
  server: number;
  /** The worker's entry of `connections`. The commands of a session use the next. */
  connection: number;
  dbname: Name;
  application_name: Name;
}

enum TwoPhaseSubState {
  LOGICALREP_TWOPHASE_STATE_DISABLED,
  /** The worker turns it on in the slot, with its next start. */
  LOGICALREP_TWOPHASE_STATE_PENDING,
  LOGICALREP_TWOPHASE_STATE_ENABLED,
}
const {
  LOGICALREP_TWOPHASE_STATE_DISABLED,
  LOGICALREP_TWOPHASE_STATE_PENDING,
  LOGICALREP_TWOPHASE_STATE_ENABLED,
} = TwoPhaseSubState;

/** Each change to a subscription writes all of it anew. */
interface Subscription {
  subid: Oid;
  subname: Name;
  enabled: boolean;
  slotname: Name;
  failover: boolean;
  twophasestate: TwoPhaseSubState;
  disableonerr: boolean;
  only_local: boolean;
  synccommit: SyncCommitLevel;
  conninfo: PublisherAddress;
  publications: FixedArray<Name, typeof MAX_PUBLICATIONS>;
  /** pg_subscription_rel. Every table in it is ready. */
  relids: FixedArray<Oid, typeof MAX_TABLES>;
}

/**
 * The record of the subscription's present definition, or null.
 * @quiet
 */
function GetSubscription(subname: Name): XLogRecord | null {
  const upto = GetDecodableRecPtr();
  let found: XLogRecord | null = null;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    if (record.xact.subscription.subname !== subname) continue;
    if (RecordIsVisible(record, GetTopTransactionIdIfAny(), upto, upto))
      found = record.xact.created ? record : null;
  }
  return found;
}

/** @helper */
function WriteSubscription(sub: Subscription, exists: boolean): void {
  const record = local<XLogRecord>();
  copy(record.xact.subscription, sub);
  record.xact.created = exists;
  record.xact.dropped = !exists;
  log_heap_new_cid(record);
}

/**
 * Whether two-phase decoding is to be turned on in the slot now. It waits for a table.
 * @helper
 */
function TwoPhaseIsDue(sub: Subscription): boolean {
  return sub.twophasestate === LOGICALREP_TWOPHASE_STATE_PENDING && sub.relids[0] !== InvalidOid;
}

/**
 * Where the last transaction that the subscription applied ends on the publisher.
 * @source origin.c
 */
function replorigin_get_progress(subid: Oid): XLogRecPtr {
  const upto = GetFlushRecPtr();
  let progress = InvalidXLogRecPtr;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    const ends = record.kind === XLOG_XACT_COMMIT || record.xact.twophase.gid !== "";
    if (ends && record.xact.origin.subid === subid)
      progress = Max(progress, record.xact.origin.lsn);
  }
  return progress;
}

/**
 * A row for each subscription of this node.
 * @atomic
 * @view pg_subscription (subname name, subenabled boolean, subtwophasestate text,
 *   subdisableonerr boolean, subfailover boolean, subslotname name)
 */
function pg_subscription(): void {
  const upto = GetDecodableRecPtr();
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    const sub = record.xact.subscription;
    if (sub.subname === "") continue;
    const present = GetSubscription(sub.subname);
    if (present !== null && present.lsn === record.lsn)
      emitRow({
        subname: sub.subname,
        subenabled: sub.enabled,
        subtwophasestate:
          sub.twophasestate === LOGICALREP_TWOPHASE_STATE_DISABLED
            ? "d"
            : sub.twophasestate === LOGICALREP_TWOPHASE_STATE_PENDING
              ? "p"
              : "e",
        subdisableonerr: sub.disableonerr,
        subfailover: sub.failover,
        subslotname: sub.slotname,
      });
  }
}
