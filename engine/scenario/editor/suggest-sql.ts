import type { Catalog, Column, Parameter, SqlFunction } from "../../core/catalog";
import { describeValues } from "../settings/values";
import { DECODING_OPTIONS, PLUGINS } from "../sql/decoding-options";
import { INJECTION_ACTIONS, signature } from "../sql/signature";
import { otherFunctions } from "../sql/functions";
import type { Cursor } from "./cursor";
import { type Suggestion, type Vocabulary, suggest } from "./suggestion";

const STATEMENTS: Suggestion[] = [
  { name: "SELECT", snippet: "SELECT ", documentation: "Calls functions and reads views." },
  {
    name: "CHECKPOINT",
    documentation:
      "Asks the checkpointer for a checkpoint, or a standby's for a restartpoint, and waits.",
  },
  { name: "BEGIN" },
  { name: "COMMIT" },
  { name: "ROLLBACK" },
  {
    name: "INSERT",
    snippet: "INSERT INTO ${1:t} VALUES (${2:1})",
    documentation: "Every database starts with `t (i int)`.",
  },
  { name: "CREATE TABLE", snippet: "CREATE TABLE ${1:u} (i int)" },
  { name: "DROP TABLE", snippet: "DROP TABLE ${1:u}" },
  { name: "VACUUM", documentation: "Removes dead catalog rows that no snapshot or slot needs." },
  { name: "SET", snippet: "SET ", documentation: "Changes a setting for this session." },
  { name: "SHOW", snippet: "SHOW " },
  { name: "ALTER SYSTEM", snippet: "ALTER SYSTEM SET " },
  {
    name: "DO",
    snippet: "DO \\$\\$ BEGIN PERFORM $0; EXCEPTION WHEN OTHERS THEN NULL; END \\$\\$",
  },
].map((statement) => ({ kind: "keyword", ...statement }));

const CLAUSES = ["FROM", "WHERE", "ORDER BY", "LIMIT"];

interface OpenCall {
  name: string;
  /** The text of each argument so far. */
  args: string[];
}

