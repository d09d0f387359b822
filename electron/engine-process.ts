import {
  bundledAssets,
  refuse,
  serveEngine,
  startOfFile,
  type Assets,
  type TreeBuilds,
} from "../engine/node";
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

/** The page names a tree by its path, so the user must have chosen that too. */
function guardedAssets(stateFolder: string): Assets {
  const assets = bundledAssets();
  return {
    ...assets,
    async treeAt(path: string): Promise<TreeBuilds> {
      const { DiskStore } = await import("./disk-store");
      const { Grants } = await import("./grants");
      if (!new Grants(new DiskStore(stateFolder)).has("trees", path))
        refuse(startOfFile(path), "slotlab may not read this folder until you choose it");
      return assets.treeAt!(path);
    },
  };
}

process.parentPort.once("message", ({ data: stateFolder, ports: [port] }) => {
  serveEngine(
    {
      post: (message) => port.postMessage(message),
      listen: (receive) => port.on("message", (event) => receive(event.data)),
    },
    guardedAssets(stateFolder),
    { replay: () => guardedReplay(stateFolder) },
  );
  port.start();
});
