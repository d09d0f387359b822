import type { SourceFile } from "../../core/assets";
import { refuse, shorten, startOfFile, type SourceRange } from "../../core/diagnostics";
import { isTreePath } from "./tree-path";
import { decodeSubject, unquotePath } from "./quoting";

export const C_PATCH_LIMITS = { characters: 4 * 2 ** 20, files: 2000, perBuild: 64 };

export interface HunkLine {
  sign: " " | "+" | "-";
  text: string;
}

export interface Hunk {
  /** Of its `@@` line. */
  range: SourceRange;
  oldStart: number;
  newStart: number;
  lines: HunkLine[];
}

export interface FileChange {
  range: SourceRange;
  /** Null for a new file. */
  from: string | null;
  /** Null for a deleted file. */
  to: string | null;
  /** Whether `from` stays although `to` differs. */
  copies: boolean;
  binary: boolean;
  hunks: Hunk[];
}

export interface CPatch {
  /** One for each mail, without `[PATCH v2 1/3]`. A bare diff has none. */
  subjects: string[];
  /** In order. A series may change one file several times. */
  changes: FileChange[];
}

/** Reads what `git format-patch`, `git diff`, `git show` and `diff -u` write. Throws InputError. */
export function readCPatch(file: SourceFile): CPatch {
  const { characters } = C_PATCH_LIMITS;
  if (file.text.length > characters)
    refuse(startOfFile(file.name), `a patch may have at most ${characters / 2 ** 20} MB`);
  return new PatchReader(file).read();
}

export function touchedPaths({ changes }: CPatch): string[] {
  const texts = changes.filter(({ binary }) => !binary);
  return [...new Set(texts.flatMap(({ from, to }) => [from ?? [], to ?? []].flat()))];
}

const HUNK_HEADER = /^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@/;
const GIT_HEADER =
  /^(index|(?:old|new|new file|deleted file) mode|(?:dis)?similarity index|(?:rename|copy) (?:from|to)) (.*)/;
/** With these first, a path was written without `a/` and `b/`. */
const TOP_FOLDERS = /^(src|contrib|doc|config)\/(?!(src\/(?!sgml)|contrib\/|doc\/))/;

/** What would hide a change from the reader, if it were skipped like a commit message. */
const UNREADABLE: [RegExp, string][] = [
  [
    /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/,
    "this hunk belongs to no file; is the one before it damaged?",
  ],
  [/^(\p{Cc}\u2039|BZh\d1AY|PK\p{Cc}{2})/u, "this file is compressed; unpack it first"],
  [/^\*{15}$/, "this is a context diff; make a unified one, with git diff or diff -u"],
  [/^diff --(cc|combined) /, "this is the diff of a merge; make one against a single parent"],
  [
    /^Content-Transfer-Encoding: *(base64|quoted-printable)/i,
    "this mail is encoded; save its attachment, or decode it with git mailinfo",
  ],
];

class PatchReader {
  private readonly lines: string[];
  private readonly patch: CPatch = { subjects: [], changes: [] };
  private at = 0;

  constructor(private readonly file: SourceFile) {
    // Blanks at a line's end mean nothing in C, and editors and mail programs add and strip them.
    this.lines = file.text
      .replace(/^\uFEFF/, "")
      .split("\n")
      .map((line) => line.trimEnd());
    if (/(^|\n)$/.test(file.text)) this.lines.pop();
  }

