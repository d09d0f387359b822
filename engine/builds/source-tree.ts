import type { SourceFile } from "../core/assets";
import { headerName, isHeaderName, splitDeclarations } from "./declarations";

export interface Line {
  text: string;
  /** Whether a patch added or changed it, and which. */
  patch?: string;
  /** Its place in a patch file, also if that only repeats it. */
  from?: { file: string; line: number; shift: number };
}

export interface Block {
  name: string;
  file: string;
  /** Blank lines above it. */
  gap: number;
  lines: Line[];
}

export function joinLines(lines: { text: string }[]): string {
  return lines.map(({ text }) => text).join("\n");
}

/** `where` is the position that syntax errors are given at. */
export function toBlocks(
  file: string,
  lines: Line[],
  where: { file: string; firstLine: number } | "whole file",
): Block[] {
  const whole = where === "whole file";
  const excerpt = { ...(whole ? { file, firstLine: 1 } : where), text: joinLines(lines) };
  return splitDeclarations(excerpt, whole).map(({ name, start, end }, index, all) => ({
    name,
    file,
    gap: index === 0 ? 1 : start - all[index - 1].end,
    lines: lines.slice(start, end),
  }));
}

/** A model's source as declarations. A file is parsed only once something is sought in it. */
export class SourceTree {
  private readonly unparsed: Map<string, string>;
  private readonly parsed = new Map<string, Block[]>();

  constructor(private readonly original: SourceFile[]) {
    this.unparsed = new Map(original.map(({ name, text }) => [name, text]));
  }

  blocksOf(file: string): Block[] {
    if (!this.parsed.has(file)) {
      const lines = (this.unparsed.get(file) ?? "").split("\n").map((text) => ({ text }));
      this.parsed.set(file, toBlocks(file, lines, "whole file"));
      this.unparsed.delete(file);
    }
    return this.parsed.get(file)!;
  }

  find(name: string): Block | undefined {
    if (isHeaderName(name)) this.blocksOf(name.slice("header(".length, -1));
    else {
      const word = name.split(".")[0].replace(/[^\p{ID_Continue}]/gu, ".");
      const declares = new RegExp(`(function|interface|enum|type|const|let|\\} =)\\s+${word}`, "u");
      for (const [file, text] of this.unparsed) if (declares.test(text)) this.blocksOf(file);
    }
    for (const blocks of this.parsed.values()) {
      const found = blocks.find((block) => block.name === name);
      if (found) return found;
    }
    return undefined;
  }

  names(): string[] {
    return this.fileNames().flatMap((file) => this.blocksOf(file).map(({ name }) => name));
  }

  replace(old: Block, blocks: Block[]): void {
    const siblings = this.blocksOf(old.file);
    if (blocks.length > 0) blocks[0].gap = old.gap;
    siblings.splice(siblings.indexOf(old), 1, ...blocks);
  }

  /** After that declaration, or at the end if the file lacks it. Without `after`, at the top. */
  insert(file: string, blocks: Block[], after: string | null): void {
    const siblings = this.blocksOf(file);
    const behind = siblings.findIndex(({ name }) => name === (after ?? headerName(file))) + 1;
    siblings.splice(behind || (after === null ? 0 : siblings.length), 0, ...blocks);
  }

  /** Null for a file that was never parsed, and so never changed. */
  linesOf(file: string): Line[] | null {
    const spaced = ({ gap, lines }: Block, index: number): Line[] => [
      ...Array.from({ length: index === 0 ? 0 : gap }, () => ({ text: "" })),
      ...lines,
    ];
    return this.parsed.get(file)?.flatMap(spaced) ?? null;
  }

  files(): SourceFile[] {
    return this.fileNames()
      .map((name) => ({
        name,
        text: this.unparsed.get(name) ?? `${joinLines(this.linesOf(name)!)}\n`,
      }))
      .filter(({ text }) => text.trim() !== "");
  }

  private fileNames(): string[] {
    return [...new Set([...this.original.map(({ name }) => name), ...this.parsed.keys()])];
  }
}
