import type { Host } from "./host";

/** After a reload, the page before may hold its locks a moment longer. A duplicated tab waits in vain. */
const HANDOVER_MS = 5000;

function lock(name: string): Promise<boolean> {
  const wasMine = sessionStorage.getItem(name) !== null;
  const options = wasMine ? { signal: AbortSignal.timeout(HANDOVER_MS) } : { ifAvailable: true };
  return new Promise((resolve) => {
    const hold = (granted: Lock | null): Promise<never> | undefined => {
      resolve(granted !== null);
      if (!granted) return;
      sessionStorage.setItem(name, "");
      return new Promise(() => {});
    };
    navigator.locks.request(name, options, hold).catch(() => {
      sessionStorage.removeItem(name);
      resolve(false);
    });
  });
}

/** A Web Lock for each draft, which the browser gives back when the page closes or crashes. */
export function draftClaims(): Host["claimDraft"] {
  const claims = new Map<string, Promise<boolean>>();
  return (key) => {
    if (!claims.has(key)) claims.set(key, lock(`slotlab-draft-${key}`));
    return claims.get(key)!;
  };
}
