/** @source dbcommands.c */

const POSTGRES_DB_OID = 5;
const FirstNormalObjectId = 16384;

/** The names of the databases, `postgres` first. All exist from the start, on every node. */
const pg_database = appendOnly<FixedArray<Name, typeof MAX_DATABASES>>();

const droppedDatabases = durable<FixedArray<boolean, typeof MAX_DATABASES>>();

/** A DROP DATABASE has got past the point of no return. If it failed, only another can follow. */
const invalidDatabases = durable<FixedArray<boolean, typeof MAX_DATABASES>>();

/** Stands for the locks and reads that a catalog lookup can wait for. */
const BufferContentLock = shared<LWLock>();

function DeclareDatabase(index: number, name: Name): void {
  pg_database[index] = name;
}

function LookUpDatabase(dbname: Name): Oid {
  for (let i = 0; i < MAX_DATABASES; i++) {
    if (pg_database[i] === dbname && !droppedDatabases[i])
      return i === 0 ? POSTGRES_DB_OID : FirstNormalObjectId + i - 1;
  }
  return InvalidOid;
}

function get_database_oid(dbname: Name, missing_ok: boolean): Oid {
  LWLockAcquire(BufferContentLock, LW_SHARED);
  const oid = LookUpDatabase(dbname);
  LWLockRelease(BufferContentLock);

  if (oid === InvalidOid && !missing_ok)
    ereport(ERROR, `database "${dbname}" does not exist`, { code: "3D000" });
  return oid;
}

function get_database_name(oid: Oid): Name {
  if (oid === InvalidOid) return "";
  return pg_database[DatabaseIndex(oid)];
}

/**
 * A row for each database of the scenario. The templates are left out.
 * @atomic
 * @helper
 * @view pg_database (oid oid, datname name)
 */
function ScanDatabases(): void {
  for (const dbname of pg_database) {
    const oid = LookUpDatabase(dbname);
    if (oid !== InvalidOid) emitRow({ oid: oid, datname: dbname });
  }
}

function DatabaseIndex(oid: Oid): number {
  return oid === POSTGRES_DB_OID ? 0 : oid - FirstNormalObjectId + 1;
}

/**
 * During a DROP DATABASE a real connection waits, and then finds the database gone.
 * @source postinit.c
 */
function CheckDatabaseIsValid(db_id: Oid): void {
  if (MAX_DATABASES === 1 || !invalidDatabases[DatabaseIndex(db_id)]) return;

  const dbname = get_database_name(db_id);
  if (DatabaseLockHolders[DatabaseIndex(db_id)] !== InvalidPid)
    ereport(FATAL, `database "${dbname}" does not exist`, { code: "3D000" });
  ereport(FATAL, `cannot connect to invalid database "${dbname}"`, {
    code: "55000",
    hint: "Use DROP DATABASE to drop invalid databases.",
  });
}

/** @xid */
function dropdb(dbname: Name, missing_ok: boolean): void {
  const record = local<XLogRecord>();

  PreventCommandIfReadOnly("DROP DATABASE");
  PreventInTransactionBlock("DROP DATABASE");

  let db_id = get_database_oid(dbname, missing_ok);
  if (db_id !== InvalidOid) {
    LockSharedObject(db_id);
    db_id = get_database_oid(dbname, missing_ok);
  }
  if (db_id === InvalidOid) {
    ereport(NOTICE, `database "${dbname}" does not exist, skipping`);
    return;
  }
  if (db_id === MyDatabaseId)
    ereport(ERROR, "cannot drop the currently open database", { code: "55006" });

  if (ReplicationSlotsCountDBSlots(db_id) > 0) {
    ereport(ERROR, `database "${dbname}" is used by an active logical replication slot`, {
      code: "55006",
    });
  }

  // The one step stands for the lock that keeps new connections out.
  atomic(() => {
    if (FindDatabaseUser(db_id) !== InvalidPid) {
      ereport(ERROR, `database "${dbname}" is being accessed by other users`, { code: "55006" });
    }
    invalidDatabases[DatabaseIndex(db_id)] = true;
  });

  // For the deletion of its row in pg_database.
  record.xact.xid = GetCurrentTransactionId();
  CurrentTransactionState.changedCatalogs = true;

  ReplicationSlotsDropDBSlots(db_id);

  RequestCheckpoint(CHECKPOINT_IMMEDIATE | CHECKPOINT_FORCE | CHECKPOINT_WAIT);
  WaitForProcSignalBarrier();

  record.kind = XLOG_DBASE_DROP;
  record.xact.dbId = db_id;
  atomic(() => {
    XLogInsert(record);
    droppedDatabases[DatabaseIndex(db_id)] = true;
  });
}

function FindDatabaseUser(db_id: Oid): Pid {
  for (const proc of allProcs) {
    if (proc.databaseId === db_id && proc.pid !== InvalidPid) return proc.pid;
  }
  return InvalidPid;
}

/**
 * @source procarray.c
 * @helper
 * @atomic
 */
function CancelDBBackend(pid: Pid): void {
  const proc = BackendPidGetProc(pid);
  if (proc !== null) proc.signals.DatabaseConflictPending = true;
  kill(pid, SIGTERM);
}

function dbase_redo(record: XLogRecord): void {
  const db_id = record.xact.dbId;

  LockSharedObject(db_id);
  droppedDatabases[DatabaseIndex(db_id)] = true;

  for (let pid = FindDatabaseUser(db_id); pid !== InvalidPid; pid = FindDatabaseUser(db_id)) {
    CancelDBBackend(pid);
    waitUntil(
      () => BackendPidGetProc(pid) === null,
      "",
      () => pid,
    );
  }
  ReplicationSlotsDropDBSlots(db_id);
  WaitForProcSignalBarrier();
  UnlockSharedObject();
}
