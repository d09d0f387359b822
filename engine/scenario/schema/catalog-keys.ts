import type { Catalog, SettingSpec } from "../../core/catalog";
import { describeStart, describeValues } from "../settings/values";
import { type JsonSchema, jsonSchemaOf } from "./json-schema";
import { expected, text } from "./values";

function settingSchema(spec: SettingSpec): JsonSchema {
  const { type, members, context, help } = spec;
  const slot = jsonSchemaOf(text("slot"));
  const examples = type === "boolean" ? ["on", "off"] : [...members.keys()];
  const restart = context === "postmaster" ? " Needs a restart." : "";
  return {
    ...(type === "slots"
      ? { anyOf: [slot, { type: "array", items: slot }] }
      : jsonSchemaOf(text())),
    description: `${help} Takes ${describeValues(spec)}. Starts as ${describeStart(spec)}.${restart}`,
    ...(examples.length > 0 && { examples }),
  };
}

function keysFrom(catalog: Catalog, keys: JsonSchema["keys"]): [string, JsonSchema][] {
  if (keys === "settings") {
    const settable = [...catalog.settings.values()].filter(({ context }) => context !== "internal");
    return settable.map((spec) => [spec.name, settingSchema(spec)]);
  }
  const columns = catalog.views.get("pg_replication_slots")?.columns ?? [];
  return [...columns, ...catalog.slotFacts].map(({ name, help }) => [
    name,
    { ...jsonSchemaOf(expected), description: help || "As in `pg_replication_slots`." },
  ]);
}

/** The schema with the catalog's settings and slot columns filled in. */
export function withCatalogKeys(schema: JsonSchema, catalog: Catalog): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (_, value: JsonSchema | null) => {
    if (typeof value?.keys !== "string") return value;
    const filled = Object.fromEntries(keysFrom(catalog, value.keys));
    return { ...value, keys: undefined, properties: { ...filled, ...value.properties } };
  }) as JsonSchema;
}