export function suggestSql({ before, after, names }: Cursor, vocabulary: Vocabulary): Suggestion[] {
  const { statement, call, inString } = scanBefore(before);
  const { catalog } = vocabulary;
  const definition = catalog.functions.get(call?.name ?? "")?.at(-1);
  const parameter = definition && call && currentParameter(definition, call);
  const literals = (): Suggestion[] => {
    if (definition?.variadic && call && call.args.length > definition.parameters.length)
      return suggest(
        "value",
        (call.args.length - definition.parameters.length) % 2 === 1 ? DECODING_OPTIONS : [],
      );
    if (parameter?.role === "slot" || /slot_name *(?:=|<>) *'?\w*$/i.test(statement))
      return suggest("variable", names.slots, "slot");
    if (parameter?.role === "point")
      return suggest("event", vocabulary.injectionPoints, "injection point");
    return suggest(
      "value",
      parameter?.role === "plugin"
        ? PLUGINS
        : parameter?.role === "action"
          ? INJECTION_ACTIONS
          : [],
    );
  };
  if (inString) return literals();
  if (/^\s*\w*$/.test(statement)) return STATEMENTS;
  if (/^\s*(?:(?:alter\s+system\s+)?(?:re)?set|show)\s+\w*$/i.test(statement)) {
    return [...catalog.settings].map(([name, spec]) => ({
      kind: "property",
      name,
      detail: describeValues(spec),
      documentation: spec.help,
    }));
  }
  if (!/\b(?:select|perform)\b/i.test(statement)) return [];
  const functions = [...catalog.functions.values()].map((overloads) =>
    functionSuggestion(overloads, /^\w*\(/.test(after)),
  );
  if (/\bfrom\s+\w*$/i.test(statement)) {
    const views = [...catalog.views].map(([name, { help, columns }]) => ({
      name,
      documentation: `${help}\n\n${columns.map((column) => column.name).join(", ")}`,
    }));
    return [...suggest("module", views, "view"), ...functions];
  }
  return [
    ...literals().map((literal) => ({ ...literal, snippet: `'${literal.name}'` })),
    ...(definition && call ? namedArguments(definition, call, /^\w* *=>/.test(after)) : []),
    ...suggest(
      "field",
      columnsIn(statement + after.split(";")[0], catalog).map(({ name, type }) => ({
        name,
        detail: type,
      })),
    ),
    ...functions,
    ...suggest("function", otherFunctions()),
    ...suggest("keyword", call ? [] : CLAUSES),
  ];
}

/** The statement that the cursor is in, and the innermost call that is still open there. */
function scanBefore(sql: string): {
  statement: string;
  call: OpenCall | undefined;
  inString: boolean;
} {
  let open: OpenCall[] = [];
  let start = 0;
  let word = "";
  let inString = false;
  for (const { 0: token, index } of sql.matchAll(/'[^']*'?|--.*|\w+|\S/g)) {
    inString = token.startsWith("'") && (token.length === 1 || !token.endsWith("'"));
    const args = open.at(-1)?.args ?? [];
    if (token === ";") [open, start] = [[], index + 1];
    else if (token === "(") open.push({ name: word, args: [""] });
    else if (token === ")") open.pop();
    else if (token === ",") args.push("");
    else if (args.length > 0) args[args.length - 1] += token;
    word = token.toLowerCase();
  }
  return { statement: sql.slice(start), call: open.at(-1), inString };
}

function nameOf(argument: string): string | undefined {
  return /^(\w+)(?:=>|:=)/.exec(argument)?.[1].toLowerCase();
}

function currentParameter({ parameters }: SqlFunction, { args }: OpenCall): Parameter | undefined {
  const name = nameOf(args.at(-1)!);
  return name
    ? parameters.find((parameter) => parameter.name === name)
    : parameters[args.length - 1];
}

function namedArguments(
  { parameters, variadic }: SqlFunction,
  { args }: OpenCall,
  hasArrow: boolean,
): Suggestion[] {
  if (variadic || !/^\w*$/.test(args.at(-1)!)) return [];
  const given = args
    .slice(0, -1)
    .map((argument, index) => nameOf(argument) ?? parameters[index]?.name);
  return parameters
    .filter(({ name, unnamed }) => !unnamed && !given.includes(name))
    .map(({ name, type, omitted }) => ({
      kind: "property",
      name,
      detail: typeof omitted === "boolean" ? `${type}, ${omitted} by default` : type,
      snippet: hasArrow ? undefined : `${name} => ${type === "boolean" ? `\${1:${!omitted}}` : ""}`,
    }));
}

function columnsIn(statement: string, { views, functions }: Catalog): Column[] {
  const source = /\bfrom\s+(?:pg_catalog\.)?(\w+)/i.exec(statement)?.[1].toLowerCase() ?? "";
  const columns = views.get(source)?.columns ?? functions.get(source)?.[0].returns;
  return Array.isArray(columns) ? columns : [];
}

function functionSuggestion(overloads: SqlFunction[], hasBracket: boolean): Suggestion {
  const [definition] = overloads;
  const { name } = definition;
  const required = definition.parameters.filter(({ omitted }) => omitted === undefined);
  const placeholders = required.map(({ name, type, role }, index) => {
    const placeholder = (text: string): string => `\${${index + 1}:${text}}`;
    if (role === "plugin") return `'${PLUGINS[0]}'`;
    if (type === "text") return `'${placeholder(role === "action" ? "wait" : name)}'`;
    if (definition.variadic) return placeholder("NULL");
    return placeholder(type === "pg_lsn" ? "pg_current_wal_lsn()" : name);
  });
  return {
    kind: "function",
    name,
    detail: signature(overloads.at(-1)!),
    documentation: definition.help,
    snippet: hasBracket ? undefined : `${name}(${placeholders.join(", ")})`,
  };
}
