import { flipFuses, FuseV1Options, FuseVersion } from "@electron/fuses";
import { _electron, test as base, type ElectronApplication, type Page } from "@playwright/test";
import type { ChildProcess } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { dist } from "../build/paths";

export { expect } from "@playwright/test";

/** Playwright drives an app through Node's inspector, which a fuse shuts in the real package. */
async function inspectableCopy(app: string) {
  const copy = join(base.info().project.outputDir, "app", basename(app));
  if (existsSync(copy)) return copy;
  cpSync(dirname(app), dirname(copy), { recursive: true });
  await flipFuses(copy, {
    version: FuseVersion.V1,
    [FuseV1Options.EnableNodeCliInspectArguments]: true,
  });
  return copy;
}

/** The real app, with a profile and a folder of its own. SLOTLAB_APP names a packaged one. */
export class Desktop {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "slotlab-desktop-")));
  readonly env = {
    ...process.env,
    SLOTLAB_PG_SOURCE: "",
    SLOTLAB_USER_DATA: join(this.home, "profile"),
  };
  readonly appArguments = process.env.SLOTLAB_APP ? [] : [join(dist, "electron/main.cjs")];
  readonly pageErrors: string[] = [];
  app!: ElectronApplication;
  page!: Page;
  child?: ChildProcess;

  async launch(...args: string[]) {
    this.app = await _electron.launch({
      executablePath: process.env.SLOTLAB_APP && (await inspectableCopy(process.env.SLOTLAB_APP)),
      args: [...this.appArguments, ...args],
      env: this.env,
      cwd: this.home,
    });
    this.child = this.app.process();
    this.page = await this.app.firstWindow();
    this.page.on("pageerror", (error) => this.pageErrors.push(error.message));
    await this.page.waitForLoadState();
    return this.page;
  }

  put(name: string, text: string) {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  /** Native dialogs cannot be driven, so this answers them. */
  choose(path: string) {
    return this.app.evaluate(({ dialog }, filePath) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
  }

  async clickMenu(...labels: string[]) {
    await base
      .expect(() =>
        this.app.evaluate(({ Menu }, labels) => {
          let item: Electron.MenuItem | undefined;
          for (const label of labels) {
            const { items } = item?.submenu ?? Menu.getApplicationMenu()!;
            item = items.find((item) => item.label.replace("&", "").replace("…", "") === label);
            if (!item?.enabled)
              throw new Error(`no ${label} in ${items.map((item) => item.label)}`);
          }
          item!.click();
        }, labels),
      )
      .toPass({ timeout: 30_000 });
  }

  /** Process ids by engine name. */
  engines() {
    return this.app.evaluate(({ app }) => {
      const engines = app.getAppMetrics().flatMap(({ name, pid }) => {
        const engine = name?.match(/^slotlab engine: (.*)/)?.[1];
        return engine ? [[engine, pid] as const] : [];
      });
      return Object.fromEntries(engines);
    });
  }

  /** As a power cut would: the app gets no chance to tidy up. */
  async kill() {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    const exited = new Promise((resolve) => child.once("exit", resolve));
    // Playwright starts the app as the leader of a process group of its own.
    process.kill(process.platform === "win32" ? child.pid! : -child.pid!, "SIGKILL");
    await exited;
  }
}

export const test = base.extend<{ desktop: Desktop }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  desktop: async ({}, use, info) => {
    const desktop = new Desktop();
    await use(desktop);
    await desktop.page
      ?.screenshot({ path: info.outputPath("end.png"), timeout: 5000 })
      .catch(() => {});
    await desktop.kill();
    rmSync(desktop.home, { recursive: true, maxRetries: 5 });
    base.expect(desktop.pageErrors).toEqual([]);
  },
});
