import type { Assets, SourceFile } from "../core/assets";
import { makePatch } from "./make-patch";
import { resolveBuild } from "./resolve";

const SLOT = `/** @source slot.c */

interface Slot {
  restart_lsn: number;
  /** @change last-saved-restart-lsn */
  last_saved: number;
}

enum Cause {
  NONE,
  REMOVED,
}
const { NONE, REMOVED } = Cause;

const slot = shared<Slot>();
const ControlLock = shared<LWLock>();

/** Publishes the minimum. */
function Compute(): void {
  LWLockAcquire(ControlLock, LW_SHARED);
  let oldest = slot.restart_lsn;
  oldest += 0;
  if (change("last-saved-restart-lsn")) {
    oldest = Min(oldest, slot.last_saved);
  }
  oldest -= 0;
  LWLockRelease(ControlLock);
  Publish(oldest);
}
`;

const XLOG = `function Publish(lsn: number): void {
  Assert(lsn >= 0);
}

/** @invariant */
function Judge(): void {
  violation("wal-retained", "gone");
}
`;

/** A model small enough to read, with these library patches. */
export function toyAssets(patches: Record<string, string> = {}): Assets {
  return {
    model: [
      { name: "slot.ts", text: SLOT },
      { name: "xlog.ts", text: XLOG },
    ],
    adapters: [],
    scenarios: [],
    patches: Object.entries(patches).map(([name, text]) => ({ name: `${name}.slotpatch`, text })),
  };
}

/** The patch that makes these replacements in a build's source. */
export function patchOf(
  build: string,
  replacements: [string | RegExp, string][],
  assets: Assets = toyAssets(),
): string {
  const base = resolveBuild(build, assets);
  const edit = (text: string): string =>
    replacements.reduce((edited, [from, to]) => edited.replace(from, to), text);
  return makePatch(
    base,
    base.files.map(({ name, text }) => ({ name, text: edit(text) })),
  ).text;
}

export function sourceOf(build: string, assets: Assets, patchFiles: SourceFile[] = []): string {
  return resolveBuild(build, assets, { patchFiles })
    .files.map(({ text }) => text)
    .join("\n");
}
