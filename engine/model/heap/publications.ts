/** @source publicationcmds.c */

const PUBLISH_INSERT = 1;
const PUBLISH_UPDATE = 2;
const PUBLISH_DELETE = 4;
const PUBLISH_TRUNCATE = 8;
const PUBLISH_ALL = 15;

/** Each change to a publication writes all of it anew. */
interface PublicationData {
  pubname: Name;
  puballtables: boolean;
  pubactions: number;
  relids: FixedArray<Oid, typeof MAX_TABLES>;
}

/** The one that the running statement is putting together. */
const alteredPublication = local<PublicationData>();

/**
 * As transaction `xid` of the database saw it at `lsn`.
 * @source pg_publication.c
 */
function GetPublicationByName(
  pubname: Name,
  dbId: Oid,
  xid: TransactionId,
  lsn: XLogRecPtr,
): PublicationData | null {
  let found: PublicationData | null = null;
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, lsn)) break;
    if (record.xact.publication.pubname !== pubname || record.xact.dbId !== dbId) continue;
    if (RecordIsVisible(record, xid, lsn, lsn))
      found = record.xact.created ? record.xact.publication : null;
  }
  return found;
}

/** @helper */
function PublishedActions(pub: PublicationData | null, relid: Oid): number {
  if (pub === null) return 0;
  for (const member of pub.relids) {
    if (member === relid || pub.puballtables) return pub.pubactions;
  }
  return 0;
}

/** @source execReplication.c */
function CheckCmdReplicaIdentity(relation: RelationData, is_delete: boolean): void {
  if (relation.relreplident === REPLICA_IDENTITY_FULL || RelationGetReplicaIndex(relation) !== 0)
    return;

  const upto = GetDecodableRecPtr();
  for (const record of WalRecords) {
    if (!RecordPrecedes(record, upto)) break;
    const pubname = record.xact.publication.pubname;
    if (pubname === "") continue;
    const pub = GetPublicationByName(pubname, MyDatabaseId, GetTopTransactionIdIfAny(), upto);
    const action = is_delete ? PUBLISH_DELETE : PUBLISH_UPDATE;
    if ((PublishedActions(pub, relation.relid) & action) === 0) continue;
    ereport(
      ERROR,
      `cannot ${is_delete ? "delete from" : "update"} table "${relation.relname}" because it does not have a replica identity and publishes ${is_delete ? "deletes" : "updates"}`,
      {
        code: "55000",
        hint: `To enable ${is_delete ? "deleting from" : "updating"} the table, set REPLICA IDENTITY using ALTER TABLE.`,
      },
    );
  }
}

/**
 * Two changes of one publication wait for each other, as if it were a table.
 * @helper
 */
function LockPublication(pubname: Name, command: Name): PublicationData | null {
  PreventCommandIfReadOnly(command);
  LockRelation(pubname, AccessExclusiveLock);
  const xid = GetTopTransactionIdIfAny();
  return GetPublicationByName(pubname, MyDatabaseId, xid, GetDecodableRecPtr());
}

/** @wal 0 */
function CreatePublication(pubname: Name, for_all_tables: boolean): void {
  if (LockPublication(pubname, "CREATE PUBLICATION") !== null)
    ereport(ERROR, `publication "${pubname}" already exists`, { code: "42710" });
  alteredPublication.pubname = pubname;
  alteredPublication.puballtables = for_all_tables;
  alteredPublication.pubactions = PUBLISH_ALL;
}

/** @wal 0 */
function AlterPublication(pubname: Name, names_tables: boolean, replaces_tables: boolean): void {
  const pub = LockPublication(pubname, "ALTER PUBLICATION");
  if (pub === null) ereport(ERROR, `publication "${pubname}" does not exist`, { code: "42704" });
  if (names_tables && pub.puballtables)
    ereport(ERROR, `publication "${pubname}" is defined as FOR ALL TABLES`, {
      code: "55000",
      detail: "Tables cannot be added to or dropped from FOR ALL TABLES publications.",
    });
  copy(alteredPublication, pub);
  if (replaces_tables) clear(alteredPublication.relids);
}

/** @wal 0 */
function AlterPublicationOptions(pubactions: number): void {
  alteredPublication.pubactions = pubactions;
}

/** @wal 0 */
function AlterPublicationTables(relname: Name, add: boolean): void {
  const relation = local<RelationData>();
  const relids = alteredPublication.relids;

  OpenTable(relname, AccessShareLock, relation);
  for (let i = 0; i < MAX_TABLES; i++) {
    if (relids[i] !== relation.relid) continue;
    if (add)
      ereport(
        ERROR,
        `relation "${relname}" is already member of publication "${alteredPublication.pubname}"`,
        { code: "42710" },
      );
    relids[i] = InvalidOid;
    return;
  }
  if (!add)
    ereport(ERROR, `relation "${relname}" is not part of the publication`, { code: "42704" });

  let free = 0;
  while (relids[free] !== InvalidOid) free++;
  relids[free] = relation.relid;
}

/**
 * @helper
 * @xid
 */
function StorePublication(): void {
  const record = local<XLogRecord>();
  copy(record.xact.publication, alteredPublication);
  clear(alteredPublication);
  record.xact.created = true;
  log_heap_new_cid(record);
}

/** @xid */
function RemovePublicationById(pubname: Name, missing_ok: boolean): void {
  const record = local<XLogRecord>();
  if (LockPublication(pubname, "DROP PUBLICATION") === null) {
    if (!missing_ok) ereport(ERROR, `publication "${pubname}" does not exist`, { code: "42704" });
    ereport(NOTICE, `publication "${pubname}" does not exist, skipping`);
    return;
  }
  record.xact.publication.pubname = pubname;
  record.xact.dropped = true;
  log_heap_new_cid(record);
}
