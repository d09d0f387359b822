/** @source guc.c */

/** One SET or RESET of this session. Later entries outrank earlier ones. */
interface SessionSetting {
  /** Empty once it has been undone. */
  name: Name;
  value: number;
  text: Name;
  reset: boolean;
  is_local: boolean;
  committed: boolean;
}

const SessionSettings = local<FixedArray<SessionSetting, typeof MAX_SESSION_SETTINGS>>();
let nSessionSettings = 0;

/**
 * SET, or with `reset` RESET.
 * @wal 0
 */
function set_config_option(
  name: Name,
  value: number,
  text: Name,
  reset: boolean,
  is_local: boolean,
): void {
  if (is_local && !IsTransactionBlock())
    ereport(WARNING, "SET LOCAL can only be used in transaction blocks", { code: "25P01" });

  const entry = SessionSettings[nSessionSettings];
  nSessionSettings++;
  entry.name = name;
  entry.value = value;
  entry.text = text;
  entry.reset = reset;
  entry.is_local = is_local;
  ApplySessionSettings();
}

/** @helper */
function ApplySessionSettings(): void {
  for (let i = 0; i < nSessionSettings; i++) {
    const entry = SessionSettings[i];
    if (entry.reset) LoadSetting(ActiveConfig, entry.name);
    else AssignSetting(entry.name, entry.value, entry.text);
  }
}

/** An abort undoes the transaction's SETs, and any end its SET LOCALs. A savepoint's begin at `first`. */
function AtEOXact_GUC(isCommit: boolean, first: number = 0): void {
  let undone = false;

  for (let i = first; i < nSessionSettings; i++) {
    const entry = SessionSettings[i];
    if (entry.committed) continue;
    if (!isCommit || entry.is_local) {
      LoadSetting(ActiveConfig, entry.name);
      clear(entry);
      undone = true;
    }
    entry.committed = true;
  }
  if (undone) ApplySessionSettings();
}

/**
 * SHOW and current_setting().
 * @source guc_funcs.c
 * @wal 0
 */
function ShowGUCOption(name: Name): void {
  EmitSetting(ActiveConfig, name);
}

/**
 * Whether the node is a standby.
 * @guc in_hot_standby string internal
 * @source xlog.c
 */
function show_in_hot_standby(): Name {
  return RecoveryInProgress() ? "on" : "off";
}

/**
 * The size of a WAL file.
 * @guc wal_segment_size string internal
 * @helper
 */
function show_wal_segment_size(): Name {
  return "1MB";
}

/**
 * The `wal_level` that is in force, which logical slots can raise.
 * @guc effective_wal_level string internal
 * @source xlog.c
 * @change effective-wal-level
 */
function show_effective_wal_level(): Name {
  if (wal_level === WAL_LEVEL_MINIMAL) return "minimal";
  if (RecoveryInProgress()) return IsLogicalDecodingEnabled() ? "logical" : "replica";
  return wal_level === WAL_LEVEL_LOGICAL || LogicalDecodingCtl.xlog_logical_info
    ? "logical"
    : "replica";
}
