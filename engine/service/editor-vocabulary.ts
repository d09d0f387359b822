import type { Assets, SourceFile } from "../core/assets";
import { CHANGES } from "../builds/changes";
import { PATCH_EXTENSION, stemOf } from "../builds/name";
import { describePatch } from "../builds/patch-info";
import { BASES, describeBase } from "../builds/releases";
import { PRELUDE } from "../builds/resolve";
import { builtInInvariants } from "../checker/compiler/vocabulary";
import { InputError } from "../core/diagnostics";
import type { Term, Vocabulary } from "../scenario";
import {
  holdableFunctionsIn,
  NAME_PATTERNS,
  namesIn,
  type FunctionText,
} from "../scenario/model-names";

/** The names of all builds together: half-typed text does not say which build is meant. */
export function editorVocabulary(assets: Assets, patchFiles: SourceFile[]): Vocabulary {
  const patches = [...patchFiles, ...assets.patches];
  const files = [...assets.model.filter(({ name }) => name !== PRELUDE), ...patches];
  const terms = (pattern: RegExp, known: string[] = []): Term[] =>
    distinct([...known, ...namesIn(files, pattern)].map((name) => ({ name })));
  return {
    bases: BASES.map((name) => ({ name, detail: describeBase(name) })),
    changes: CHANGES.map(({ name, since, summary, evidence }) => ({
      name,
      detail: `in ${since.join(", ")}`,
      documentation: `${summary} (${evidence})`,
    })),
    patches: distinct(patches.map(patchTerm)),
    functions: distinct(holdableFunctionsIn(files).map((found) => functionTerm(found, patches))),
    injectionPoints: terms(NAME_PATTERNS.injectionPoint).map((term) => ({
      ...term,
      detail: "injection point",
    })),
    invariants: terms(NAME_PATTERNS.invariant, Object.values(builtInInvariants)),
    costs: terms(NAME_PATTERNS.cost, ["lock acquisitions", "waits"]),
  };
}

function distinct(terms: Term[]): Term[] {
  const seen = new Set<string>();
  return terms.filter(({ name }) => !seen.has(name) && seen.add(name));
}

/** A patch's words are shown as they are, never as links or images. */
function plain(text: string): string {
  return text.replace(/[\\[\]<>]/g, "\\$&");
}

function patchTerm(file: SourceFile): Term {
  const bare = !/[/\\]/.test(file.name) && file.name.endsWith(PATCH_EXTENSION);
  const name = bare ? stemOf(file.name) : file.name;
  try {
    const { title, about, editBase, evidence } = describePatch(file);
    return {
      name,
      detail: `a patch for ${plain(editBase)}`,
      documentation: plain(`${title} (${evidence})\n\n${about}`),
    };
  } catch (error) {
    if (error instanceof InputError) return { name };
    throw error;
  }
}

function functionTerm({ name, file, comment }: FunctionText, patches: SourceFile[]): Term {
  const cFile = (/@source (\S+)/.exec(comment) ?? /@source (\S+)/.exec(file.text))?.[1];
  const detail = patches.includes(file)
    ? `only with the patch ${stemOf(file.name)}`
    : (cFile ?? file.name);
  return { name, detail, documentation: plain(comment.replace(/@\w+.*/, "").trim()) };
}
