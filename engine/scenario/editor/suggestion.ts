import type { Catalog } from "../../core/catalog";

/** A name that the editor can offer and explain. */
export interface Term {
  name: string;
  /** One short line. */
  detail?: string;
  /** Markdown. */
  documentation?: string;
}

/** The names that come from the model and the library, not from the format. */
export interface Vocabulary {
  catalog: Catalog;
  /** `master` and the releases. */
  bases: Term[];
  patches: Term[];
  changes: Term[];
  /** Model functions that are hold points. */
  functions: Term[];
  injectionPoints: Term[];
  invariants: Term[];
  costs?: Term[];
}

export type SuggestionKind =
  "property" | "value" | "keyword" | "function" | "variable" | "field" | "module" | "event";

export interface Suggestion extends Term {
  kind: SuggestionKind;
  /** What to insert, with `${1:placeholders}`, if not just the name. */
  snippet?: string;
}

export function suggest(
  kind: SuggestionKind,
  terms: Iterable<Term | string>,
  detail?: string,
): Suggestion[] {
  return [...terms].map((term) =>
    typeof term === "string" ? { kind, name: term, detail } : { kind, detail, ...term },
  );
}
