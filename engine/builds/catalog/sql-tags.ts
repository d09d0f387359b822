import type {
  Column,
  ExtraArgument,
  Parameter,
  SqlFunction,
  SqlType,
  View,
} from "../../core/catalog";
import { fieldsOf, type Scanned } from "./scan";
import type { TagReader } from "./tag-reader";

/** The declarations of an interface. Only the unfolded model and patch files have several. */
export type Interfaces = (name: string) => Scanned[];

const TYPES: Record<string, Pick<Parameter, "type" | "role">> = {
  text: { type: "text" },
  name: { type: "text" },
  timestamptz: { type: "text" },
  boolean: { type: "boolean" },
  integer: { type: "integer" },
  bigint: { type: "integer" },
  oid: { type: "integer" },
  numeric: { type: "numeric" },
  pg_lsn: { type: "pg_lsn" },
  xid: { type: "xid" },
  slot: { type: "text", role: "slot" },
  plugin: { type: "text", role: "plugin" },
  point: { type: "text", role: "point" },
  action: { type: "text", role: "action" },
  pid: { type: "integer", role: "pid" },
};

/** Any other type of the model prints as text. */
const FIELD_TYPES = new Map<string, SqlType>([
  ["boolean", "boolean"],
  ["number", "integer"],
  ["Oid", "integer"],
  ["Pid", "integer"],
  ["XLogRecPtr", "pg_lsn"],
  ["TransactionId", "xid"],
]);

function readType(tag: TagReader): Pick<Parameter, "type" | "role"> {
  return TYPES[tag.oneOf(Object.keys(TYPES))];
}

export function readRow(tag: TagReader, interfaces: Interfaces): Column[] {
  if (tag.peek() === "(") return tag.list(() => ({ name: tag.name(), type: readType(tag).type }));
  const row = tag.name();
  const fields = interfaces(row).flatMap(fieldsOf);
  if (fields.length === 0) tag.refuse(`"${row}" is neither a type nor an interface with fields`);
  return [...new Map(fields.map((field) => [field.name, field])).values()].map(
    ({ name, type, help }) => ({ name, type: FIELD_TYPES.get(type) ?? "text", help }),
  );
}

function readParameter(tag: TagReader): Parameter {
  const unnamed = [",", ")", "="].includes(tag.peek(1));
  const name = unnamed ? tag.peek() : tag.name();
  return {
    name,
    ...readType(tag),
    ...(unnamed && { unnamed }),
    ...(tag.skip("=") && { omitted: tag.constant() }),
  };
}

function readExtra(tag: TagReader, parameters: Parameter[]): ExtraArgument {
  const names = parameters.map(({ name }) => name);
  if (tag.skip("nulls")) return { kind: "nulls" };
  if (tag.skip("nargs")) return { kind: "nargs" };
  if (tag.peek(1) !== "(") return { kind: "constant", value: tag.constant() };
  const kind = tag.oneOf(["length", "prefixed"]);
  tag.oneOf(["("]);
  const parameter = names.indexOf(tag.oneOf(names));
  const prefix = kind === "prefixed" && tag.oneOf([","]) && tag.text();
  tag.oneOf([")"]);
  return prefix === false ? { kind: "length", parameter } : { kind: "prefixed", parameter, prefix };
}

export function readSqlFunction(tag: TagReader, interfaces: Interfaces): SqlFunction {
  tag.standsOn("function");
  const found: SqlFunction = {
    name: tag.name(),
    model: tag.declaration.name,
    parameters: [],
    variadic: null,
    returns: "void",
    setOf: false,
    readOnly: false,
    primaryOnly: false,
    strict: true,
    passing: [],
    extension: null,
    help: tag.declaration.help,
  };
  tag.list(() =>
    tag.skip("variadic")
      ? (found.variadic = tag.name())
      : found.parameters.push(readParameter(tag)),
  );
  tag.oneOf(["->"]);
  found.setOf = tag.skip("setof");
  if (!found.setOf && Object.hasOwn(TYPES, tag.peek())) found.returns = readType(tag).type;
  else if (found.setOf || !tag.skip("void")) found.returns = readRow(tag, interfaces);
  tag.options({
    readonly: () => (found.readOnly = true),
    primary: () => (found.primaryOnly = true),
    nonstrict: () => (found.strict = false),
    passing: () => (found.passing = tag.list(() => readExtra(tag, found.parameters))),
    from: () => (found.extension = tag.name()),
  });
  return found;
}

export function readView(tag: TagReader, interfaces: Interfaces): View {
  tag.standsOn("function");
  const { name: model, help } = tag.declaration;
  return { name: tag.name(), model, columns: readRow(tag, interfaces), help };
}
