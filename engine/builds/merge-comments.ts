import { mergeLines } from "./merge";

/** A declaration's lines, as those of the comments above it and those of its code. */
export function splitComment(lines: string[]): [comment: string[], code: string[]] {
  const code = lines.findIndex((line) => !/^(?:\/\*(?!.*\*\/ *\S)| \*|\/\/|$)/.test(line));
  return code < 0 ? [[], lines] : [lines.slice(0, code), lines.slice(code)];
}

/** The prose, then each tag with its text. */
function partsOf(comment: string[]): string[] {
  const text = comment.map((line) => line.replace(/^(?:\/\*+|\/\/| \*(?!\/))|\*\/$/g, "").trim());
  return ` ${text.filter(Boolean).join("\n")}`.split(/\s(?=@[a-z])/).map((part) => part.trim());
}

/**
 * Comments never conflict, since each release rewords and tags functions that stored patches have
 * edited. Where both sides changed one, the patch's prose stands, and the tags of both.
 */
export function mergeComments(build: string[], base: string[], patch: string[]): string[] {
  const { lines, conflicts } = mergeLines(build, base, patch);
  if (conflicts.length === 0) return lines;
  const [[, ...ofBuild], [, ...ofBase], [prose, ...ofPatch]] = [build, base, patch].map(partsOf);
  const tags = [
    ...ofBuild.filter((tag) => !ofBase.includes(tag) || ofPatch.includes(tag)),
    ...ofPatch.filter((tag) => !ofBase.includes(tag) && !ofBuild.includes(tag)),
  ];
  const body = [prose, ...tags].filter(Boolean).flatMap((part) => part.split("\n"));
  return ["/**", ...body.map((line) => ` * ${line}`), " */"];
}
