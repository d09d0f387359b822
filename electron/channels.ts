import { z } from "zod";
import {
  MENUS,
  type FileRef,
  type Folder,
  type Host,
  type Opened,
  type TextFile,
} from "../renderer/base/host/host";

const path = z
  .string()
  .min(1)
  .max(4096)
  .refine((text) => !text.includes("\0"));
const label = z.string().max(500);
const store = z.enum(["drafts", "settings"]);
const menuCommand = z.object({
  id: label,
  label,
  menu: z.enum(MENUS),
  group: label.optional(),
  submenu: label.optional(),
  shortcut: label.optional(),
  enabled: z.boolean().optional(),
  checked: z.boolean().optional(),
});

interface Channel<Args extends unknown[], Result> {
  args: z.ZodType<Args>;
  /** Carries the type only. */
  result?: Result;
}

function returning<Result>(): <Args extends unknown[]>(
  args: z.ZodType<Args>,
) => Channel<Args, Result> {
  return (args) => ({ args });
}

/** Everything that the page may ask of the main process. */
export const CALLS = {
  open: returning<Opened>()(z.tuple([])),
  openFolder: returning<Folder | null>()(z.tuple([])),
  takeOpened: returning<Opened[]>()(z.tuple([])),
  read: returning<TextFile>()(z.tuple([path])),
  readRelative: returning<TextFile>()(z.tuple([path, path])),
  readFolder: returning<Folder>()(z.tuple([path])),
  save: returning<void>()(z.tuple([path, z.string()])),
  saveAs: returning<FileRef | null>()(z.tuple([path, z.string()])),
  recent: returning<FileRef[]>()(z.tuple([])),
  stamp: returning<string | null>()(z.tuple([path])),
  chooseDirectory: returning<string | null>()(z.tuple([label])),
  chooseTree: returning<FileRef | null>()(z.tuple([])),
  readStore: returning<Record<string, string>>()(z.tuple([store])),
  writeStore: returning<void>()(z.tuple([store, z.string().max(8192), z.string().nullable()])),
  copyText: returning<void>()(z.tuple([z.string()])),
  openLink: returning<void>()(z.tuple([z.string().max(4096)])),
  setTheme: returning<void>()(z.tuple([z.enum(["system", "light", "dark"])])),
  setMenu: returning<void>()(z.tuple([z.array(menuCommand).max(500)])),
  setUnsaved: returning<void>()(z.tuple([z.boolean()])),
  close: returning<void>()(z.tuple([])),
};

/** Only the preload script makes these calls: it vouches that the paths are of dropped files. */
export const PRELOAD_CALLS = {
  openDropped: returning<Opened>()(z.tuple([z.array(path).max(1000)])),
};

/** Sent with the port that the engine is to serve. */
export const START_ENGINE = z.object({ name: label, id: label });

/** What the main process tells the page. */
export interface Events {
  /** `takeOpened` has something new. */
  opened: null;
  menuCommand: string;
  closeRequested: null;
  /** The id that the engine was started with. */
  engineExited: string;
}

/** Electron would wrap a thrown error's message in words of its own. */
export type Reply<T> = { value: T } | { error: string };

export type Handlers<Calls = typeof CALLS & typeof PRELOAD_CALLS> = {
  [Name in keyof Calls]: Calls[Name] extends Channel<infer Args, infer Result>
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

export interface DesktopBridge {
  platform: Host["platform"];
  calls: {
    [Name in keyof typeof CALLS]: (
      ...args: Parameters<Handlers[Name]>
    ) => Promise<Reply<Awaited<ReturnType<Handlers[Name]>>>>;
  };
  openDropped: (files: File[]) => Promise<Reply<Opened>>;
  on: <Name extends keyof Events>(
    name: Name,
    listener: (value: Events[Name]) => void,
  ) => () => void;
}
