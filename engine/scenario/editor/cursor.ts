import { type Document, type ParsedNode, type YAMLMap, isMap, isScalar, isSeq, visit } from "yaml";
import type { Catalog } from "../../core/catalog";
import { withCatalogKeys } from "../schema/catalog-keys";
import { type JsonSchema, childSchema, jsonSchemaOf, stepSchema } from "../schema/json-schema";
import { STEPS, type StepKind } from "../schema/steps";
import { document } from "../schema/document";
import { parseYaml } from "../yaml/read-yaml";
import { SourceText } from "../yaml/source-text";

/** Put at the cursor, so that even an empty place has a node in the tree. */
const MARK = "\ue000";

export interface Cursor {
  /** For a key, the schema of its mapping. */
  schema: JsonSchema;
  /** `either`: a word alone on its line or in its list item, which a colon would make a key. */
  role: "key" | "value" | "either";
  /** Whether the key already has its colon. */
  hasColon: boolean;
  /** The mapping's other keys. */
  siblings: string[];
  inLane: boolean;
  /** The scalar's text on each side of the cursor, as written. */
  before: string;
  after: string;
  names: Names;
}

/** What the text names so far, as well as can be told while it is half typed. */
export interface Names {
  nodes: Set<string>;
  sessions: Set<string>;
  clients: Set<string>;
  databases: Set<string>;
  slots: Set<string>;
}

/** Undefined in comments and where the format has nothing. */
export function findCursor(text: string, offset: number, catalog: Catalog): Cursor | undefined {
  const marked = new SourceText(text.slice(0, offset) + MARK + text.slice(offset), "");
  const yaml = parseYaml(marked);
  const holds = (node: ParsedNode | null): boolean =>
    !!node && node.range[0] <= offset && offset < node.range[1];
  let node = yaml.contents;
  let schema: JsonSchema | undefined = withCatalogKeys(jsonSchemaOf(document), catalog);
  let role: Cursor["role"] = "either";
  let siblings: string[] = [];
  let steps = 0;
  while (node && holds(node) && schema && !isScalar(node)) {
    if (isSeq(node)) {
      [node, schema, role] = [node.items.find(holds) ?? null, childSchema(schema, 0), "either"];
      continue;
    }
    if (!isMap(node)) return undefined;
    const keys = keysIn(node);
    const step: JsonSchema | undefined = stepIn(schema);
    if (step) {
      steps++;
      const kind = keys.find((key): key is StepKind => Object.hasOwn(STEPS, key));
      // A step may begin with its session or node, before any key says what it is.
      const isInValue = node.items.some(({ value }) => holds(value));
      schema = kind || isInValue ? withCatalogKeys(stepSchema(kind ?? "sql"), catalog) : step;
    }
    const pair = node.items.find(({ key, value }) => holds(key) || holds(value));
    if (!pair) return undefined;
    if (holds(pair.key)) [node, role, siblings] = [pair.key, "key", keys];
    else {
      const ownLine = marked.text.slice(pair.key.range[1], pair.value!.range[0]).includes("\n");
      schema = childSchema(schema, isScalar(pair.key) ? pair.key.source : "");
      [node, role] = [pair.value, ownLine ? "either" : "value"];
    }
  }
  if (!node || !holds(node) || !schema || !isScalar(node)) return undefined;
  const rest = marked.text.slice(offset + 1, marked.lineAround(offset).end);
  const before = marked.text.slice(node.range[0], offset).replace(/^(?:["']|[|>].*)/, "");
  return {
    schema: stepIn(schema) ?? schema,
    role,
    hasColon: /^[\w-]*:/.test(rest),
    siblings,
    inLane: steps > (role === "key" ? 1 : 0),
    before,
    after: marked.text.slice(offset + 1, node.range[1]),
    names: collectNames(yaml, text),
  };
}

function stepIn(schema: JsonSchema): JsonSchema | undefined {
  return [schema, ...(schema.anyOf ?? [])].find(({ subject }) => subject === "step");
}

function keysIn(node: YAMLMap): string[] {
  return node.items.flatMap(({ key }) => (isScalar(key) && key.source ? key.source : []));
}

function collectNames(yaml: Document, text: string): Names {
  const names: Names = {
    nodes: new Set(),
    sessions: new Set(["main"]),
    clients: new Set(),
    databases: new Set(["postgres"]),
    slots: new Set(),
  };
  const byKey = new Map([
    ["nodes", names.nodes],
    ["race", names.sessions],
    ["session", names.sessions],
    ["hold", names.sessions],
    ["connect", names.clients],
    ["database", names.databases],
  ]);
  visit(yaml, {
    Pair(_, { key, value }) {
      const found = isMap(value) ? keysIn(value) : isScalar(value) ? [value.source ?? ""] : [];
      const set = isScalar(key) ? byKey.get(key.source ?? "") : undefined;
      for (const name of found) if (/^[\w-]+$/.test(name)) set?.add(name);
    },
  });
  const creations =
    /pg_(?:create|copy)_(?:physical|logical)_replication_slot ?\( ?(?:slot_name ?=> ?)?'(\w+)'(?:, ?'(?!test_decoding)(\w+)')?/gi;
  for (const [, first, copy] of text.matchAll(creations)) names.slots.add(copy ?? first);
  for (const follower of [...names.nodes].slice(1)) names.slots.add(follower);
  if (names.nodes.size === 0) names.nodes.add("primary");
  return names;
}
