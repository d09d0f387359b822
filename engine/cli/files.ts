import {
  closeSync,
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
      while (size <= maxBytes && chunks.at(-1)?.length !== 0) {
        const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
        chunks.push(chunk.subarray(0, readSync(descriptor, chunk)));
        size += chunks.at(-1)!.length;
      }
    } finally {
      closeSync(descriptor);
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

/** A failed write leaves the old file as it was. `-` is stdout. */
export function writeText(path: string, text: string): void {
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

/** Refuses to write a result over the file that it came from. */
export function checkNotSameFile(out: string, input: string): void {
  const [a, b] = [statOf(out), statOf(input)];
  if (a?.isFile() && a.dev === b?.dev && a.ino === b.ino)
    throw fileError(out, "this is the file being read; choose another name to write to");
}
