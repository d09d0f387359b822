import { bundledAssets, serveEngine } from "../engine/node";
import type { replayHandler } from "../engine/service/replay-entry";

/** Replay runs the programs in a directory that the page names, so the user must have chosen it. */
async function guardedReplay(stateFolder: string): Promise<typeof replayHandler> {
  const { replayHandler } = await import("../engine/service/replay-entry");
  const { DiskStore } = await import("./disk-store");
  const { Grants } = await import("./grants");
  return {
    params: replayHandler.params,
    handle(params, context): ReturnType<typeof replayHandler.handle> {
      if (!new Grants(new DiskStore(stateFolder)).has("programs", params.pgBin)) {
        throw new Error(`slotlab may not run the programs in ${params.pgBin} until you choose it`);
      }
      return replayHandler.handle(params, context);
    },
  };
}

process.parentPort.once("message", ({ data: stateFolder, ports: [port] }) => {
  serveEngine(
    {
      post: (message) => port.postMessage(message),
      listen: (receive) => port.on("message", (event) => receive(event.data)),
    },
    bundledAssets(),
    { replay: () => guardedReplay(stateFolder) },
  );
  port.start();
});
