import { serverAtHand } from "../conformance/random/releases";
import { findDebugger } from "./host/installation";

export const pgBin = serverAtHand();

/** Why the tests that need a server cannot run here; empty if they can. */
export const whySkipped =
  process.platform !== "linux"
    ? "replay needs Linux"
    : pgBin === undefined
      ? "no server: run npm run test:real once, or set SLOTLAB_PG_BIN"
      : findDebugger() === null
        ? "no gdb"
        : "";

export function onServers(title) {
  if (whySkipped) console.warn(`Skipped "${title}": ${whySkipped}`);
  return whySkipped ? `${title} (skipped: ${whySkipped})` : title;
}
