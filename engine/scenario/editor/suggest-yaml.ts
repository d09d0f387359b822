import {
  type JsonSchema,
  alternatives,
  describeType,
  keysOf,
  stepSchema,
} from "../schema/json-schema";
import { holdableProcesses } from "../resolve";
import { LANE_STEPS, STEPS, type StepKind } from "../schema/steps";
import type { Cursor } from "./cursor";
import { suggestSql } from "./suggest-sql";
import { type Suggestion, type Vocabulary, suggest } from "./suggestion";

const VERDICTS = [
  { name: "holds", documentation: "No invariant or check is violated." },
  { name: "violated", documentation: "Some invariant or check is violated." },
  { name: "incomplete", documentation: "A limit was reached, or a hold was not." },
];

/** Keys that are of no use without more, with that filled in. Lines are indented from the step's dash. */
const STEP_SNIPPETS: Partial<Record<StepKind, string>> = {
  hold: "hold: ${1:checkpointer}\n  at: $0",
  fail: "fail: ${1:checkpointer}\n  at: $0",
  connect: "connect: ${1:consumer}\n  slot: $0",
  race: "race:\n    ${1:a}:\n      - $2\n    ${3:c}:\n      - ${0:CHECKPOINT}",
  check: "check:\n    $0",
  set: "set: { $0 }",
};

export function suggestAt(cursor: Cursor, vocabulary: Vocabulary): Suggestion[] {
  const { role, schema, before } = cursor;
  const mayBeKey = role === "key" || (role === "either" && /^[\w.+~-]*$/.test(before));
  const keys = mayBeKey ? suggestKeys(cursor, vocabulary) : [];
  return role === "key"
    ? keys
    : [...keys, ...alternatives(schema).flatMap((each) => suggestValues(each, cursor, vocabulary))];
}

function suggestKeys(cursor: Cursor, vocabulary: Vocabulary): Suggestion[] {
  const { schema, siblings, hasColon, inLane } = cursor;
  const key = (name: string, value: JsonSchema, snippet: string = `${name}: `): Suggestion => ({
    kind: "property",
    name,
    detail: describeType(value),
    documentation: value.description,
    snippet: hasColon ? undefined : snippet,
  });
  let keys = keysOf(schema).map(([name, value]) => key(name, value));
  if (schema.subject === "step") {
    const kinds = Object.keys(inLane ? LANE_STEPS : STEPS) as StepKind[];
    const first = siblings.length <= 1;
    const leading = keysOf(stepSchema("sql")).slice(1);
    keys = [
      ...kinds.map((kind) =>
        key(kind, stepSchema(kind).properties![kind], first ? STEP_SNIPPETS[kind] : undefined),
      ),
      ...leading.map(([name, value]) => key(name, value)),
    ];
  }
  const named = alternatives(schema).flatMap(({ propertyNames }) =>
    propertyNames ? suggestValues(propertyNames, cursor, vocabulary) : [],
  );
  return [...keys, ...named].filter(({ name }) => !siblings.includes(name));
}

function suggestValues(schema: JsonSchema, cursor: Cursor, vocabulary: Vocabulary): Suggestion[] {
  const { names, before } = cursor;
  const listed =
    schema.enum ?? schema.examples ?? (schema.type === "boolean" ? ["true", "false"] : undefined);
  if (listed) return suggest("value", listed);
  const background = holdableProcesses(vocabulary.catalog);
  const sessions = [...names.sessions].filter(
    (name) => !background.includes(name) && !names.clients.has(name),
  );
  switch (schema.subject) {
    case "sql":
    case "step":
      return suggestSql(cursor, vocabulary);
    case "node":
      return suggest("variable", names.nodes, "node");
    case "session":
      return suggest("variable", sessions, "session");
    case "database":
      return suggest("variable", names.databases, "database");
    case "client":
      return suggest("variable", names.clients, "streaming client");
    case "slot":
      return suggest("variable", names.slots, "slot");
    case "process":
      return [
        ...suggest("variable", sessions, "session"),
        ...suggest("variable", names.clients, "this client's walsender"),
        ...suggest("value", background, "server process"),
      ];
    case "function":
      return suggest("function", vocabulary.functions);
    case "point":
      if (/^after\s/.test(before)) return suggest("function", vocabulary.functions);
      return [
        {
          kind: "keyword",
          name: "after",
          snippet: "after ",
          documentation: "Acts when the function returns, not when it is entered.",
        },
        ...suggest("function", vocabulary.functions),
        ...suggest("event", vocabulary.injectionPoints, "injection point"),
      ];
    case "build": {
      const joiner = /([+~])[\w.-]*$/.exec(before)?.[1];
      if (!joiner) return suggest("module", vocabulary.bases);
      return joiner === "+"
        ? suggest("module", vocabulary.patches, "patch")
        : suggest("module", vocabulary.changes, "upstream change");
    }
    case "outcome":
      return [
        ...suggest("keyword", VERDICTS),
        ...suggest("value", vocabulary.invariants, "invariant"),
      ];
    case "cost":
      return suggest("value", vocabulary.costs ?? []);
    default:
      return [];
  }
}
