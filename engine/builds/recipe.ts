import type { Assets, SourceFile } from "../core/assets";
import {
  type Diagnostic,
  InputError,
  refuse,
  type SourceRange,
  unknownName,
} from "../core/diagnostics";
import type { ChangeInfo, Provenance } from "../core/build";
import { CHANGES } from "./changes";
import { isPath, parseBuildName, PATCH_EXTENSION, stemOf } from "./name";
import { parsePatch, PATCH_LIMITS, type Patch } from "./patch-file";
import type { Word } from "./patch-header";
import { BASES, baseFor, changesOf, describeBase } from "./releases";
import { isCPatchName } from "./tree-name";

/** What a build's name asks for, with everything that its patches require or revert. */
export interface Recipe {
  base: string;
  changes: Set<string>;
  /** In the order in which they apply. */
  patches: { name: string; patch: Patch }[];
  /** Of the base and the changes. */
  provenance: Provenance[];
}

/** A patch that neither the library nor the request has. A host with files may yet find it. */
export class MissingPatch extends InputError {
  constructor(
    readonly word: string,
    diagnostic: Diagnostic,
  ) {
    super([diagnostic]);
  }
}

/** A bare word also finds a file by its name without folder and extension. */
export function findPatch(word: string, files: SourceFile[]): SourceFile | undefined {
  return files.find(({ name }) => name === word || (!isPath(word) && stemOf(name) === word));
}

export function findCPatch({ name, range }: Word, assets: Assets, files: SourceFile[]): SourceFile {
  const file = findPatch(name, files);
  if (name.endsWith(PATCH_EXTENSION) || (!file && findPatch(name, assets.patches)))
    refuse(range, `"${name}" is a patch to the built-in model; a tree takes C patches`);
  if (file) return file;
  throw new MissingPatch(name, { range, message: `cannot find the patch file "${name}"` });
}

function changeNamed(name: string): ChangeInfo | undefined {
  return CHANGES.find((change) => change.name === name);
}

export function readRecipe(
  name: string,
  at: SourceRange,
  assets: Assets,
  patchFiles: SourceFile[],
): Recipe {
  const { base, added, removed } = parseBuildName(name, at);
  const known = baseFor(base.name);
  if (!known) throw unknownBase(base, assets);
  const reader = new RecipeReader(known, [...patchFiles, ...assets.patches]);
  if (known !== base.name) reader.recipe.provenance[0].note += `, standing in for ${base.name}`;
  for (const word of removed) reader.takeOut(word, true);
  for (const word of added) reader.add(word, []);
  return reader.recipe;
}

const OLDEST_TREE = 15;

function unknownBase({ name, range }: Word, assets: Assets): InputError {
  const isPatch = isPath(name)
    ? /[/\\]|\.[a-z]/i.test(name)
    : assets.patches.some((file) => stemOf(file.name) === name);
  if (isCPatchName(name))
    return new InputError([unknownName("build", name, [`tree+${name}`], range)]);
  const [major, minor] = name.match(/\d+/g) ?? [];
  const oldest = BASES.at(-1)!;
  if (!isPatch && Number(major) < parseInt(oldest)) {
    const tree = `tree@REL_${major}_${minor ?? "STABLE"}`;
    const title = `Change to ${tree}`;
    const advice =
      Number(major) < OLDEST_TREE
        ? `a build from a PostgreSQL tree (--pg-source) goes back to ${OLDEST_TREE}`
        : `for ${name}, write ${tree} and name a PostgreSQL checkout with --pg-source`;
    const message = `the built-in model starts at ${oldest}; ${advice}`;
    const fix = Number(major) < OLDEST_TREE ? undefined : { title, range, replacement: tree };
    return new InputError([{ range, message, ...(fix && { fix }) }]);
  }
  const near = isPatch ? `master+${name}` : baseMeantBy(name);
  return new InputError([unknownName("build", name, [near], range)]);
}

