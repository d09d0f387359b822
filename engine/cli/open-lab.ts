import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { SourceFile } from "../core/assets";
import { decodeText } from "../client";
import type { Cli } from "./context";
import { findElectron, hasDisplay, runElectron } from "./open-electron";
import { serveUi, type UiServer } from "./serve";

export interface OpenOptions {
  browser?: boolean;
  port?: number;
}

type Subject = { path: string } | { library: string } | undefined;

/** A browser keeps drafts by address, so the port should be the same each time. */
const USUAL_PORT = 7432;
const PORTS_TO_TRY = 20;

async function subjectOf(cli: Cli, file: string | undefined): Promise<Subject> {
  if (file === undefined) return undefined;
  // `npm start` runs in the checkout, and says where the user stood.
  const folder = process.env.npm_lifecycle_event === "start" ? process.env.INIT_CWD : undefined;
  const path = resolve(folder ?? ".", file);
  if (existsSync(path)) return { path };
  const { scenario } = await cli.readScenario(file);
  return { library: basename(scenario.name, ".yaml") };
}

/** Returns why there can be no window, or nothing once the window has been closed. */
async function showWindow(
  root: string,
  dist: string,
  subject: Subject,
): Promise<string | undefined> {
  if (!hasDisplay()) return "There is no display";
  const electron = findElectron(root);
  if ("missing" in electron) return electron.missing;
  const args = [join(dist, "electron/main.cjs")];
  if (subject) args.push("path" in subject ? subject.path : `--library=${subject.library}`);
  return runElectron(electron.path, args);
}

/** The file, then the patches that it names. A faulty file still opens, to be mended there. */
async function copiesOf(cli: Cli, path: string): Promise<SourceFile[]> {
  const input = await cli.readScenario(path).catch(() => undefined);
  const file = { name: basename(path), text: decodeText(readFileSync(path)) };
  return [file, ...(input?.patchFiles ?? [])];
}

async function listen(
  folder: string,
  documents: Map<string, unknown>,
  wanted?: number,
): Promise<UiServer> {
  for (let port = wanted ?? USUAL_PORT; ; port++) {
    try {
      return await serveUi(folder, { port, documents });
    } catch (error) {
      const taken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
      if (!taken || wanted !== undefined || port === USUAL_PORT + PORTS_TO_TRY) throw error;
    }
  }
}

async function serve(cli: Cli, dist: string, subject: Subject, port?: number): Promise<void> {
  const documents = new Map<string, unknown>();
  let fragment = "";
  if (subject && "library" in subject) {
    fragment = `#library=${encodeURIComponent(subject.library)}`;
  } else if (subject && statSync(subject.path).isDirectory()) {
    console.error("A browser cannot be handed a folder: use Open Folder there.");
  } else if (subject) {
    // Other users of this machine can reach the port, but cannot guess the key.
    const key = randomUUID();
    documents.set(`/launch/${key}`, await copiesOf(cli, subject.path));
    fragment = `#open=${key}`;
  }
  const { url } = await listen(join(dist, "renderer"), documents, port);
  const { host, port: used } = new URL(url);
  console.log(`slotlab is at ${url}${fragment}`);
  if (process.env.SSH_CONNECTION) console.log(`Reach it with: ssh -L ${used}:${host} THIS_HOST`);
  console.log("Press Ctrl+C to stop.");
}

export async function openLab(
  cli: Cli,
  file: string | undefined,
  options: OpenOptions,
): Promise<void> {
  const subject = await subjectOf(cli, file);
  const dist = join(cli.root, process.env.SLOTLAB_DIST ?? "dist");
  try {
    if (!existsSync(join(dist, "renderer/index.html"))) {
      throw new Error("its UI has not been built (npm run build)");
    }
    if (!options.browser && options.port === undefined) {
      const obstacle = await showWindow(cli.root, dist, subject);
      if (!obstacle) return;
      console.error(`${obstacle}, so the lab will run in your browser.`);
    }
    await serve(cli, dist, subject, options.port);
  } catch (error) {
    console.error(`slotlab: could not open the lab: ${(error as Error).message}`);
    process.exitCode = 2;
  }
}
