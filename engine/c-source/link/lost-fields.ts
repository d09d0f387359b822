// A patch may rename or remove a field that the model or an invariant goes by. They would then look
// at a word that nothing writes, and see no harm.
import { OPTIONAL_FIELDS } from "../layers";
import type { Program } from "../lower/program";
import { quoted } from "../lower/types";
import type { Division } from "./seam";

/** Ends every run, at the start of the first node, if such a field is gone. */
export const REQUIRE_FIELDS = "RequireSharedFields";

export function requireFields(program: Program, division: Division, version: number): string {
  const { functions } = program.model.model;
  const isUsed = (field: string): boolean => {
    const use = new RegExp(`\\.${field}\\b`);
    return [...functions.values()].some(
      ({ name, node, fileText, events }) =>
        (division.kept.has(name) || division.forChecks.has(name)) &&
        !division.emptied.has(name) &&
        (use.test(fileText.slice(node.start!, node.end!)) ||
          events.some(({ target }) => use.test(target))),
    );
  };
  const [reason] = [...program.structs.shared].flatMap(([struct, { at, fields }]) =>
    [...program.model.fieldsOf(struct).keys()].flatMap((field) => {
      const { upTo = 0, beside = field } = OPTIONAL_FIELDS[field] ?? {};
      const isThere = fields.includes(field) || fields.includes(beside) || version <= upTo;
      return isThere || !isUsed(field)
        ? []
        : `${at}: the lab cannot translate ${struct} without its field ${field}, which the invariants and the rest of the server go by`;
    }),
  );
  const body = reason ? `untranslated(${quoted(reason)});` : "";
  return `/** @helper */\nfunction ${REQUIRE_FIELDS}(): void {${body}}`;
}
