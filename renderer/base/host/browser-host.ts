import { createStore, del, entries, promisifyRequest } from "idb-keyval";
import { browserFiles } from "./browser-files";
import { enginesByName, type RunningEngine } from "./engine-host";
import EngineWorker from "./engine-worker?worker";
import type { Host, Store } from "./host";
import { withWatching } from "./watched-files";
import { draftClaims } from "./browser-claims";

function startWorker(receive: (message: unknown) => void, died: () => void): RunningEngine {
  const worker = new EngineWorker({ name: "engine" });
  worker.onmessage = (event): void => receive(event.data);
  worker.onerror = died;
  return { post: (message) => worker.postMessage(message), end: () => worker.terminate() };
}

function browserStore(name: string): Store {
  const store = createStore(`slotlab-${name}`, name);
  return {
    all: async () => Object.fromEntries(await entries<string, string>(store)),
    set: (key, value) =>
      store("readwrite", (objects) => {
        objects.put(value, key);
        // Left to itself, it would commit in a later task, which a page that is closing never runs.
        objects.transaction.commit();
        return promisifyRequest(objects.transaction);
      }),
    delete: (key) => del(key, store),
  };
}

function platform(): Host["platform"] {
  if (navigator.userAgent.includes("Mac")) return "mac";
  return navigator.userAgent.includes("Windows") ? "windows" : "linux";
}

async function openLink(url: string): Promise<void> {
  if (!url.startsWith("https://")) throw new Error(`Only https links are opened, not ${url}`);
  window.open(url, "_blank", "noopener,noreferrer");
}

function warnOfUnsaved(event: BeforeUnloadEvent): void {
  event.preventDefault();
  // Chromium before 119 asks only if this is set.
  event.returnValue = true;
}

function unsupported(): void {}

export function createBrowserHost(): Host {
  return {
    kind: "browser",
    platform: platform(),
    openEngine: enginesByName(() => startWorker),
    files: withWatching(browserFiles()),
    drafts: browserStore("drafts"),
    claimDraft: draftClaims(),
    settings: browserStore("settings"),
    copyText: (text) => navigator.clipboard.writeText(text),
    openLink,
    setTitle: (title) => void (document.title = title),
    setTheme: unsupported,
    setMenu: unsupported,
    onMenuCommand: () => unsupported,
    setUnsaved: (unsaved) => void (window.onbeforeunload = unsaved ? warnOfUnsaved : null),
    onCloseRequest: () => unsupported,
  };
}
