import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import {
  extensionOf,
  isListed,
  openEach,
  PATCH_EXTENSION,
  TREE_LANDMARK,
} from "../renderer/base/host/file-kinds";
import type { FileRef, Folder, Opened, TextFile } from "../renderer/base/host/host";
import { attempt, fileRef, listFolder, readText, stampOf, writeText } from "./disk";
import { partsBelow, type Grants } from "./grants";
import { isCPatchName } from "../engine/client";

export interface FileDialogs {
  chooseFiles(near?: string): Promise<string[]>;
  chooseFolder(title: string): Promise<string | undefined>;
  chooseSavePath(suggested: string): Promise<string | undefined>;
  allowPatch(scenario: string, patch: string): Promise<boolean>;
}

/** The page's view of the disk: only what the user chose. */
export class UserFiles {
  /** The editor asks for a patch again on each change, and the user must be asked only once. */
  private readonly answers = new Map<string, Promise<boolean>>();

  constructor(
    private readonly grants: Grants,
    private readonly dialogs: FileDialogs,
    private readonly onRecent: (path: string) => void,
  ) {}

  /** For paths that come from the user, never from the page. */
  openChosen(paths: string[]): Promise<Opened> {
    return openEach(paths, async (path) => {
      if ((await attempt(`open ${path}`, () => stat(path))).isDirectory()) {
        if (await stat(join(path, ...TREE_LANDMARK)).catch(() => null))
          return { tree: await this.grantTree(path) };
        await this.grants.grant("folders", path);
        return listFolder(path);
      }
      const file = await readText(path);
      await this.grants.grant("files", path);
      await this.noteRecent(path);
      return file;
    });
  }

  async open(): Promise<Opened> {
    return this.openChosen(await this.dialogs.chooseFiles(this.lastFolder()));
  }

  async openFolder(): Promise<Folder | null> {
    const path = await this.dialogs.chooseFolder("Open Folder");
    if (!path) return null;
    await this.grants.grant("folders", path);
    return listFolder(path);
  }

  async chooseDirectory(title: string): Promise<string | null> {
    const path = await this.dialogs.chooseFolder(title);
    if (path) await this.grants.grant("programs", path);
    return path ?? null;
  }

  async chooseTree(): Promise<FileRef | null> {
    const path = await this.dialogs.chooseFolder("Choose PostgreSQL's source folder");
    return path ? this.grantTree(path) : null;
  }

  /** For a path that comes from the user, never from the page. */
  async grantTree(path: string): Promise<FileRef> {
    await this.grants.grant("trees", path);
    return fileRef(path);
  }

  async read(path: string): Promise<TextFile> {
    return readText(await this.allowed(path));
  }

  /** A patch in or below the scenario's folder is read; one elsewhere needs the user's consent. */
  async readRelative(from: string, named: string): Promise<TextFile> {
    const folder = dirname(await this.allowed(from));
    // Even looking at a Windows share would send it the user's credentials.
    if (/^[\\/]{2}/.test(named)) throw new Error(`${named} is a network path: open it yourself`);
    const path = resolve(folder, named);
    if (await this.grants.allowsFile(path)) return readText(path);
    if (!isPatch(path)) {
      throw new Error(
        `${named} is not a patch: its name ends in neither .${PATCH_EXTENSION} nor .patch`,
      );
    }
    await attempt(`open ${path}`, () => stat(path));
    const parts = await partsBelow(folder, path);
    const near = parts !== null && isPatch(parts.at(-1)!);
    if (!near && !(await this.consents(from, path))) throw notChosen(path);
    await this.grants.grant("files", path);
    return readText(path);
  }

  async readFolder(path: string): Promise<Folder> {
    if (!this.grants.has("folders", path)) throw notChosen(path);
    return listFolder(path);
  }

  async save(path: string, text: string): Promise<void> {
    await writeText(await this.allowed(path), text);
  }

  async saveAs(suggestedName: string, text: string): Promise<FileRef | null> {
    const suggested = join(this.lastFolder() ?? "", basename(suggestedName));
    const path = await this.dialogs.chooseSavePath(suggested);
    if (!path) return null;
    await writeText(path, text);
    await this.grants.grant("files", path);
    if (isListed(path)) await this.noteRecent(path);
    return fileRef(path);
  }

  async stamp(path: string): Promise<string | null> {
    return stampOf(await this.allowed(path));
  }

  private async allowed(path: string): Promise<string> {
    if (!(await this.grants.allowsFile(path))) throw notChosen(path);
    return path;
  }

  private consents(scenario: string, patch: string): Promise<boolean> {
    const answer = this.answers.get(patch) ?? this.dialogs.allowPatch(scenario, patch);
    this.answers.set(patch, answer);
    return answer;
  }

  private lastFolder(): string | undefined {
    const [latest] = this.grants.recent();
    return latest && dirname(latest);
  }

  private async noteRecent(path: string): Promise<void> {
    await this.grants.noteRecent(path);
    this.onRecent(path);
  }
}

function isPatch(path: string): boolean {
  return extensionOf(path) === PATCH_EXTENSION || isCPatchName(path);
}

function notChosen(path: string): Error {
  return new Error(`slotlab may not use ${path} until you choose it with Open or Save As`);
}
