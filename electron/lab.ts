import { app, clipboard, Menu, nativeTheme, type BrowserWindow } from "electron";
import { join } from "node:path";
import type { MenuCommand, Opened } from "../renderer/base/host/host";
import type { Handlers } from "./channels";
import { fileDialogs } from "./dialogs";
import { fileRef } from "./disk";
import { DiskStore } from "./disk-store";
import { Engines } from "./engines";
import { Grants } from "./grants";
import { answerPage, tellPage } from "./ipc";
import type { LaunchRequest } from "./launch";
import { openLink } from "./links";
import { menuTemplate } from "./menu";
import { UserFiles } from "./user-files";
import { createWindow, loadPage } from "./window";
import { nothingOpened } from "../renderer/base/host/file-kinds";

function storeNamed(name: string): DiskStore {
  return new DiskStore(join(app.getPath("userData"), name));
}

/** The one window, and all that the main process keeps for it. */
export class Lab {
  private readonly stores = {
    drafts: storeNamed("drafts"),
    settings: storeNamed("settings"),
    /** Out of the page's reach, since it holds the grants. */
    state: storeNamed("state"),
  };
  private readonly grants = new Grants(this.stores.state);
  private readonly window: BrowserWindow = createWindow(this.stores.state);
  private readonly page = this.window.webContents;
  private readonly files = new UserFiles(this.grants, fileDialogs(this.window), (path) => {
    app.addRecentDocument(path);
    this.showMenu();
  });
  private readonly engines = new Engines(
    join(__dirname, "../engine-process.cjs"),
    this.stores.state.folder,
    (id) => tellPage(this.page, "engineExited", id),
  );
  private readonly opened: Promise<Opened>[] = [];
  private commands: MenuCommand[] = [];
  private unsaved = false;

  constructor() {
    answerPage(this.page, this.handlers(), (...request) => this.engines.start(...request));
    this.page.on("render-process-gone", () => this.forgetPage());
    this.page.on("did-navigate", () => this.forgetPage());
    this.window.on("close", (event) => {
      if (!this.unsaved) return;
      event.preventDefault();
      tellPage(this.page, "closeRequested", null);
    });
    this.showMenu();
    loadPage(this.window);
  }

  open({ paths, library, tree }: LaunchRequest): void {
    if (this.window.isDestroyed()) return;
    if (this.window.isMinimized()) this.window.restore();
    this.window.focus();
    if (tree)
      this.opened.push(
        this.files.grantTree(tree).then((granted) => ({ ...nothingOpened(), tree: granted })),
      );
    if (paths.length > 0 || library)
      this.opened.push(this.files.openChosen(paths).then((opened) => ({ ...opened, library })));
    tellPage(this.page, "opened", null);
  }

  async shutDown(): Promise<void> {
    this.engines.endAll();
    await Promise.all(Object.values(this.stores).map((store) => store.settled()));
  }

  private forgetPage(): void {
    this.unsaved = false;
    this.engines.endAll();
  }

  private showMenu(): void {
    const template = menuTemplate({
      commands: this.commands,
      recent: this.grants.recent(),
      mac: process.platform === "darwin",
      run: (id) => tellPage(this.page, "menuCommand", id),
      openRecent: (path) => this.open({ paths: [path] }),
      clearRecent: () => {
        app.clearRecentDocuments();
        void this.grants.clearRecent().then(() => this.showMenu());
      },
    });
    Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  }

  private handlers(): Handlers {
    const { files, stores, window } = this;
    return {
      open: () => files.open(),
      openFolder: () => files.openFolder(),
      openDropped: (paths) => files.openChosen(paths),
      takeOpened: () => Promise.all(this.opened.splice(0)),
      read: (path) => files.read(path),
      readRelative: (from, path) => files.readRelative(from, path),
      readFolder: (path) => files.readFolder(path),
      save: (path, text) => files.save(path, text),
      saveAs: (name, text) => files.saveAs(name, text),
      recent: () => this.grants.recent().map(fileRef),
      stamp: (path) => files.stamp(path),
      chooseDirectory: (title) => files.chooseDirectory(title),
      chooseTree: () => files.chooseTree(),
      readStore: (name) => stores[name].all(),
      writeStore: (name, key, value) => stores[name].write(key, value),
      copyText: (text) => clipboard.writeText(text),
      openLink: (url) => openLink(window, url),
      setTheme: (theme) => void (nativeTheme.themeSource = theme),
      setMenu: (commands) => {
        // Replacing the menu closes it under the user's pointer.
        if (JSON.stringify(commands) === JSON.stringify(this.commands)) return;
        this.commands = commands;
        this.showMenu();
      },
      setUnsaved: (unsaved) => {
        this.unsaved = unsaved;
        window.setDocumentEdited(unsaved);
      },
      close: () => {
        this.unsaved = false;
        window.close();
      },
    };
  }
}
