import * as z from "zod";
import { listed } from "../../core/words";
import { LANE_STEPS, STEPS, type StepKind } from "./steps";
import type { Subject } from "./values";
import { document } from "./document";

/** The part of JSON Schema that the format uses. */
export interface JsonSchema {
  $ref?: string;
  definitions?: Record<string, JsonSchema>;
  type?: string | string[];
  description?: string;
  subject?: Subject | "text" | "value";
  /** A mapping whose keys a catalog gives. */
  keys?: "settings" | "slot columns";
  examples?: string[];
  enum?: string[];

  minimum?: number;
  maximum?: number;
  anyOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  propertyNames?: JsonSchema;
  additionalProperties?: JsonSchema | boolean;
}

const converted = new Map<z.ZodType, JsonSchema>();

export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  if (!converted.has(schema)) {
    const { $schema: _, ...json } = z.toJSONSchema(schema, { target: "draft-7" });
    converted.set(schema, json as JsonSchema);
  }
  return converted.get(schema)!;
}

export function stepSchema(kind: StepKind): JsonSchema {
  return jsonSchemaOf(STEPS[kind]);
}

/** The whole format, for editors that take a JSON Schema. */
export function scenarioJsonSchema(): JsonSchema {
  const link = (schema: JsonSchema, name: string): JsonSchema =>
    JSON.parse(JSON.stringify(schema), (_, value: JsonSchema | null) => {
      if (value?.subject === "step") return { $ref: `#/definitions/${name}` };
      // Files may also write on, off, yes and no.
      return value?.type === "boolean" ? { ...value, type: ["boolean", "string"] } : value;
    }) as JsonSchema;
  const union = (kinds: object): JsonSchema => ({
    anyOf: [
      { type: "string", subject: "sql" },
      ...Object.keys(kinds).map((kind) => link(stepSchema(kind as StepKind), "laneStep")),
    ],
  });
  return {
    ...link(jsonSchemaOf(document), "step"),
    definitions: { step: union(STEPS), laneStep: union(LANE_STEPS) },
  };
}

/** The schema and, for a union, every schema in it. */
export function alternatives(schema: JsonSchema): JsonSchema[] {
  return [schema, ...(schema.subject ? [] : (schema.anyOf ?? []).flatMap(alternatives))];
}

/** The schema of a mapping's entry, or of a list's item if `key` is a number. */
export function childSchema(schema: JsonSchema, key: PropertyKey): JsonSchema | undefined {
  for (const { items, properties = {}, keys, propertyNames, additionalProperties } of alternatives(
    schema,
  )) {
    if (typeof key === "number" && items) return items;
    if (typeof key !== "string") continue;
    if (Object.hasOwn(properties, key)) return properties[key];
    if ((keys ?? propertyNames) && typeof additionalProperties === "object")
      return additionalProperties;
  }
  return undefined;
}

export function keysOf(schema: JsonSchema | undefined): [string, JsonSchema][] {
  return schema
    ? alternatives(schema).flatMap(({ properties }) => Object.entries(properties ?? {}))
    : [];
}

const SUBJECT_WORDS: Partial<Record<NonNullable<JsonSchema["subject"]>, string>> = {
  text: "text",
  sql: "SQL",
  outcome: "an outcome",
  duration: "a time",
};

/** What a schema takes, in words. */
export function describeType(schema: JsonSchema): string {
  if (schema.subject) return SUBJECT_WORDS[schema.subject] ?? `a ${schema.subject}`;
  if (schema.enum) return listed(schema.enum, "or");

  if (schema.anyOf)
    return listed(schema.anyOf.filter(({ type }) => type !== "null").map(describeType), "or");
  if (schema.type === "boolean") return "true or false";
  if (schema.type === "array") return "a list";
  if (schema.type === "object") return "a mapping";
  const { minimum = -1, maximum = Number.MAX_SAFE_INTEGER } = schema;
  if (minimum === maximum) return String(minimum);
  return `a whole number${minimum < 0 ? "" : ` from ${minimum}`}${maximum < Number.MAX_SAFE_INTEGER ? ` to ${maximum}` : ""}`;
}
