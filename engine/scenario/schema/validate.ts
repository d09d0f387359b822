import type * as z from "zod";
import { type Diagnostic, InputError, shorten, unknownName } from "../../core/diagnostics";
import {
  type JsonSchema,
  alternatives,
  childSchema,
  describeType,
  jsonSchemaOf,
  keysOf,
} from "./json-schema";
import type { Field } from "../yaml/field";

const MOST_ISSUES = 50;

/** The field's value if the schema accepts it. Otherwise each fault is reported at its place. */
export function validate<T extends z.ZodType>(schema: T, field: Field): z.output<T> {
  const result = schema.safeParse(field.value);
  if (result.success) return result.data;
  const issues = result.error.issues.flatMap((issue) => narrow(issue, [])).slice(0, MOST_ISSUES);
  const misspelt = issues
    .filter((issue) => issue.code === "unrecognized_keys")
    .map((issue) => issue.path.join());
  throw new InputError(
    issues.flatMap((issue) => {
      const parent = issue.path.slice(0, -1).reduce<Field>((at, key) => at.at(key), field);
      const key = issue.path.at(-1);
      const missing = key !== undefined && !parent.children.has(String(key));
      if (!missing)
        return explain(
          issue,
          key === undefined ? field : parent.at(key),
          schemaAt(schema, issue.path),
        );
      // A misspelt key is reported once, not again as a missing one.
      if (misspelt.includes(issue.path.slice(0, -1).join())) return [];
      const help = schemaAt(schema, issue.path)?.description ?? "";
      return [
        {
          range: parent.items[0].children.values().next().value?.keyRange ?? parent.range,
          message: `"${String(key)}" is missing. ${help}`.trim(),
        },
      ];
    }),
  );
}

export function unknownKey(what: string, key: Field, known: string[]): Diagnostic {
  const { text, range } = key;
  const [, name, separator] = /^(\w+)(:|\s*=\s*)\S/.exec(text) ?? [];
  if (known.includes(name)) {
    const replacement = text.replace(separator, ": ");
    const message = `a colon and a space must follow ${name}`;
    return {
      range,
      message,
      fix: { title: `Change to ${shorten(replacement)}`, range, replacement },
    };
  }
  return unknownName(what, shorten(text), known, range);
}

function schemaAt(schema: z.ZodType, path: PropertyKey[]): JsonSchema | undefined {
  return path.reduce<JsonSchema | undefined>(
    (at, key) => at && childSchema(at, key),
    jsonSchemaOf(schema),
  );
}

/** Of a union's branches, only the one of the right type has anything useful to say. */
function narrow(issue: z.core.$ZodIssue, prefix: PropertyKey[]): z.core.$ZodIssue[] {
  const path = [...prefix, ...issue.path];
  const fitting =
    issue.code === "invalid_union" &&
    issue.errors.find((branch) =>
      branch.some(
        (each) => each.path.length > 0 || ["unrecognized_keys", "too_small"].includes(each.code),
      ),
    );
  return fitting
    ? fitting.slice(0, MOST_ISSUES).flatMap((each) => narrow(each, path))
    : [{ ...issue, path }];
}

function explain(
  issue: z.core.$ZodIssue,
  field: Field,
  schema: JsonSchema | undefined,
): Diagnostic[] {
  if (issue.code === "unrecognized_keys") {
    const known = keysOf(schema).map(([name]) => name);
    return issue.keys
      .slice(0, MOST_ISSUES)
      .map((key) => unknownKey("key", field.at(key).key!, known));
  }
  const name = field.key ? `"${shorten(field.key.text)}"` : "this";
  const scalar = typeof field.value !== "object";
  const range = field.value === null ? field.keyRange : field.range;
  const members = schema ? alternatives(schema).flatMap((each) => each.enum ?? []) : [];
  if (scalar && members.length > 0)
    return [unknownName("value", shorten(field.text), members, range)];
  if (issue.code === "too_small" && Array.isArray(field.value))
    return [{ range, message: `${name} is an empty list` }];
  const wanted = schema ? describeType(schema) : "something else";
  return [{ range, message: `${name} must be ${wanted}, but is ${describeValue(field, wanted)}` }];
}

/** With the usual way out, where there is one. */
function describeValue(field: Field, wanted: string): string {
  if (field.value === null) return "empty";
  if (Array.isArray(field.value)) return "a list";
  if (!field.isMapping)
    return `"${shorten(field.text)}"${wanted === "a mapping" ? "; write { name: value }" : ""}`;
  if (field.flow) return "a mapping";
  return `a mapping; ${wanted === "a list" ? 'start each item with "- "' : 'text that has ": " in it needs quotes'}`;
}
