/** @source tablecmds.c */

/** The definition that the running CREATE TABLE, ALTER TABLE or CREATE INDEX is putting together. */
interface AlteredTableInfo {
  relation: RelationData;
  /** ALTER TABLE IF EXISTS found no table. */
  skipped: boolean;
  /** Subcommands do nothing for now, as after ADD COLUMN IF NOT EXISTS of a column that does. */
  column_skipped: boolean;
  /** The bit of the index whose columns are being named. */
  index: number;
}

const altered = local<AlteredTableInfo>();

/** @wal 0 */
function AlterTableLookupRelation(
  relname: Name,
  command: Name,
  mode: LOCKMODE,
  missing_ok: boolean,
): void {
  PreventCommandIfReadOnly(command);
  if (!missing_ok) OpenTable(relname, mode, altered.relation);
  else altered.skipped = !RangeVarGetRelation(relname, mode, altered.relation);
  if (altered.skipped) ereport(NOTICE, `relation "${relname}" does not exist, skipping`);
}

/** @wal 0 */
function ATExecAddColumn(
  attname: Name,
  quoted: boolean,
  typname: Name,
  typcategory: TypeCategory,
  atttypid: Oid,
  atttypmod: number,
  serial: boolean,
  if_not_exists: boolean,
): void {
  const relation = altered.relation;
  if (altered.skipped) return;
  altered.column_skipped = ColumnNameCollides(attname, if_not_exists);
  if (altered.column_skipped) return;
  if (relation.natts === MAX_COLUMNS) outOfCapacity("A table has too many columns.");

  const attr = relation.attrs[relation.natts];
  attr.attname = attname;
  attr.quoted = quoted;
  attr.typname = typname;
  attr.typcategory = typcategory;
  attr.atttypid = atttypid;
  attr.atttypmod = atttypmod;
  attr.serial = serial;
  relation.natts++;
}

/**
 * Ends the subcommands that belong to a new column. The rows that are there get its default.
 * @helper
 * @wal 0
 */
function FinishAddColumn(): void {
  if (!AlterIsSkipped()) {
    const attr = altered.relation.attrs[altered.relation.natts - 1];
    copy(attr.attmissingval, attr.defval);
  }
  altered.column_skipped = false;
}

/** @helper */
function AlterIsSkipped(): boolean {
  return altered.skipped || altered.column_skipped;
}

/** @helper */
function ColumnNameCollides(attname: Name, if_not_exists: boolean): boolean {
  if (attnameAttNum(altered.relation, attname) === InvalidAttrNumber) return false;
  ereport(
    if_not_exists ? NOTICE : ERROR,
    `column "${attname}" of relation "${altered.relation.relname}" already exists${if_not_exists ? ", skipping" : ""}`,
    { code: "42701" },
  );
  return true;
}

/** @wal 0 */
function ATExecColumnDefault(attname: Name, kind: ValueKind, number: number, text: Name): void {
  if (AlterIsSkipped()) return;
  const attr = altered.relation.attrs[RequireAttribute(altered.relation, attname)];
  attr.serial = false;
  attr.defval.kind = kind;
  attr.defval.number = number;
  attr.defval.text = text;
  coerce_to_target_type(attr.defval, attr);
}

/** @wal 0 */
function ATExecSetNotNull(attname: Name, notnull: boolean): void {
  if (AlterIsSkipped()) return;
  const attr = altered.relation.attrs[RequireAttribute(altered.relation, attname)];
  if (!notnull && (attr.indexes & altered.relation.primary_key) !== 0)
    ereport(ERROR, `column "${attname}" is in a primary key`, { code: "42P16" });
  attr.attnotnull = notnull;
}

/** @wal 0 */
function ATExecDropColumn(attname: Name, missing_ok: boolean): void {
  const relation = altered.relation;
  if (altered.skipped) return;
  if (missing_ok && attnameAttNum(relation, attname) === InvalidAttrNumber) {
    ereport(
      NOTICE,
      `column "${attname}" of relation "${relation.relname}" does not exist, skipping`,
    );
    return;
  }
  const attr = relation.attrs[RequireAttribute(relation, attname)];
  DropIndexes(attr.indexes);
  clear(attr);
}

/** @wal 0 */
function renameatt(oldname: Name, newname: Name, quoted: boolean): void {
  if (altered.skipped) return;
  const attnum = attnameAttNum(altered.relation, oldname);
  if (attnum === InvalidAttrNumber)
    ereport(ERROR, `column "${oldname}" does not exist`, { code: "42703" });
  ColumnNameCollides(newname, false);
  altered.relation.attrs[attnum].attname = newname;
  altered.relation.attrs[attnum].quoted = quoted;
}

/** @wal 0 */
function RenameRelation(newname: Name): void {
  const other = local<RelationData>();
  if (altered.skipped) return;
  LockRelation(newname, AccessExclusiveLock);
  if (RelnameGetRelation(newname, other))
    ereport(ERROR, `relation "${newname}" already exists`, { code: "42P07" });
  altered.relation.relname = newname;
}

/**
 * The bit of the unique index of this name, or 0.
 * @helper
 */
function FindIndex(indexname: Name): number {
  for (let i = 0; i < MAX_UNIQUE_INDEXES; i++) {
    if (altered.relation.unique_indexes[i] === indexname) return 1 << i;
  }
  return 0;
}

/**
 * A unique index. AddIndexColumn names its columns.
 * @wal 0
 */