  read(): CPatch {
    const { changes } = this.patch;
    while (this.at < this.lines.length) {
      if (this.line.startsWith("diff --git ")) changes.push(this.readGitChange());
      else if (this.atFileNames()) changes.push(this.readPlainChange());
      else this.readProse();
      if (changes.length > C_PATCH_LIMITS.files)
        refuse(changes.at(-1)!.range, `a patch may change at most ${C_PATCH_LIMITS.files} files`);
    }
    const isCoverLetter = /^Subject: \[[^\]\n]*\b0+\/\d+\]/m.test(this.file.text);
    if (changes.length === 0 && !isCoverLetter)
      refuse(startOfFile(this.file.name), "this is not a patch: it has no unified diff");
    return this.patch;
  }

  private get line(): string {
    return this.lines[this.at] ?? "";
  }

  private get range(): SourceRange {
    const line = Math.min(this.at + 1, this.lines.length);
    const endColumn = this.lines[line - 1].length + 1;
    return { file: this.file.name, line, column: 1, endLine: line, endColumn };
  }

  private atFileNames(): boolean {
    return this.line.startsWith("--- ") && this.lines[this.at + 1]?.startsWith("+++ ");
  }

  private readProse(): void {
    const { line } = this;
    for (const [pattern, message] of UNREADABLE)
      if (pattern.test(line)) refuse(this.range, message);
    this.at++;
    if (/^Subject:\s/.test(line)) {
      let subject = line.slice("Subject: ".length);
      while (/^[ \t]+\S/.test(this.line)) subject += this.lines[this.at++];
      this.patch.subjects.push(decodeSubject(subject));
    } else if (/^commit [0-9a-f]{40}/.test(line)) {
      const subject = this.lines.slice(this.at, this.at + 8).find((next) => /^ {4}\S/.test(next));
      if (subject) this.patch.subjects.push(decodeSubject(subject));
    }
  }

  private readGitChange(): FileChange {
    const { range } = this;
    const names = this.lines[this.at++].slice("diff --git ".length);
    const headers = new Map<string, string>();
    for (let header; (header = GIT_HEADER.exec(this.line)); this.at++)
      headers.set(header[1], header[2]);
    const copies = headers.has("copy from");
    if (this.atFileNames() && !copies && !headers.has("rename from"))
      return { ...this.readPlainChange(), range };

    const side = (end: "from" | "to"): string => {
      const named = headers.get(`rename ${end}`) ?? headers.get(`copy ${end}`);
      // Without those headers, the line has the same name twice.
      const path = named ?? names.slice((names.length >> 1) + 1);
      return this.checked(named ? unquotePath(path) : withoutPrefix(unquotePath(path)), range);
    };
    const from = headers.has("new file mode") ? null : side("from");
    const to = headers.has("deleted file mode") ? null : side("to");
    const binary = /^(GIT binary patch|Binary files )/.test(this.line);
    const hunks = this.atFileNames() ? this.readPlainChange().hunks : [];
    if (hunks.length === 0 && headers.size <= (headers.has("index") && !binary ? 1 : 0))
      refuse(this.range, `expected the hunks of ${to ?? from}; is the patch cut off or rewrapped?`);
    return { range, from, to, copies, binary, hunks };
  }

  private readPlainChange(): FileChange {
    const { range } = this;
    const [from, to] = [this.readFileName(), this.readFileName()];
    if (from === null && to === null) refuse(range, "this change names no file");
    const hunks: Hunk[] = [];
    do hunks.push(this.readHunk());
    while (this.line.startsWith("@@ "));
    // `diff -u slot.c.orig slot.c` renames nothing.
    const both = from !== null && to !== null && (to.startsWith(from) ? from : to);
    return { range, from: both || from, to: both || to, copies: false, binary: false, hunks };
  }

  private readFileName(): string | null {
    const { range } = this;
    const [name, date = ""] = this.lines[this.at++].slice("--- ".length).split("\t");
    if (name.trim() === "/dev/null" || /^(1970-01-01|1969-12-31) /.test(date)) return null;
    return this.checked(withoutPrefix(unquotePath(name.trimEnd())), range);
  }

  private checked(path: string, range: SourceRange): string {
    return isTreePath(path) ? path : refuse(range, `"${shorten(path)}" is not a path in the tree`);
  }

  private readHunk(): Hunk {
    const { range } = this;
    const header = HUNK_HEADER.exec(this.line) ?? refuse(range, 'expected "@@ -1,7 +1,8 @@"');
    const [oldStart, oldCount, newStart, newCount] = header.slice(1).map((n) => Number(n ?? 1));
    const lines: HunkLine[] = [];
    const damaged = (what: string): never =>
      refuse(this.range, `the hunk of line ${range.line} ${what}; is the patch cut off or edited?`);
    this.at++;
    for (let [old, fresh] = [oldCount, newCount]; old > 0 || fresh > 0; this.at++) {
      const sign = this.at < this.lines.length ? (this.line[0] ?? " ") : "end";
      if (sign === "\\") continue;
      if (sign !== " " && sign !== "+" && sign !== "-")
        return damaged("has fewer lines than its header says");
      if (sign !== "+") old--;
      if (sign !== "-") fresh--;
      if (old < 0 || fresh < 0) damaged("has other lines than its header says");
      lines.push({ sign, text: this.line.slice(1) });
    }
    if (this.line.startsWith("\\")) this.at++;
    if (/^(\+|-(?!-))/.test(this.line)) damaged("has more lines than its header says");
    return { range, oldStart, newStart, lines };
  }
}

function withoutPrefix(path: string): string {
  return path.startsWith("/") || TOP_FOLDERS.test(path) ? path : path.replace(/^[^/]*\//, "");
}
