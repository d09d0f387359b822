import type { Assets, SourceFile } from "../core/assets";
import { CHANGES } from "../builds/changes";
import { PATCH_EXTENSION, stemOf } from "../builds/name";
import { describePatch } from "../builds/patch-info";
import { BASES, describeBase } from "../builds/releases";
import type { Routine } from "../core/catalog";
import { InputError } from "../core/diagnostics";
import type { Term, Vocabulary } from "../scenario";
import { invariantNames } from "../scenario/check-names";
import { knownNames } from "../scenario/other-builds";

/** The names of all builds together: half-typed text does not say which build is meant. */
export function editorVocabulary(assets: Assets, patchFiles: SourceFile[]): Vocabulary {
  const patches = [...patchFiles, ...assets.patches];
  const catalog = knownNames(assets, patchFiles);
  const terms = (names: string[], detail?: string): Term[] =>
    names.map((name) => ({ name, detail }));
  return {
    catalog,
    bases: BASES.map((name) => ({ name, detail: describeBase(name) })),
    changes: CHANGES.map(({ name, since, summary, evidence }) => ({
      name,
      detail: `in ${since.join(", ")}`,
      documentation: `${summary} (${evidence})`,
    })),
    patches: distinct(patches.map(patchTerm)),
    functions: [...catalog.routines.values()]
      .filter(({ holdable }) => holdable)
      .map((routine) => functionTerm(routine, patches)),
    injectionPoints: terms(catalog.injectionPoints, "injection point"),
    invariants: terms(invariantNames(catalog)),
    costs: terms([...new Set(["lock acquisitions", "waits", ...catalog.costs])]),
  };
}

function distinct(terms: Term[]): Term[] {
  const seen = new Set<string>();
  return terms.filter(({ name }) => !seen.has(name) && seen.add(name));
}

function patchTerm(file: SourceFile): Term {
  const bare = !/[/\\]/.test(file.name) && file.name.endsWith(PATCH_EXTENSION);
  const name = bare ? stemOf(file.name) : file.name;
  try {
    const { title, about, editBase, evidence } = describePatch(file);
    return {
      name,
      detail: `a patch for ${editBase}`,
      documentation: `${title} (${evidence})\n\n${about}`,
    };
  } catch (error) {
    if (error instanceof InputError) return { name };
    throw error;
  }
}

function functionTerm({ name, file, source, help }: Routine, patches: SourceFile[]): Term {
  const ofPatch = patches.some((patch) => patch.name === file);
  const detail = ofPatch ? `only with the patch ${stemOf(file)}` : (source ?? file);
  return { name, detail, documentation: help };
}
