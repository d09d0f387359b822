import { buildOption } from "../../builds/name";
import { findCPatch } from "../../builds/recipe";
import { hashFiles } from "../../builds/resolve";
import { MissingTree, parseTreeName, type TreeName } from "../../builds/tree-name";
import type { Assets, SourceFile, TreeBuilds } from "../../core/assets";
import type { Build, CommitInfo, Provenance, TreeDifference } from "../../core/build";
import { refuse, type SourceRange } from "../../core/diagnostics";
import { PatchedTree } from "../patch/apply-patch";
import { C_PATCH_LIMITS, readCPatch, touchedPaths, type CPatch } from "../patch/read-patch";
import { translateTree, TREE_FILES, type Translation } from "../translate";
import { differingLines } from "./differing-lines";
import { LANDMARK, UnreadableTree, type TreeFiles, type TreeSource } from "./source";
import { witnessesOf } from "./witnesses";

interface NamedPatch extends CPatch {
  file: SourceFile;
}

/** Everything that a build from C is made of. */
export interface Ingredients extends TreeFiles {
  name: TreeName;
  patches: NamedPatch[];
}

const KEPT_BUILDS = 8;
/** Of those that no build reads. Any further file counts as one changed line. */
const MOST_FILES_TO_COMPARE = 100;
const translations = new WeakMap<Build, Translation>();
/** By the model, since a host's requests each bring their own view of the tree. */
const kept = new WeakMap<SourceFile[], { key: string; from: TreeFiles; build: Build }[]>();

/** The builds of one tree. Each file is read once, so all that one request does sees the same text. */
export class Tree implements TreeBuilds {
  private readonly seen = new Map<string | null, TreeFiles & { asked: Set<string> }>();
  private readonly patches = new WeakMap<SourceFile, CPatch>();

  constructor(readonly source: TreeSource) {}

  resolve(name: string, at: SourceRange, assets: Assets, patchFiles: SourceFile[]): Build {
    const from = this.gather(name, at, assets, patchFiles);
    const key = JSON.stringify([name, from.commit?.id, from.patches.map(({ file }) => file.text)]);
    const builds = kept.get(assets.model) ?? [];
    const entry = builds.find((old) => old.key === key && sameFiles(old.from, from)) ?? {
      key,
      from,
      build: assemble(name, from, assets),
    };
    kept.set(assets.model, [entry, ...builds.filter((old) => old !== entry)].slice(0, KEPT_BUILDS));
    return entry.build;
  }

  differences(from: Build, to: Build, assets: Assets, patchFiles: SourceFile[]): TreeDifference[] {
    const [a, b] = [from, to].map(({ name }) => parseTreeName(name, buildOption(name)).revision);
    const others = this.source.differingPaths(a, b).filter((path) => !TREE_FILES.includes(path));
    const touched = [from, to].flatMap(({ c }) => [...c!.unpatched.keys()]);
    const read = [...others.slice(0, MOST_FILES_TO_COMPARE), ...touched];
    const [before, after] = [from, to].map(({ name }) =>
      this.textsOf(name, read, assets, patchFiles),
    );
    const lines = [...new Set([...before.keys(), ...after.keys()])].flatMap((file) =>
      differingLines(file, before.get(file) ?? "", after.get(file) ?? ""),
    );
    const witnesses = witnessesOf(
      lines.map((line) => ({ ...line, line: line.at })),
      translations.get(to)!,
    );
    return [
      ...lines.map(({ at: _at, ...line }, i) => ({ ...line, witnesses: witnesses[i] })),
      ...others.slice(MOST_FILES_TO_COMPARE).map((file): TreeDifference => ({
        kind: "added",
        file,
        line: 1,
        text: "(not read)",
        witnesses: null,
      })),
    ];
  }

  textsOf(
    build: string,
    paths: string[],
    assets: Assets,
    patchFiles: SourceFile[],
  ): Map<string, string> {
    const { name, files, patches } = this.gather(build, buildOption(build), assets, patchFiles);
    const more = this.read(name.revision, paths).files;
    const patched = new PatchedTree(new Map([...more, ...files]), name.base.name);
    for (const patch of patches) patched.apply(patch.file.name, patch);
    return patched.files();
  }

