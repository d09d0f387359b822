import { OPENABLE_EXTENSIONS } from "./file-kinds";

// The File System Access API, which only Chromium has and TypeScript does not declare.
declare global {
  interface Window {
    showOpenFilePicker?(options: { multiple: boolean }): Promise<FileSystemFileHandle[]>;
    showSaveFilePicker?(options: { suggestedName: string }): Promise<FileSystemFileHandle>;
    showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
  }
  interface FileSystemHandle {
    requestPermission(options: { mode: "read" }): Promise<PermissionState>;
  }
  interface FileSystemDirectoryHandle {
    values(): AsyncIterable<FileSystemDirectoryHandle | FileSystemFileHandle>;
  }
  interface DataTransferItem {
    getAsFileSystemHandle?(): Promise<FileSystemDirectoryHandle | FileSystemFileHandle | null>;
  }
}

/** A handle can be written and watched; a File is only a copy. */
export type Picked = FileSystemFileHandle | File;

export async function unlessCancelled<T>(picking: Promise<T>): Promise<T | null> {
  try {
    return await picking;
  } catch (error) {
    if ((error as Error).name === "AbortError") return null;
    throw error;
  }
}

function pickWithInput(
  options: Partial<Pick<HTMLInputElement, "multiple" | "accept" | "webkitdirectory">>,
): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file" }, options);
  return new Promise((resolve) => {
    input.onchange = input.oncancel = (): void => resolve([...(input.files ?? [])]);
    input.click();
  });
}

export async function pickFiles(): Promise<Picked[]> {
  if (window.showOpenFilePicker) {
    return (await unlessCancelled(window.showOpenFilePicker({ multiple: true }))) ?? [];
  }
  const accept = [...OPENABLE_EXTENSIONS, "txt"].map((extension) => `.${extension}`).join();
  return pickWithInput({ multiple: true, accept });
}

export async function pickFolder(): Promise<FileSystemDirectoryHandle | File[] | null> {
  if (window.showDirectoryPicker) return unlessCancelled(window.showDirectoryPicker());
  const files = await pickWithInput({ webkitdirectory: true });
  return files.length ? files : null;
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
