// Which lines differ between two builds, and how to tell that they ran.
import { diffArrays } from "diff";
import { diffBuilds } from "../../builds/diff";
import { parseModel } from "../../checker/compiler/model";
import { functionCoverage } from "../../checker/run/coverage";
import type { Build, TreeDifference } from "../../core/build";
import { memoize } from "../../core/collections";
import { lineOf } from "../../syntax/source";
import type { ReviewedLine } from "./types";

export const SIDES = ["base", "patched"] as const;
export type Side = (typeof SIDES)[number];

export interface Change {
  line: ReviewedLine;
  /** It ran if any of these `file:line` did, on the side `on`. Null outside the translated code. */
  witnesses: string[] | null;
  on: Side;
}

/** What a review steers towards on one build. */
export interface Target {
  /** As `file:line`. */
  lines: string[];
  functions: string[];
}

export interface Changes {
  lines: Change[];
  targets: Record<Side, Target>;
}

interface Body {
  name: string;
  file: string;
  line: number;
  endLine: number;
  statements: number[];
}

const bodiesOf = memoize((build: Build): Body[] => {
  const statements = new Map(
    functionCoverage(build, new Set()).map((each) => [each.function, each.neverRan]),
  );
  return [...parseModel(build).functions.values()].map(({ name, file, line, endLine, node }) => ({
    name,
    file,
    line,
    endLine,
    statements: statements.get(name) ?? node.body.body.map(lineOf),
  }));
});

function bodyAt(build: Build, file: string, line: number): Body | undefined {
  return bodiesOf(build).find((it) => it.file === file && it.line <= line && line <= it.endLine);
}

/** The lines of its functions on which a statement starts, as `file:line`. */
export function linesOfFunctions(build: Build, names: string[]): string[] {
  return bodiesOf(build)
    .filter(({ name }) => names.includes(name))
    .flatMap(({ file, statements }) => statements.map((line) => `${file}:${line}`));
}

/** The statements that mention these functions, as `file:line`. */
export function callersOf(build: Build, names: string[]): string[] {
  return [...new Set(names.flatMap((name) => mentionsIn(build).get(name) ?? []))];
}

function statementAt({ file, statements }: Body, line: number): string[] {
  const start = statements.findLast((at) => at <= line) ?? statements.at(0);
  return start === undefined ? [] : [`${file}:${start}`];
}

/** By identifier, the statements that mention it. */
const mentionsIn = memoize((build: Build): Map<string, string[]> => {
  const texts = new Map(build.files.map(({ name, text }) => [name, text.split("\n")]));
  const mentions = new Map<string, string[]>();
  for (const body of bodiesOf(build)) {
    for (let line = body.line; line <= body.endLine; line++) {
      for (const name of texts.get(body.file)?.[line - 1]?.match(/\w+/g) ?? []) {
        if (!mentions.has(name)) mentions.set(name, []);
        mentions.get(name)!.push(...statementAt(body, line));
      }
    }
  }
  return mentions;
});

/** A declaration has run if a statement that uses it has. A tag stands for what it is attached to. */
function usesOf(build: Build, file: string, texts: string[], line: number): string[] {
  const at = texts.findIndex((text, index) => index >= line - 1 && !/^\s*\/?\*/.test(text));
  const body = bodyAt(build, file, at + 1);
  if (body) return statementAt(body, body.line);
  const declared = /^\s*(?:(?:declare|const|let|enum|interface|type)\s+)*(\w+)/.exec(
    texts[at] ?? "",
  );
  return mentionsIn(build).get(declared?.[1] ?? "") ?? [];
}

function isModelCode(text: string): boolean {
  return /^\s*\/?\*/.test(text)
    ? /@(?!source)\w/.test(text)
    : /\w/.test(text.replace(/^\s*\/\/.*/, ""));
}

function differingLines(builds: Record<Side, Build>): Change[] {
  return diffBuilds(builds.base, builds.patched).flatMap(({ file, before, after }) => {
    const texts = { base: before.split("\n"), patched: after.split("\n") };
    const code = { base: texts.base.map(isModelCode), patched: texts.patched.map(isModelCode) };
    const passed = { base: 0, patched: 0 };
    const [old, next] = SIDES.map((side) => texts[side].map((text) => text.trim()));
    return diffArrays(old, next).flatMap(({ added, removed, value }) => {
      const side = added ? "patched" : "base";
      const first = passed[side] + 1;
      if (!added) passed.base += value.length;
      if (!removed) passed.patched += value.length;
      if (!added && !removed) return [];
      return value.flatMap((text, offset): Change[] => {
        const line = first + offset;
        if (!code[side][line - 1]) return [];
        const build = builds[side];
        const body = bodyAt(build, file, line);
        const witnesses = body ? statementAt(body, line) : usesOf(build, file, texts[side], line);
        // Nothing uses it, or it has no statement.
        if (witnesses.length === 0) return [];
        return [
          { line: { side, file, line, function: body?.name ?? null, text }, witnesses, on: side },
        ];
      });
    });
  });
}

/** `inC` are the differences between two builds from C. */
export function changesBetween(builds: Record<Side, Build>, inC?: TreeDifference[]): Changes {
  const lines =
    inC?.map(({ kind, file, line, text, witnesses }): Change => {
      const side = kind === "added" ? "patched" : "base";
      const name = bodyAt(builds[side], file, line)?.name ?? null;
      return { line: { side, file, line, function: name, text }, witnesses, on: "patched" };
    }) ?? differingLines(builds);
  // The base is steered towards what the patch removes.
  const removed = (inC ?? []).flatMap(({ kind, file, line }) => {
    const body = kind === "removed" && bodyAt(builds.base, file, line);
    return body ? statementAt(body, line) : [];
  });
  const witnessesOn = (side: Side): string[] => [
    ...new Set([
      ...lines.flatMap(({ witnesses, on }) => (on === side && witnesses) || []),
      ...(side === "base" ? removed : []),
    ]),
  ];
  const functions = SIDES.flatMap((side) =>
    witnessesOn(side).flatMap((witness) => {
      const colon = witness.lastIndexOf(":");
      return bodyAt(builds[side], witness.slice(0, colon), +witness.slice(colon + 1))?.name ?? [];
    }),
  );
  const target = (side: Side): Target => ({
    lines: witnessesOn(side),
    functions: [...new Set(functions)],
  });
  return { lines, targets: { base: target("base"), patched: target("patched") } };
}
