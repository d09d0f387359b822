import type { A_Const, A_Indirection, ColumnRef, Node, TypeCast, TypeName } from "libpg-query";
import { refuse, reject, shorten, type SourceRange, unknownName } from "../../core/diagnostics";
import type { Column, SqlType } from "../../core/catalog";
import { MissingName } from "../missing-name";
import { type Compilation, words } from "./compilation";
import { compileCase, compileCoalesce } from "./conditionals";
import {
  type Expression,
  INTEGERS,
  NO_NAME,
  type Relation,
  type RelationColumn,
  type Scope,
  coerce,
  constant,
  strict,
} from "./expression";
import { compileFunction } from "./functions";
import {
  compileBooleanTest,
  compileConnective,
  compileNullTest,
  compileOperator,
} from "./operators";
import { compileSubquery } from "./select";
import { readLiteral, toDatum } from "./values";
import { compileVariable } from "./variables";

const TYPES = new Map<string, SqlType>([
  ["text", "text"],
  ["name", "text"],
  ["varchar", "text"],
  ["timestamptz", "text"],
  ["bool", "boolean"],
  ["int4", "integer"],
  ["int8", "integer"],
  ["numeric", "numeric"],
  ["pg_lsn", "pg_lsn"],
  ["xid", "xid"],
]);

export function compileExpression(node: Node, scope: Scope): Expression {
  const { compilation } = scope;
  if ("A_Const" in node) return compileConstant(node.A_Const, compilation);
  if ("ColumnRef" in node) return compileColumn(node.ColumnRef, scope);
  if ("FuncCall" in node) return compileFunction(node.FuncCall, scope);
  if ("TypeCast" in node) return compileCast(node.TypeCast, scope);
  if ("A_Indirection" in node)
    return fieldOf(compileExpression(node.A_Indirection.arg!, scope), node.A_Indirection, scope);
  if ("A_Expr" in node) return compileOperator(node.A_Expr, scope);
  if ("BoolExpr" in node) return compileConnective(node.BoolExpr, scope);
  if ("NullTest" in node) return compileNullTest(node.NullTest, scope);
  if ("BooleanTest" in node) return compileBooleanTest(node.BooleanTest, scope);
  if ("SubLink" in node) return compileSubquery(node.SubLink, scope);
  if ("CoalesceExpr" in node) return compileCoalesce(node.CoalesceExpr, scope);
  if ("CaseExpr" in node) return compileCase(node.CaseExpr, scope);
  if ("SQLValueFunction" in node && node.SQLValueFunction.op === "SVFOP_CURRENT_TIMESTAMP") {
    const call = {
      funcname: [{ String: { sval: "now" } }],
      location: node.SQLValueFunction.location,
    };
    return { ...compileFunction(call, scope), name: "current_timestamp" };
  }
  if ("ParamRef" in node) return compileVariable(node.ParamRef, compilation);
  return compilation.uncoveredNode(node);
}

/** A whole number that is known before the run, or null. */
export function compileInteger(node: Node, compilation: Compilation, what: string): number | null {
  const expression = coerce(
    compileExpression(node, { compilation, relation: null, once: false }),
    "integer",
    what,
  );
  if (!expression.constant)
    compilation.uncovered(`anything but a constant as ${what}`, expression.range);
  return expression.constant.value === null ? null : Number(expression.constant.value);
}

export function typeNamed(
  typeName: TypeName,
  compilation: Compilation,
): { name: string; type: SqlType } {
  compilation.only(typeName, "names", "typemod");
  const name = words(typeName.names)
    .join(".")
    .replace(/^pg_catalog\./, "");
  const type = TYPES.get(name);
  if (!type)
    compilation.uncovered(
      `the type ${shorten(name)}`,
      compilation.source.rangeAt(typeName.location),
    );
  return { name, type };
}

