/**
 * The model's stand-ins for what has no variable in C, each with what a reader of the C would call it.
 * A `telling` one is an outcome in itself. The others only record how something came about.
 */
const STAND_INS: [pattern: RegExp, words: string, telling?: "telling"][] = [
  [/^WalFiles\.oldestSegNo$/, "the oldest segment in pg_wal", "telling"],
  [/^WalFiles\.end$/, "the end of WAL"],
  [/^WalFiles\./, "the number of WAL records"],
  [/^(?:ActiveConfig|ConfigFile)\.(\w+).*/, "the setting $1"],
  [/^pg_replslot\["?([^\]"]*)"?\]\.exists$/, "the existence of pg_replslot/$1", "telling"],
  [/^pg_replslot\["?([^\]"]*)"?\]\.state_tmp$/, "the existence of pg_replslot/$1/state.tmp"],
  [/^pg_logical_snapshots\[.*\.lsn$/, "the position of a serialized snapshot", "telling"],
  [/^pg_logical_snapshots\[.*/, "a serialized snapshot"],
  [/^SnapshotDirectory\..*/, "the position of the oldest serialized snapshot"],
  [/^(?:.*\.)?(\w+)\.(?:queued\[.*|sleepers)$/, "the wait list of $1"],
  [/^allProcs\[\d+\]\.(?:signals\.)?(.*)/, "a process's $1"],
  [/^connections\[\d+\]\.(?:feedback\.)?(.*)/, "the connection's $1"],
  [/^clients\[.*/, "the client's position"],
  [/^(?:silentSince|incarnations|SlotSyncRemoteBackend)\b.*/, "the state of the connection"],
  [/^Postmaster\..*/, "the postmaster's state"],
  [/^DataDirectory\.(\w+)_signal$/, "the existence of $1.signal"],
  [/^(?:RelationLocks|DatabaseLockHolders)\b.*/, "the lock table"],
  [/^ActiveInjectionPoints\b.*/, "an injection point"],
  [/^KnownAssignedXids\[.*/, "KnownAssignedXids"],
  [/^CatalogRowsVacuumed\b.*/, "the removal of dead catalog rows", "telling"],
  [/^droppedDatabases\b.*/, "the removal of the database", "telling"],
  [/^Clock\..*/, "the time"],
];

/** Another node's variable has that node before a colon. */
function find(variable: string): { name: string; entry?: (typeof STAND_INS)[number] } {
  const name = variable.replace(/^[\w-]+:/, "");
  return { name, entry: STAND_INS.find(([pattern]) => pattern.test(name)) };
}

export function standInWords(variable: string): string | null {
  const { name, entry } = find(variable);
  return entry ? entry[0].exec(name)![0].replace(entry[0], entry[1]) : null;
}

/** Whether a change of this variable means something to a reader who has only the C. */
export function isTelling(variable: string): boolean {
  const { entry } = find(variable);
  return !entry || entry[2] === "telling";
}
