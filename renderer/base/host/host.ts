import type { TreeLocation } from "../../../engine/client";

/**
 * Whatever differs between the desktop app and a browser. ./index picks one.
 *
 * A method that fails rejects with an Error whose message can be shown to the user as it is.
 * Dialogs resolve to null, or to an empty list, when they are cancelled.
 */
export interface Host {
  readonly kind: "desktop" | "browser";
  readonly platform: "linux" | "mac" | "windows";
  /** One process or worker per name, started by its first message. */
  openEngine(name: string): EngineHost;
  readonly files: Files;
  /** Unsaved text. Write on every edit: what was written survives any crash. */
  readonly drafts: Store;
  /**
   * A browser's windows share their drafts, and each draft belongs to one of them until that closes.
   * False if another window has it; then it must be neither written nor deleted.
   */
  claimDraft(key: string): Promise<boolean>;
  /** Theme, pane sizes, open tabs and the like. */
  readonly settings: Store;
  copyText(text: string): Promise<void>;
  /** Opens an https link in the user's browser. The desktop asks first for an unfamiliar site. */
  openLink(url: string): Promise<void>;
  setTitle(title: string): void;
  /** Colours native menus and dialogs. */
  setTheme(theme: Theme): void;
  /**
   * Declares the commands of the native menu bar; call it again when one is enabled or disabled.
   * The desktop adds Open Recent, Quit, the clipboard, zoom and full screen. A browser has no menu
   * bar. In both, the page handles the shortcuts itself, with `preventDefault()`.
   */
  setMenu(commands: MenuCommand[]): void;
  onMenuCommand(listener: (id: string) => void): Unsubscribe;
  /** Says whether closing should ask first. */
  setUnsaved(unsaved: boolean): void;
  /**
   * Asked when the desktop window is about to close with unsaved text; true lets it close.
   * A browser shows its own prompt instead.
   */
  onCloseRequest(mayClose: () => Promise<boolean>): Unsubscribe;
}

export type Unsubscribe = () => void;
export type Theme = "system" | "light" | "dark";

/** Carries the messages of the engine's protocol to one engine, in a process or a worker. */
export interface EngineHost {
  /** Messages wait until the engine is up. */
  post(message: unknown): void;
  onMessage(listener: (message: unknown) => void): Unsubscribe;
  /** Ends the engine at once, whatever it is doing. This is Stop. */
  restart(): void;
  /** No request posted so far will be answered. Later ones go to a new engine. */
  onExit(listener: (reason: EngineExit) => void): Unsubscribe;
}

export type EngineExit = "stopped" | "crashed";

export interface FileRef {
  /** Identifies the file. Absolute on the desktop; in a browser, only a name for it. */
  path: string;
  name: string;
}

export interface TextFile extends FileRef {
  /** Decoded from UTF-8 or UTF-16, without a byte order mark. */
  text: string;
}

export interface Folder extends FileRef {
  /** Scenarios and patches at any depth, each `name` relative to the folder, with slashes. */
  files: FileRef[];
}

/** What arrived from outside the page. `errors` say why other items could not be opened. */
export interface Opened {
  files: TextFile[];
  folder: Folder | null;
  errors: string[];
  /** A library scenario that `slotlab open` named. */
  library?: string;
  /** A folder that holds PostgreSQL's source. */
  tree?: FileRef;
}

export interface FileChange {
  path: string;
  /** Null when the file is gone. */
  text: string | null;
}

/** Reaches only what the user chose, in this session or an earlier one. */
export interface Files {
  open(): Promise<Opened>;
  openFolder(): Promise<Folder | null>;
  /** Call it from the `drop` event itself, before any `await`. */
  openDropped(data: DataTransfer): Promise<Opened>;
  /** Files named at launch, by the system or in Open Recent. They wait for the first listener. */
  onOpened(listener: (opened: Opened) => void): Unsubscribe;
  /** A recent file, a file of an open folder, or a tab of the last session. */
  read(path: string): Promise<TextFile>;
  /** A patch that the file at `from` names by a relative or absolute path. */
  readRelative(from: string, path: string): Promise<TextFile>;
  /** Lists a folder again, or that of the last session. */
  readFolder(path: string): Promise<Folder>;
  /**
   * Atomic. It fails once if the file has changed on disk and `onChanged` has not yet said so.
   * A browser that may not write to the file downloads it.
   */
  save(path: string, text: string): Promise<void>;
  /** Also for exports. The suggested name's extension sets the dialog's filter. */
  saveAs(suggestedName: string, text: string): Promise<FileRef | null>;
  recent(): Promise<FileRef[]>;
  /** Replaces the set of files that `onChanged` reports. */
  watch(paths: string[]): void;
  /** Another program changed or removed a watched file. Save is not reported, but Save As is. */
  onChanged(listener: (change: FileChange) => void): Unsubscribe;
  /** Chooses a directory without listing it, such as PostgreSQL's `bin`. Null in a browser. */
  chooseDirectory(title: string): Promise<string | null>;
  /** Chooses PostgreSQL's source, which the engines read themselves. */
  chooseTree(): Promise<FileRef | null>;
  /** Where the engines find it. In a new session a browser needs a click first, and gives null. */
  locateTree(path: string): Promise<TreeLocation | null>;
}

/** Text by key, kept between sessions. Callers version and validate what they store. */
export interface Store {
  all(): Promise<Record<string, string>>;
  set(key: string, value: string): Promise<void>;
  delete(key: string): Promise<void>;
}

export const MENUS = ["File", "Edit", "View", "Run", "Help"] as const;

export interface MenuCommand {
  id: string;
  label: string;
  menu: (typeof MENUS)[number];
  /** A separator stands between neighbours of different groups. */
  group?: string;
  submenu?: string;
  /** As Electron spells it: `CmdOrCtrl+Shift+S`, `F5`. */
  shortcut?: string;
  enabled?: boolean;
  checked?: boolean;
}
