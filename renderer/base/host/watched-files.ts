import type { FileChange, Files, Opened, TextFile } from "./host";
import { createSignal } from "./signal";

export interface UnwatchedFiles extends Omit<Files, "watch" | "onChanged"> {
  /** Changes whenever the file may have; null if it is gone. It rejects when it cannot tell. */
  stamp(path: string): Promise<string | null>;
}

interface Known {
  text: string | null;
  stamp?: string | null;
}

const POLL_MS = 1000;

/**
 * Reports changes by polling, which is all that a browser offers and which, unlike the system's
 * notifications, also works on network drives and for editors that replace the file.
 */
export function withWatching(files: UnwatchedFiles): Files {
  const changes = createSignal<FileChange>();
  const known = new Map<string, Known>();
  let watched: string[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  /** A poll in the middle of a save would take the lab's own write for another program's. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = queue.then(work);
    queue = result.catch(() => undefined);
    return result;
  }

  /** Reading a watched file again must not hide its change from the tab that shows it. */
  function remember(file: TextFile): TextFile {
    if (!watched.includes(file.path)) known.set(file.path, { text: file.text });
    return file;
  }

  function rememberAll(opened: Opened): Opened {
    opened.files.forEach(remember);
    return opened;
  }

  /** Whether the file now has another text. */
  async function check(path: string): Promise<boolean> {
    const before = known.get(path);
    try {
      const stamp = await files.stamp(path);
      if (stamp === before?.stamp) return false;
      const text = stamp === null ? null : (await files.read(path)).text;
      known.set(path, { text, stamp });
      if (!before || text === before.text) return false;
      changes.emit({ path, text });
      return text !== null;
    } catch {
      // Unreadable for the moment; the next poll tries again.
      return false;
    }
  }

  async function poll(): Promise<void> {
    for (const path of watched) await inTurn(() => check(path));
    timer = watched.length ? setTimeout(() => void poll(), POLL_MS) : undefined;
  }

  async function save(path: string, text: string): Promise<void> {
    if (watched.includes(path) && (await check(path))) {
      throw new Error(`Not saved: ${path} has changed on disk. Save again to overwrite it.`);
    }
    await files.save(path, text);
    known.set(path, { text });
  }

  return {
    ...files,
    open: () => files.open().then(rememberAll),
    openDropped: (data) => files.openDropped(data).then(rememberAll),
    onOpened: (listener) => files.onOpened((opened) => listener(rememberAll(opened))),
    read: (path) => files.read(path).then(remember),
    readRelative: (from, path) => files.readRelative(from, path).then(remember),
    save: (path, text) => inTurn(() => save(path, text)),
    saveAs: (name, text) =>
      inTurn(async () => {
        const file = await files.saveAs(name, text);
        if (file) known.set(file.path, { text });
        // An export, or another tab, may have taken the place of a file that is open.
        if (file && watched.includes(file.path)) changes.emit({ path: file.path, text });
        return file;
      }),
    watch(paths: string[]): void {
      watched = [...paths];
      timer ??= setTimeout(() => void poll());
    },
    onChanged: changes.on,
  };
}
