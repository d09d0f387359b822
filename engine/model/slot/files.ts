/** @source slot.c */

/** Who left pg_replslot/NAME/state.tmp there. */
enum StateTmpFile {
  TMP_ABSENT,
  TMP_BEING_WRITTEN,
  TMP_LEFT_BY_FAILED_SAVE,
  TMP_PUT_BY_SCENARIO,
}
const { TMP_ABSENT, TMP_BEING_WRITTEN, TMP_LEFT_BY_FAILED_SAVE, TMP_PUT_BY_SCENARIO } =
  StateTmpFile;

/** @label state.name */
interface SlotDirectory {
  /** False while the directory is missing, or still called NAME.tmp. */
  exists: boolean;
  state: ReplicationSlotPersistentData;
  state_tmp: StateTmpFile;
}

const pg_replslot = durable<FixedArray<SlotDirectory, typeof MAX_SLOT_NAMES>>();

/**
 * Where the directory of this name is, or would be.
 * @helper
 */
function SlotDirectoryOf(name: Name): SlotDirectory {
  return pg_replslot[SlotNameIndex(name)];
}

/** A crash here is an immediate stop, which loses no written file, so an fsync is only a cost. */
function fsync_fname(): void {
  countCost("fsyncs");
}

/**
 * Of a file that is open.
 * @helper
 */
function SyncOpenFile(): void {
  countCost("fsyncs");
}

/** @landmark inlined */
function CreateSlotOnDisk(slot: ReplicationSlot): void {
  const dir = SlotDirectoryOf(slot.data.name);

  clear(dir);
  fsync_fname();

  slot.dirty = true;
  SaveSlotToPath(slot, dir, ERROR);

  dir.exists = true;
  fsync_fname();
  fsync_fname();
}

function StartupReplicationSlots(): void {
  for (const dir of pg_replslot) {
    if (dir.exists) RestoreSlotFromDisk(dir);
    else clear(dir);
  }

  if (max_replication_slots === 0) return;

  ReplicationSlotsComputeRequiredXmin(false);
  ReplicationSlotsComputeRequiredLSN();
}

/** Nothing here checks that the slot's WAL still exists. */
function RestoreSlotFromDisk(dir: SlotDirectory): void {
  dir.state_tmp = TMP_ABSENT;

  if (dir.state.persistency !== RS_PERSISTENT) {
    clear(dir);
    return;
  }

  CheckRestoredSlotSettings(dir.state);

  for (let i = 0; i < Min(MAX_SLOTS, max_replication_slots); i++) {
    const slot = replication_slots[i];
    if (slot.in_use) continue;

    atomic(() => {
      copy(slot.data, dir.state);
      ResetSlotMemory(slot);
      slot.in_use = true;
      ReplicationSlotSetInactiveSince(slot, GetCurrentTimestamp(), false);
    });
    return;
  }

  ereport(FATAL, "too many replication slots active before shutdown", {
    hint: `Increase "max_replication_slots" and try again.`,
  });
}

/**
 * The part of RestoreSlotFromDisk that refuses to start with settings that the slot cannot live under.
 * @helper
 */
function CheckRestoredSlotSettings(data: ReplicationSlotPersistentData): void {
  if (data.database === InvalidOid) {
    if (wal_level >= WAL_LEVEL_REPLICA) return;
    ereport(FATAL, `physical replication slot "${data.name}" exists, but "wal_level" < "replica"`, {
      code: "55000",
      hint: `Change "wal_level" to be "replica" or higher.`,
    });
  }

  if (change("effective-wal-level")) {
    if (wal_level < WAL_LEVEL_REPLICA) {
      ereport(
        FATAL,
        `logical replication slot "${data.name}" exists, but "wal_level" < "replica"`,
        {
          code: "55000",
          hint: `Change "wal_level" to be "replica" or higher.`,
        },
      );
    }
  } else {
    if (wal_level < WAL_LEVEL_LOGICAL) {
      ereport(
        FATAL,
        `logical replication slot "${data.name}" exists, but "wal_level" < "logical"`,
        {
          code: "55000",
          hint: `Change "wal_level" to be "logical" or higher.`,
        },
      );
    }
  }

  if (change("logical-slots-need-hot-standby")) {
    if (StandbyMode && !EnableHotStandby) {
      ereport(
        FATAL,
        `logical replication slot "${data.name}" exists on the standby, but "hot_standby" = "off"`,
        {
          code: "55000",
          hint: `Change "hot_standby" to be "on".`,
        },
      );
    }
  }
}
