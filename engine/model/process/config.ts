/** @source guc.c */

/** postgresql.conf and postgresql.auto.conf together. */
const ConfigFile = durable<Settings>();

/** What the postmaster read at its start or last reload. Its children take their settings from here. */
const ActiveConfig = shared<Settings>();

/** @atomic */
function ProcessConfigFile(): void {
  LoadSettings(ActiveConfig);
  ApplySessionSettings();
  ss_oldest_flush_lsn = InvalidXLogRecPtr;
}

/** @atomic */
function ProcessPendingReload(): void {
  if (!MyProc!.signals.ConfigReloadPending) return;

  MyProc!.signals.ConfigReloadPending = false;
  ProcessConfigFile();
}

/**
 * The postmaster's SIGHUP handler, run by whoever sends the signal.
 * @atomic
 * @source postmaster.c
 */
function process_pm_reload_request(): void {
  const running = local<Settings>();

  if (Postmaster.state === PM_DOWN) return;

  copy(running, ActiveConfig);
  copy(ActiveConfig, ConfigFile);

  ereport(LOG, "received SIGHUP, reloading configuration files");
  KeepRefusedSettings(ActiveConfig, running);

  SignalChildren(SIGHUP, B_INVALID);
}

/**
 * Makes every process read the settings again.
 * @source signalfuncs.c
 * @sql pg_reload_conf() -> boolean
 */
function pg_reload_conf(): boolean {
  process_pm_reload_request();
  return true;
}

/**
 * @atomic
 * @wal 0
 */
function AlterSystemSetConfigFile(name: Name, value: number, text: Name): void {
  StoreSetting(ConfigFile, name, value, text);
}

/**
 * `shown` is the value as the message has it.
 * @helper
 * @wal 0
 */
function call_check_hook(name: Name, value: number, text: Name, shown: Name): void {
  if (!SettingIsAcceptable(name, value, text))
    ereport(ERROR, `invalid value for parameter "${name}": ${shown}`, { code: "22023" });
}

function SetStandbySlotName(
  list: SyncStandbySlotsConfigData,
  index: number,
  slot_name: Name,
): void {
  if (index === 0) clear(list);
  if (slot_name === "") return;

  list.slot_names[index] = slot_name;
  list.nslotnames = index + 1;
}
