import { sha256 } from "@noble/hashes/sha2";
import { bytesToHex } from "@noble/hashes/utils";
import type { Assets, SourceFile } from "../core/assets";
import type { SourceRange } from "../core/diagnostics";
import { alteredChecks } from "./altered-checks";
import { applyPatch } from "./apply";
import { type Build, type BuildInfo, type PatchedLine, withOrigin } from "../core/build";
import { catalogOf } from "./catalog/catalog";
import { withSettings } from "./catalog/settings-source";
import { foldFile } from "./fold";
import { buildOption } from "./name";
import { findCPatch, readRecipe, type Recipe } from "./recipe";
import { SourceTree, type Line } from "./source-tree";
import { normalize } from "./lines";
import { isTreeName, MissingTree, parseTreeName } from "./tree-name";

export const PRELUDE = "prelude.d.ts";

export interface BuildOptions {
  /** Patches outside the library. They hide library patches of the same name. */
  patchFiles?: SourceFile[];
  /** Where the name was written, for errors. */
  at?: SourceRange;
}

const KEPT_BUILDS = 32;
const caches = new WeakMap<Assets["model"], Map<string, Build>>();

/** Throws InputError. The same name and patch texts give the same object. */
export function resolveBuild(name: string, assets: Assets, options: BuildOptions = {}): Build {
  const { at = buildOption(name), patchFiles = [] } = options;
  if (isTreeName(name)) {
    if (!assets.tree) throw new MissingTree(parseTreeName(name, at).base.range);
    return assets.tree.resolve(name, at, assets, patchFiles);
  }
  const recipe = readRecipe(name, at, assets, patchFiles);
  const cache = caches.get(assets.model) ?? new Map<string, Build>();
  caches.set(assets.model, cache);
  const key = JSON.stringify([name, recipe.patches.map(({ patch }) => patch.file)]);
  const build = cache.get(key) ?? assemble(name, recipe, assets);
  cache.delete(key);
  cache.set(key, build);
  if (cache.size > KEPT_BUILDS) cache.delete(cache.keys().next().value!);
  return build;
}

/** Throws InputError for what is wrong with a name or its model patches. No tree is read. */
export function checkBuildName(name: string, assets: Assets, options: BuildOptions = {}): void {
  const { at = buildOption(name), patchFiles = [] } = options;
  if (!isTreeName(name)) return void readRecipe(name, at, assets, patchFiles);
  for (const word of parseTreeName(name, at).patches) findCPatch(word, assets, patchFiles);
}

export function infoOf({ name, base, changes, provenance, modelHash, tree }: Build): BuildInfo {
  return { name, base, changes, provenance, modelHash, ...(tree && { tree }) };
}

/** What people read: a translated file is shown as the C that it came from. */
export function shownFiles({ files, c }: Build): SourceFile[] {
  if (!c) return files;
  const inC = new Set(c.files.map(({ name }) => name));
  return [...c.files, ...files.filter(({ name }) => !inC.has(name))];
}

export function hashFiles(files: SourceFile[]): string {
  return bytesToHex(sha256(JSON.stringify(files))).slice(0, 16);
}

/** The model as if it were written for a build with these changes. */
export function foldModel({ model }: Assets, changes: ReadonlySet<string>): SourceFile[] {
  return (
    model
      .filter((file) => !/\.(?:d|test)\.ts$/.test(file.name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      // A checkout on Windows may have CRLF, which must not change the hash.
      .map(({ name, text }) => ({ name, text: text.includes("\r") ? normalize(text) : text }))
      .map((file) => foldFile(file, changes))
  );
}

function assemble(name: string, recipe: Recipe, assets: Assets): Build {
  const { base, changes } = recipe;
  const tree = new SourceTree(foldModel(assets, changes));

  const provenance = [...recipe.provenance];
  for (const { name: patchName, patch } of recipe.patches) {
    const signs = { base: "", patch: "+", without: "~" };
    const soFar = provenance.map((part) => signs[part.kind] + part.name).join("");
    const before = tree.files();
    applyPatch(patchName, patch, { tree, changes, name: soFar });
    const invariants = alteredChecks(before, tree.files());
    const { title, evidence } = patch.header;
    const caveat = invariants.length > 0 ? ` (alters the checks in ${invariants.join(", ")})` : "";
    provenance.push({
      kind: "patch",
      name: patchName,
      evidence,
      note: title + caveat,
      ...(invariants.length > 0 && { altersChecks: invariants }),
    });
  }

  const written = tree.files();
  const lines = new Map(written.map((file) => [file.name, tree.linesOf(file.name) ?? []]));
  const originOf: Build["origin"] = (range) => origin(range, lines.get(range.file) ?? []);
  const files = withOrigin({ origin: originOf }, () => {
    const all = withSettings(written);
    if (recipe.patches.length > 0) catalogOf(all);
    return all;
  });
  return {
    name,
    base,
    changes: [...changes],
    provenance,
    modelHash: hashFiles(files),
    files,
    patchedLines: [...lines].flatMap(([file, list]) => patchedLines(file, list)),
    origin: originOf,
  };
}

function patchedLines(file: string, lines: Line[]): PatchedLine[] {
  return lines.flatMap(({ patch, text }, index) =>
    patch && text !== "" ? [{ patch, file, line: index + 1 }] : [],
  );
}

function origin(range: SourceRange, lines: Line[]): SourceRange {
  const [first, last] = [lines[range.line - 1], lines[range.endLine - 1]];
  const from = first?.from;
  if (!from) return range;
  const to = last?.from;
  const whole = to?.file === from.file && to.line >= from.line;
  return {
    file: from.file,
    line: from.line,
    column: range.column + from.shift,
    endLine: whole ? to.line : from.line,
    endColumn: whole ? range.endColumn + to.shift : first.text.length + 1 + from.shift,
  };
}