/** Reads the likes of `18`, `v17.5`, `REL_17_10`, `REL_18_STABLE` and `HEAD`. */
function baseMeantBy(name: string): string {
  const [major, minor] = name.match(/\d+/g) ?? [];
  if (major === undefined) return "master";
  const branch = BASES.filter((base) => parseInt(base) === Number(major));
  return branch.find((base) => base === `${major}.${minor}`) ?? branch.at(0) ?? "master";
}

class RecipeReader {
  readonly recipe: Recipe;
  /** The changes that something asked for (true) or asked to be rid of (false). */
  private readonly asked = new Map<string, boolean>();

  constructor(
    base: string,
    private readonly files: SourceFile[],
  ) {
    const note = describeBase(base);
    this.recipe = {
      base,
      changes: new Set(changesOf(base)),
      patches: [],
      provenance: [{ kind: "base", name: base, evidence: "read from source", note }],
    };
  }

  /** A patch may revert a change that the base lacks; in a name, that is a mistake. */
  takeOut(word: Word, mustHave: boolean): void {
    const { name, range } = word;
    const change = changeNamed(name);
    if (!change) {
      if (findPatch(name, this.files))
        refuse(range, `"${name}" is a patch, which no base has; "~" takes out an upstream change`);
      const known = CHANGES.map((other) => other.name);
      throw new InputError([unknownName("change", name, known, range)]);
    }
    const { base } = this.recipe;
    if (mustHave && !changesOf(base).includes(name))
      refuse(range, `${base} does not have "${name}", which came with ${change.since.join(", ")}`);
    this.switchChange(change, false, range);
  }

  /** `chain` has the patch files that led to this one. */
  add({ name, range }: Word, chain: SourceFile[]): void {
    const file = findPatch(name, this.files);
    if (file && /^diff --git |^--- .*\r?\n\+\+\+ .*\.[ch]\b/m.test(file.text) && isCPatchName(name))
      refuse(range, `a C patch applies to PostgreSQL's source, as in "tree+${name}"`);
    if (!file) return this.addChange({ name, range }, chain.length === 0);
    const { patches } = this.recipe;
    if (patches.some(({ patch }) => patch.file.text === file.text)) return;
    if (chain.includes(file)) refuse(range, `the patch "${name}" requires itself`);
    if (patches.length + chain.length >= PATCH_LIMITS.perBuild)
      refuse(range, `a build may have at most ${PATCH_LIMITS.perBuild} patches`);
    const patch = parsePatch(file);
    for (const word of patch.reverts) this.takeOut(word, false);
    for (const word of patch.requires) this.add(word, [...chain, file]);
    patches.push({ name, patch });
  }

  private addChange({ name, range }: Word, mustLack: boolean): void {
    if (isPath(name))
      throw new MissingPatch(name, { range, message: `cannot find the patch file "${name}"` });
    const change = changeNamed(name);
    const { base, changes } = this.recipe;
    if (!change) {
      const lacking = CHANGES.map((other) => other.name).filter((other) => !changes.has(other));
      const known = [...this.files.map((file) => stemOf(file.name)), ...lacking];
      throw new MissingPatch(name, unknownName("patch", name, known, range));
    }
    if (mustLack && changesOf(base).includes(name))
      refuse(range, `${base} already has the change "${name}"; "~${name}" takes it out`);
    this.switchChange(change, true, range);
  }

  private switchChange(change: ChangeInfo, wanted: boolean, range: SourceRange): void {
    const { name, evidence, summary } = change;
    if (this.asked.get(name) === !wanted)
      refuse(range, `the change "${name}" is both required and taken out`);
    this.asked.set(name, wanted);
    const { changes, provenance } = this.recipe;
    if (changes.has(name) === wanted) return;
    if (wanted) changes.add(name);
    else changes.delete(name);
    provenance.push({ kind: wanted ? "patch" : "without", name, evidence, note: summary });
  }
}
