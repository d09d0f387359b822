// Which release of the model supplies a tree's environment.
import { BRANCHES } from "../../builds/branches";
import { changesOf } from "../../builds/releases";
import { refuse, startOfFile } from "../../core/diagnostics";
import { TABLES, TRANSLATED } from "../layers";

export interface TreeVersion {
  /** As the tree states it: `18.6`, `20devel`. */
  version: string;
  /** As PG_VERSION_NUM. */
  number: number;
  base: string;
  changes: Set<string>;
}

const OLDEST_MAJOR = 15;

/**
 * The changes in which the environment and the translated code must agree, each with a word that
 * the translated files have once they have it. A version alone says too little between releases.
 */
const SHOWN_BY: Record<string, RegExp> = {
  "effective-wal-level": /\bLogicalDecodingCtl\b/,
  "sync-stop-interrupt": /\bPROCSIG_SLOTSYNC_MESSAGE\b/,
  "sync-stop-flag": /\bkill\(\w+, SIGUSR1\)|\bPROCSIG_SLOTSYNC_MESSAGE\b/,
  "slotsync-skip-reason": /\bslotsync_skip_reason\b/,
  "last-saved-restart-lsn": /\blast_saved_restart_lsn\b/,
  "idle-slot-timeout": /\bRS_INVAL_IDLE_TIMEOUT\b/,
  "padded-lsn": /%X\/%08X/,
  "checkpoint-fast": /\bCHECKPOINT_FAST\b/,
  "output-plugin-libraries": /\boutput_plugin_libraries\b/,
};

/** A branch's development has the fixes of the branch before it, up to an unknown day. */
function baseOf(major: number, minor: number | null): string {
  const branch = BRANCHES.findLast((each) => each.major <= major) ?? BRANCHES[0];
  const known = branch.major === major ? (minor ?? 0) : 0;
  return branch.bases[Math.min(known, branch.bases.length - 1)];
}

export function versionOf(tree: ReadonlyMap<string, string>): TreeVersion {
  const [file] = TABLES.version;
  const [, version, major, minor] =
    /^AC_INIT\(\[PostgreSQL\], \[((\d{1,3})(?:\.(\d{1,3}))?[\w.-]{0,30})\]/m.exec(
      tree.get(file) ?? "",
    ) ?? refuse(startOfFile(file), `the tree's ${file} does not state a version of PostgreSQL`);
  if (Number(major) < OLDEST_MAJOR)
    refuse(
      startOfFile(file),
      `this is PostgreSQL ${version}, and the lab reads ${OLDEST_MAJOR} and later`,
    );
  const base = baseOf(Number(major), minor === undefined ? null : Number(minor));
  const changes = new Set(changesOf(base));
  const texts = [...TRANSLATED.keys()].map((name) => tree.get(name) ?? "");
  for (const [change, word] of Object.entries(SHOWN_BY)) {
    if (texts.some((text) => word.test(text))) changes.add(change);
    else changes.delete(change);
  }
  return { version, number: Number(major) * 10000 + Number(minor ?? 0), base, changes };
}