  /** Reads what a build needs, and translates nothing. Throws InputError. */
  gather(build: string, at: SourceRange, assets: Assets, patchFiles: SourceFile[]): Ingredients {
    const name = parseTreeName(build, at);
    if (name.patches.length > C_PATCH_LIMITS.perBuild)
      refuse(at, `a build may have at most ${C_PATCH_LIMITS.perBuild} C patches`);
    const patches = name.patches.map((word): NamedPatch => {
      const file = findCPatch(word, assets, patchFiles);
      if (!this.patches.has(file)) this.patches.set(file, readCPatch(file));
      return { ...this.patches.get(file)!, file: { name: word.name, text: file.text } };
    });
    try {
      const paths = [LANDMARK, ...TREE_FILES, ...patches.flatMap(touchedPaths)];
      const read = this.read(name.revision, [...new Set(paths)]);
      if (!read.files.has(LANDMARK))
        throw new UnreadableTree(`${name.base.name} is not PostgreSQL: it has no ${LANDMARK}`);
      return { ...read, name, patches };
    } catch (error) {
      if (error instanceof UnreadableTree) throw new MissingTree(name.base.range, error.message);
      throw error;
    }
  }

  private read(revision: string | null, paths: string[]): TreeFiles {
    const known = this.seen.get(revision);
    const wanted = paths.filter((path) => !known?.asked.has(path));
    if (wanted.length > 0) {
      const { commit, files } = this.source.read(known?.commit?.id ?? revision, wanted);
      this.seen.set(revision, {
        commit,
        files: new Map([...(known?.files ?? []), ...files]),
        asked: new Set([...(known?.asked ?? []), ...wanted]),
      });
    }
    const { commit, files } = this.seen.get(revision)!;
    const found = paths.filter((path) => files.has(path));
    return { commit, files: new Map(found.map((path) => [path, files.get(path)!])) };
  }
}

/** All that builds with these patches may read. A patch that cannot be read is refused later. */
export function pathsToRead(patchFiles: SourceFile[]): string[] {
  const touched = (file: SourceFile): string[] => {
    try {
      return touchedPaths(readCPatch(file));
    } catch {
      return [];
    }
  };
  return [LANDMARK, ...TREE_FILES, ...patchFiles.flatMap(touched)];
}

/** Changes whenever anything that the build is made of does. */
export function digestOf({ commit, files, patches }: Ingredients): string {
  const tree = commit ? [{ name: commit.id, text: "" }] : listFiles(files);
  return hashFiles([...tree, ...patches.map(({ file }) => file)]);
}

function sameFiles({ files: a }: TreeFiles, { files: b }: TreeFiles): boolean {
  return a.size === b.size && [...a].every(([path, text]) => b.get(path) === text);
}

function listFiles(files: ReadonlyMap<string, string>): SourceFile[] {
  return [...files].map(([name, text]) => ({ name, text }));
}

function describeTree(version: string, commit: CommitInfo | null): string {
  return commit
    ? `PostgreSQL ${version} at commit ${commit.id.slice(0, 11)} (${commit.date}), compiled from its C`
    : `PostgreSQL ${version}, compiled from its C`;
}

function assemble(name: string, from: Ingredients, assets: Assets): Build {
  const { commit, patches } = from;
  const patched = new PatchedTree(from.files, from.name.base.name);
  for (const patch of patches) patched.apply(patch.file.name, patch);
  const texts = patched.files();
  const translation = translateTree(texts, assets);
  const { version, base, changes, files, translated } = translation;
  const lines = patched.changedLines();
  const changedLines = witnessesOf(lines, translation).map((witnesses, i) => ({
    ...lines[i],
    witnesses,
  }));
  const deleted = [...from.files.keys()].filter((path) => !texts.has(path));
  const evidence = "read from source";
  const build: Build = {
    name,
    base,
    changes,
    provenance: [
      { kind: "base", name: from.name.base.name, evidence, note: describeTree(version, commit) },
      ...patches.map(({ file, subjects }): Provenance => ({
        kind: "patch",
        name: file.name,
        evidence,
        note: subjects.join("; "),
      })),
    ],
    tree: {
      version,
      commit,
      patches: patches.map(({ file, subjects }) => ({ name: file.name, subjects })),
    },
    // A patch outside the translated code changes no generated file, yet it changes the verdict.
    modelHash: hashFiles([...files, ...patches.map(({ file }) => file)]),
    files,
    c: {
      files: [
        ...listFiles(texts),
        ...deleted.map((name) => ({ name, text: "" })),
        ...assets.adapters,
      ],
      translated,
      unpatched: new Map([...from.files].filter(([path]) => !TREE_FILES.includes(path))),
      changedLines,
    },
    patchedLines: changedLines
      .filter(({ kind, witnesses }) => kind === "added" && witnesses)
      .map(({ patch, file, line }) => ({ patch, file, line })),
    origin: (range) => range,
  };
  translations.set(build, translation);
  return build;
}