function ATExecAddIndex(indexname: Name, primary: boolean): void {
  const relation = altered.relation;
  if (AlterIsSkipped()) return;
  if (primary && relation.primary_key !== 0)
    ereport(ERROR, `multiple primary keys for table "${relation.relname}" are not allowed`, {
      code: "42P16",
    });
  if (FindIndex(indexname) !== 0)
    ereport(ERROR, `relation "${indexname}" already exists`, { code: "42P07" });

  let i = 0;
  while (relation.unique_indexes[i] !== "") i++;
  relation.unique_indexes[i] = indexname;
  altered.index = 1 << i;
  if (primary) relation.primary_key = altered.index;
}

/**
 * @helper
 * @wal 0
 */
function AddIndexColumn(attname: Name): void {
  if (AlterIsSkipped()) return;
  const attnum = attnameAttNum(altered.relation, attname);
  if (attnum === InvalidAttrNumber)
    ereport(ERROR, `column "${attname}" does not exist`, { code: "42703" });
  const attr = altered.relation.attrs[attnum];
  attr.indexes |= altered.index;
  if (altered.index !== 0 && altered.index === altered.relation.primary_key) attr.attnotnull = true;
}

/** @wal 0 */
function ATExecDropConstraint(name: Name, missing_ok: boolean): void {
  if (altered.skipped) return;
  if (FindIndex(name) === 0)
    ereport(
      missing_ok ? NOTICE : ERROR,
      `constraint "${name}" of relation "${altered.relation.relname}" does not exist${missing_ok ? ", skipping" : ""}`,
      { code: "42704" },
    );
  DropIndexes(FindIndex(name));
}

/** @helper */
function DropIndexes(indexes: number): void {
  const relation = altered.relation;
  for (let i = 0; i < MAX_UNIQUE_INDEXES; i++) {
    if ((indexes & (1 << i)) !== 0) relation.unique_indexes[i] = "";
  }
  for (const attr of relation.attrs) attr.indexes &= ~indexes;
  relation.primary_key &= ~indexes;
  relation.identity_index &= ~indexes;
}

/** @wal 0 */
function ATExecReplicaIdentity(identity: ReplicaIdentity, indexname: Name, alone: boolean): void {
  const relation = altered.relation;
  if (altered.skipped) return;
  if (alone && identity === relation.relreplident && identity !== REPLICA_IDENTITY_INDEX) {
    // No catalog row changes. The lock alone takes an xid.
    GetCurrentTransactionId();
    altered.skipped = true;
    return;
  }
  relation.relreplident = identity;
  relation.identity_index = 0;
  if (identity !== REPLICA_IDENTITY_INDEX) return;

  relation.identity_index = FindIndex(indexname);
  if (relation.identity_index === 0)
    ereport(ERROR, `index "${indexname}" for table "${relation.relname}" does not exist`, {
      code: "42704",
    });
  for (const attr of relation.attrs) {
    if ((attr.indexes & relation.identity_index) !== 0 && !attr.attnotnull)
      ereport(
        ERROR,
        `index "${indexname}" cannot be used as replica identity because column "${attr.attname}" is nullable`,
        { code: "42809" },
      );
  }
}

/** Checks the rows that are there against the new definition. */
function ATRewriteTable(relation: RelationData): void {
  const tuple = local<TupleData>();
  const upto = GetDecodableRecPtr();

  for (const version of WalRecords) {
    if (!RecordPrecedes(version, upto)) break;
    if (!HeapTupleSatisfiesMVCC(version, relation.relid, upto, upto)) continue;
    heap_deform_tuple(version, relation, tuple);
    for (let i = 0; i < relation.natts; i++) {
      if (relation.attrs[i].attnotnull && tuple.values[i].kind === VALUE_NULL)
        ereport(
          ERROR,
          `column "${relation.attrs[i].attname}" of relation "${relation.relname}" contains null values`,
          { code: "23502" },
        );
    }
    if (altered.index !== 0) CheckNoEarlierDuplicate(relation, version, tuple, upto);
  }
}

/** @helper */
function CheckNoEarlierDuplicate(
  relation: RelationData,
  version: XLogRecord,
  tuple: TupleData,
  upto: XLogRecPtr,
): void {
  const other = local<TupleData>();
  for (const earlier of WalRecords) {
    if (!RecordPrecedes(earlier, version.lsn)) break;
    if (!IsRowVersionOf(earlier, relation.relid)) continue;
    heap_deform_tuple(earlier, relation, other);
    for (let i = 0; i < MAX_UNIQUE_INDEXES; i++) {
      const indexname = relation.unique_indexes[i];
      if (indexname === "" || !KeysAreEqual(relation, 1 << i, tuple, other)) continue;
      if (!HeapTupleSatisfiesMVCC(earlier, relation.relid, upto, upto)) continue;
      AppendKey(relation, 1 << i, tuple);
      ereport(ERROR, `could not create unique index "${indexname}"`, {
        code: "23505",
        detail: `${takeOutput(false)} is duplicated.`,
      });
    }
  }
}

/**
 * Writes the new definition. `replaces` is false where the table's old catalog rows stay.
 * @xid
 */
function AlterTable(replaces: boolean): void {
  const record = local<XLogRecord>();
  if (!altered.skipped) {
    GetCurrentTransactionId();
    ATRewriteTable(altered.relation);
    copy(record.xact.relation, altered.relation);
    record.xact.dropped = replaces;
    record.xact.created = true;
    log_heap_new_cid(record);
  }
  clear(altered);
}
