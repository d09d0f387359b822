import type { DesktopBridge, Reply } from "../../../electron/channels";
import { enginesByName, type StartEngine } from "./engine-host";
import type { Host, Opened, Store, Unsubscribe } from "./host";
import { withWatching, type UnwatchedFiles } from "./watched-files";

declare global {
  interface Window {
    slotlabDesktop?: DesktopBridge;
  }
}

async function answer<T>(pending: Promise<Reply<T>>): Promise<T> {
  const reply = await pending;
  if ("error" in reply) throw new Error(reply.error);
  return reply.value;
}

/** The page talks to the utility process through a port of its own, past the main process. */
function engineStarter(bridge: DesktopBridge, name: string): StartEngine {
  return (receive, died) => {
    const id = crypto.randomUUID();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (event): void => receive(event.data);
    const unsubscribe = bridge.on("engineExited", (exited) => exited === id && died());
    // The main process ends the previous engine of this name.
    window.postMessage({ startEngine: { name, id } }, location.origin, [port2]);
    return {
      post: (message) => port1.postMessage(message),
      end(): void {
        unsubscribe();
        port1.close();
      },
    };
  };
}

function desktopFiles({ calls, on, openDropped }: DesktopBridge): UnwatchedFiles {
  return {
    open: () => answer(calls.open()),
    openFolder: () => answer(calls.openFolder()),
    openDropped: (data) => answer(openDropped([...data.files])),
    onOpened(listener: (opened: Opened) => void): Unsubscribe {
      const collect = (): void =>
        void answer(calls.takeOpened()).then((waiting) => waiting.forEach((one) => listener(one)));
      collect();
      return on("opened", collect);
    },
    read: (path) => answer(calls.read(path)),
    readRelative: (from, path) => answer(calls.readRelative(from, path)),
    readFolder: (path) => answer(calls.readFolder(path)),
    save: (path, text) => answer(calls.save(path, text)),
    saveAs: (name, text) => answer(calls.saveAs(name, text)),
    recent: () => answer(calls.recent()),
    stamp: (path) => answer(calls.stamp(path)),
    chooseDirectory: (title) => answer(calls.chooseDirectory(title)),
    chooseTree: () => answer(calls.chooseTree()),
    locateTree: async (path) => ({ path }),
  };
}

function desktopStore({ calls }: DesktopBridge, name: "drafts" | "settings"): Store {
  return {
    all: () => answer(calls.readStore(name)),
    set: (key, value) => answer(calls.writeStore(name, key, value)),
    delete: (key) => answer(calls.writeStore(name, key, null)),
  };
}

export function createDesktopHost(bridge: DesktopBridge): Host {
  const { calls, on } = bridge;
  let mayClose: (() => Promise<boolean>) | undefined;
  let asking = false;

  async function askToClose(): Promise<void> {
    if (asking) return;
    asking = true;
    try {
      if (!mayClose || (await mayClose())) await answer(calls.close());
    } finally {
      asking = false;
    }
  }
  on("closeRequested", () => void askToClose());

  return {
    kind: "desktop",
    platform: bridge.platform,
    openEngine: enginesByName((name) => engineStarter(bridge, name)),
    files: withWatching(desktopFiles(bridge)),
    drafts: desktopStore(bridge, "drafts"),
    claimDraft: async () => true,
    settings: desktopStore(bridge, "settings"),
    copyText: (text) => answer(calls.copyText(text)),
    openLink: (url) => answer(calls.openLink(url)),
    setTitle: (title) => void (document.title = title),
    setTheme: (theme) => void answer(calls.setTheme(theme)),
    // Copies, since a reactive proxy cannot cross the bridge.
    setMenu: (commands) => void answer(calls.setMenu(commands.map((command) => ({ ...command })))),
    onMenuCommand: (listener) => on("menuCommand", listener),
    setUnsaved: (unsaved) => void answer(calls.setUnsaved(unsaved)),
    onCloseRequest(listener: () => Promise<boolean>): Unsubscribe {
      mayClose = listener;
      return () => void (mayClose = undefined);
    },
  };
}