function compileConstant(node: A_Const, compilation: Compilation): Expression {
  const range = compilation.source.rangeAt(node.location);
  if (node.isnull) return constant("unknown", null, range);
  if (node.sval) return constant("unknown", node.sval.sval ?? "", range);
  if (node.boolval) return constant("boolean", toDatum(node.boolval.boolval ?? false), range);
  if (node.ival) return constant("integer", String(node.ival.ival ?? 0), range);
  const large = readLiteral(node.fval?.fval ?? "", "integer");
  return constant(
    "integer",
    large ?? compilation.uncovered("constants other than whole numbers, text and booleans", range),
    range,
  );
}

function findColumn(columns: Column[], name: string, range: SourceRange, table?: string): Column {
  const column = columns.find((each) => each.name === name);
  if (column) return column;
  const names = columns.map((each) => each.name);
  throw new MissingName(unknownName("column", shorten(name), names, range), {
    code: "42703",
    message: `column ${table ? `${table}.${name}` : `"${name}"`} does not exist`,
  });
}

/** The relation that a column reference reads. */
export function relationOf(node: ColumnRef, { compilation, relation }: Scope): Relation {
  const parts = words(node.fields);
  const range = compilation.source.rangeAt(node.location);
  if (!relation) {
    const name = shorten(parts.join("."));
    refuse(
      range,
      `there is no column "${name}" here; text takes single quotes`,
      parts.length === 1 ? `'${name}'` : undefined,
    );
  }
  if (parts.length === 1) return relation;
  const tables = relation.columns.map(({ table = relation.name }) => table);
  if (parts.length > 2 || !tables.includes(parts[0]))
    reject(unknownName("table", shorten(parts[0]), new Set(tables), range));
  return { ...relation, columns: relation.columns.filter((_, at) => tables[at] === parts[0]) };
}

function compileColumn(node: ColumnRef, scope: Scope): Expression {
  const { columns } = relationOf(node, scope);
  const parts = words(node.fields);
  const range = scope.compilation.source.rangeAt(node.location, 2 * (parts.length - 1));
  const column = findColumn(columns, parts.at(-1)!, range, parts.at(-2));
  if (columns.filter(({ name }) => name === column.name).length > 1)
    refuse(range, `column reference "${shorten(column.name)}" is ambiguous`);
  if (scope.usage) scope.usage.column ??= range;
  return columnValue(column, range);
}

export function columnValue({ name, type, table }: RelationColumn, range: SourceRange): Expression {
  const key = table === undefined ? name : `${table}.${name}`;
  return {
    type,
    name,
    range,
    plan:
      () =>
      ({ row }) =>
        toDatum(row[key]),
  };
}

export function fieldOf(record: Expression, node: A_Indirection, scope: Scope): Expression {
  const compilation: Compilation = scope.compilation;
  const [name, ...more] = words(node.indirection);
  if (!record.fields || more.length > 0 || "A_Indices" in node.indirection![0])
    compilation.uncovered("this subscript or field", record.range);
  if (name === "*") {
    refuse(
      record.range,
      `(f()).* calls the function once for each column; write SELECT * FROM ${record.name}(...)`,
    );
  }
  const { columns, row } = record.fields;
  const { type } = findColumn(columns, name, compilation.source.rangeOf(name));
  const plan: Expression["plan"] = () => {
    record.plan();
    return (context) => toDatum(row(context)?.[name]);
  };
  return { type, name, range: record.range, plan };
}

function compileCast(node: TypeCast, scope: Scope): Expression {
  const operand = compileExpression(node.arg!, scope);
  const { name: typeName, type } = typeNamed(node.typeName!, scope.compilation);
  const name =
    operand.name === NO_NAME || ("TypeCast" in node.arg! && operand.constant)
      ? typeName
      : operand.name;
  const from = operand.type;
  if (from === type || (INTEGERS.includes(from) && INTEGERS.includes(type)))
    return { ...operand, type, name };
  if (from === "unknown" || (from === "text" && operand.constant)) {
    return { ...coerce({ ...operand, type: "unknown" }, type, "the value"), name };
  }
  if (from !== "text" && type !== "text")
    scope.compilation.uncovered(`a cast from ${from} to ${type}`, operand.range);
  const cast = strict(type, operand.range, [operand], (value) =>
    from === "boolean" ? String(value === "t") : (readLiteral(value, type) ?? null),
  );
  return { ...cast, name };
}
