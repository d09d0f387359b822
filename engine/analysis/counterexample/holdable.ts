import type { Build } from "../../core/build";
import type { HoldPoint } from "../../core/program";
import { isModelHelper } from "../trace/model-helpers";

/** Whether a server can be held at this boundary, reached through `callers`, outermost first. */
export type CanHold = (point: HoldPoint, callers: string[]) => boolean;

/**
 * Functions that a reader of the C knows, that are called where the model calls them, and that run
 * outside spinlocks and critical sections. Optimised builds of 17 and 18 keep all of these.
 */
const KEPT = `
  CreateCheckPoint CreateRestartPoint CheckPointGuts CheckPointReplicationSlots CheckPointSnapBuild
  CheckPointBuffers KeepLogSeg InvalidateObsoleteReplicationSlots ReportSlotInvalidation
  RemoveOldXlogFiles ReplicationSlotCreate ReplicationSlotAcquire ReplicationSlotRelease
  ReplicationSlotReserveWal ReplicationSlotMarkDirty ReplicationSlotSave ReplicationSlotPersist
  SaveSlotToPath ReplicationSlotDropPtr ReplicationSlotsComputeRequiredLSN
  ReplicationSlotsComputeRequiredXmin ReplicationSlotsComputeLogicalRestartLSN
  XLogSetReplicationSlotMinimumLSN XLogGetLastRemovedSegno ProcArraySetReplicationSlotXmin
  GetOldestSafeDecodingTransactionId SearchNamedReplicationSlot CreateInitDecodingContext
  CreateDecodingContext DecodingContextFindStartpoint FreeDecodingContext
  LogicalConfirmReceivedLocation LogicalIncreaseXminForSlot LogicalIncreaseRestartDecodingForSlot
  LogicalSlotAdvanceAndCheckSnapState LogStandbySnapshot GetRunningTransactionData
  synchronize_slots update_local_synced_slot update_and_persist_local_synced_slot
  SnapBuildSnapshotExists ShutDownSlotSync`;

/** A server calls these from many more places than the model does, so a hold names their caller. */
const READERS = "GetRedoRecPtr GetXLogInsertRecPtr GetXLogReplayRecPtr GetFlushRecPtr";

/** As good to read, but an optimised build may have inlined them. */
const INLINED = `
  XLogGetReplicationSlotMinimumLSN InvalidatePossiblyObsoleteSlot DetermineSlotInvalidationCause
  CreateSlotOnDisk synchronize_one_slot reserve_wal_for_local_slot drop_local_obsolete_slots
  PhysicalConfirmReceivedLocation PhysicalReplicationSlotNewXmin ProcessStandbyHSFeedbackMessage
  pg_physical_replication_slot_advance copy_replication_slot`;

const [kept, readers, inlined] = [KEPT, READERS, INLINED].map(
  (names) => new Set(names.trim().split(/\s+/)),
);

export function isLandmark(name: string): boolean {
  return kept.has(name) || inlined.has(name);
}

function functionsOfPatches({ files, patchedLines }: Build): string[] {
  return files.flatMap(({ name, text }) => {
    const patched = patchedLines.filter(({ file }) => file === name);
    const lines = patched.length > 0 ? text.split("\n") : [];
    return patched.flatMap(({ line }) => /^function (\w+)/.exec(lines[line - 1])?.[1] ?? []);
  });
}

/** Where a script may hold, by preference: at the functions above and those of patches, then at any function that the C has too. */
export function tiersOf(build: Build): ((name: string) => boolean)[] {
  const landmarks = new Set([...kept, ...readers, ...inlined, ...functionsOfPatches(build)]);
  return [
    (name): boolean => landmarks.has(name),
    (name): boolean => landmarks.has(name) || !isModelHelper(name),
  ];
}

/** Whether a server may call it in places where the model does not. */
export function needsCaller(name: string): boolean {
  return !isLandmark(name);
}

export function mayBeInlined(name: string): boolean {
  return !kept.has(name) && !readers.has(name);
}
