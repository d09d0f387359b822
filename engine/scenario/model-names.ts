import type { SourceFile } from "../core/assets";

export const NAME_PATTERNS = {
  injectionPoint: /\bINJECTION_POINT\(\s*["']([^"'\n]+)["']/g,
  invariant: /\bviolation\(\s*["']([^"'\n]+)["']/g,
  cost: /\bcountCost\(\s*["']([^"'\n]+)["']/g,
};

export interface FunctionText {
  name: string;
  /** The model file or patch. */
  file: SourceFile;
  /** Its doc comment, without the stars. */
  comment: string;
}

/**
 * These scans see every build at once, in the unfolded model and in patches, without folding or
 * parsing any of them.
 */
export function namesIn(files: SourceFile[], pattern: RegExp): string[] {
  return [
    ...new Set(files.flatMap(({ text }) => [...text.matchAll(pattern)].map(([, name]) => name))),
  ];
}

const LONGEST_COMMENT = 2000;

/** Invariants and observers are left out, since no process can be held in one. */
export function holdableFunctionsIn(files: SourceFile[]): FunctionText[] {
  return files
    .flatMap((file) =>
      [...file.text.matchAll(/^(?:export )?function (\w+)/gm)].map(({ 1: name, index }) => {
        const above = file.text.slice(Math.max(0, index - LONGEST_COMMENT), index).trimEnd();
        const comment = above.endsWith("*/") ? above.slice(above.lastIndexOf("/*") + 3, -2) : "";
        return { name, file, comment: comment.replace(/^ *\*/gm, "").replace(/\s+/g, " ").trim() };
      }),
    )
    .filter(({ comment }) => !/@(invariant|observer)\b/.test(comment));
}
