import { diffLines } from "diff";
import { merge } from "node-diff3";
import type { SourceFile } from "../../../engine/client";
import type { PatchDocument } from "../documents/document";

export type Edits = PatchDocument["edits"];

export function textIn(files: SourceFile[], file: string): string {
  return files.find(({ name }) => name === file)?.text ?? "";
}

export function editsBetween(base: SourceFile[], patched: SourceFile[]): Edits {
  const entries = [...new Set([...base, ...patched].map(({ name }) => name))].map(
    (file) => [file, { original: textIn(base, file), text: textIn(patched, file) }] as const,
  );
  return Object.fromEntries(entries.filter(([, { original, text }]) => original !== text));
}

/** Carries edits over to another base. A conflict is marked in the text, as git marks it. */
export function rebase(edits: Edits, base: SourceFile[]): Edits {
  const entries = Object.entries(edits).map(([file, edit]) => {
    const original = textIn(base, file);
    if (original === edit.original) return [file, edit] as const;
    const [mine, before, theirs] = [edit.text, edit.original, original].map((text) =>
      text.split("\n"),
    );
    const { result } = merge(mine, before, theirs, { label: { a: "your patch", b: "the build" } });
    return [file, { original, text: result.join("\n") }] as const;
  });
  return Object.fromEntries(entries.filter(([, { original, text }]) => original !== text));
}

/** First and last line of each changed stretch. A deletion counts as the line after it. */
export function changedLines({ original, text }: Edits[string]): [number, number][] {
  const stretches: [number, number][] = [];
  const parts = diffLines(original, text);
  let line = 1;
  parts.forEach(({ added, removed, count }, index) => {
    if (added) stretches.push([line, line + count - 1]);
    if (removed && !parts[index + 1]?.added) stretches.push([line, line]);
    if (!removed) line += count;
  });
  return stretches;
}

export interface Declaration {
  name: string;
  kind: string;
  file: string;
  line: number;
}

/** Works on text that does not compile, as it may not while it is being typed. */
export function declarationsIn({ name: file, text }: SourceFile): Declaration[] {
  return text.split("\n").flatMap((source, index) => {
    const [, kind, name] =
      /^(?:export )?(function|interface|enum|const|let|type) (\w+)/.exec(source) ?? [];
    return name ? [{ name, kind, file, line: index + 1 }] : [];
  });
}
