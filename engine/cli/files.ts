import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { dirname } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError, startOfFile } from "../core/diagnostics";
import { decodeText } from "../core/decode-text";

/** Above what any reader accepts, so that each can still refuse in its own words. */
const MAX_BYTES = 4 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

/** The files read so far, by device and inode, so that no link or other spelling gets past. */
const inputs = new Set<string>();

export function fileError(path: string, message: string): InputError {
  return new InputError([{ range: startOfFile(path), message }]);
}

function describeFailure(error: unknown): string {
  const { errno = 0, code, message } = error as NodeJS.ErrnoException;
  if (code === "EISDIR") return "it is a folder";
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** A final slash names a folder that need not exist yet. `-` is stdout. */
export function namesFolder(out: string): boolean {
  return out !== "-" && (/[/\\]$/.test(out) || statOf(out)?.isDirectory() === true);
}

/** Reads pipes too, and stops at the limit whatever the file claims its size to be. */
export function readText(path: string, maxBytes: number = MAX_BYTES): string {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    const descriptor = path === "-" ? 0 : openSync(path, "r");
    try {
      const identity = identityOf(fstatSync(descriptor));
      if (identity !== null) inputs.add(identity);
      while (size <= maxBytes && chunks.at(-1)?.length !== 0) {
        const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
        chunks.push(chunk.subarray(0, readSync(descriptor, chunk)));
        size += chunks.at(-1)!.length;
      }
    } finally {
      // A thread that was given the number of standard input would abort the process at its end.
      if (path !== "-") closeSync(descriptor);
    }
  } catch (error) {
    throw fileError(path, `cannot read the file: ${describeFailure(error)}`);
  }
  if (size > maxBytes)
    throw fileError(
      path,
      `the file is too large; the limit is ${Math.floor(maxBytes / 2 ** 20)} MB`,
    );
  return decodeText(Buffer.concat(chunks));
}

/** Never over a file that the command has read. `-` is stdout. */
export function writeText(path: string, text: string): void {
  checkNotInput(path);
  updateText(path, text);
}

/** For a file that was read in order to be updated. A failed write leaves it as it was. */
export function updateText(path: string, text: string): void {
  if (path === "-") return void process.stdout.write(text);
  try {
    const old = statOf(path);
    if (old && !old.isFile()) return writeFileSync(path, text);
    const target = old ? realpathSync(path) : path;
    const temporary = `${target}.${process.pid}-${Date.now()}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    try {
      writeFileSync(temporary, text, { flag: "wx", mode: old?.mode });
      renameSync(temporary, target);
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch (error) {
    throw fileError(path, `cannot write the file: ${describeFailure(error)}`);
  }
}

function identityOf(stats: Stats | undefined): string | null {
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : null;
}

/** For an input that was not read by `readText`. */
export function noteInput(path: string): void {
  const identity = identityOf(statOf(path));
  if (identity !== null) inputs.add(identity);
}

/** `writeText` checks this too. Call it before long work, so that the refusal comes early. */
export function checkNotInput(out: string): void {
  if (out !== "-" && inputs.has(identityOf(statOf(out)) ?? ""))
    throw fileError(out, "this is a file that the command reads; choose another name to write to");
}
