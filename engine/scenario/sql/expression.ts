import { refuse, shorten, type SourceRange } from "../../core/diagnostics";
import type { Argument, CallOutput } from "../../core/program";
import type { Row } from "../../core/result";
import { modelNumber } from "../../core/lsn";
import type { Column, SqlType } from "../../core/catalog";
import type { Compilation } from "./compilation";
import { type Datum, readLiteral, toNumber } from "./values";

/** What an expression is evaluated against, once the model has made the statement's calls. */
export interface Context {
  outputs: CallOutput[];
  row: Row;
  /** The rows that aggregates run over. */
  group: Row[];
}

export interface Expression {
  type: SqlType;
  /** The heading that PostgreSQL gives its column. */
  name: string;
  range: SourceRange;
  /** Its value, where that is known before the run. */
  constant?: { value: Datum };
  /** How the model computes it, where it can be a function's argument. */
  argument?: Argument;
  /** Whether `argument` may turn out NULL, and is safe to evaluate a second time. */
  nullable?: boolean;
  /** For a record. */
  fields?: { columns: Column[]; row: (context: Context) => Row | undefined };
  /** Asks for the model calls that its value needs. An argument's calls are nested instead. */
  plan: () => (context: Context) => Datum;
}

export interface RelationColumn extends Column {
  /** In a join: the name of its side, which its key in a row starts with. */
  table?: string;
}

export interface Relation {
  /** As column references may qualify it. */
  name: string;
  /** The view or function behind it. */
  origin: string;
  /** What `*` stands for. */
  columns: RelationColumn[];
  rows: (outputs: CallOutput[]) => Row[];
}

export interface Scope {
  compilation: Compilation;
  relation: Relation | null;
  /** Whether the server evaluates an expression here exactly once, as the model does. */
  once: boolean;
  /** Where aggregates are allowed, this notes what the select list has used. */
  usage?: { aggregate: boolean; column: SourceRange | null };
}

export const NO_NAME = "?column?";
export const INTEGERS: SqlType[] = ["integer", "numeric"];

export function constant(type: SqlType, value: Datum, range: SourceRange): Expression {
  return {
    type,
    name: NO_NAME,
    range,
    constant: { value },
    argument: asArgument(type, value),
    plan: () => () => value,
  };
}

function asArgument(type: SqlType, value: Datum): Argument {
  if (value === null || type === "text" || type === "unknown") return value;
  return type === "boolean" ? value === "t" : modelNumber(toNumber(value));
}

/** `compute` evaluates the operands that it needs. */
export function lazy(
  type: SqlType,
  range: SourceRange,
  operands: Expression[],
  compute: (values: (() => Datum)[]) => Datum,
): Expression {
  if (operands.every((operand) => operand.constant)) {
    return constant(type, compute(operands.map((operand) => () => operand.constant!.value)), range);
  }
  const plan: Expression["plan"] = () => {
    const evaluators = operands.map((operand) => operand.plan());
    return (context) => compute(evaluators.map((evaluate) => () => evaluate(context)));
  };
  return { type, name: NO_NAME, range, plan };
}

export function computed(
  type: SqlType,
  range: SourceRange,
  operands: Expression[],
  compute: (...values: Datum[]) => Datum,
): Expression {
  return lazy(type, range, operands, (values) => compute(...values.map((value) => value())));
}

/** Like `computed`, but NULL if any operand is. */
export function strict(
  type: SqlType,
  range: SourceRange,
  operands: Expression[],
  compute: (...values: string[]) => Datum,
): Expression {
  return computed(type, range, operands, (...values) =>
    values.includes(null) ? null : compute(...(values as string[])),
  );
}

/** Gives a quoted literal its type, and refuses a value of another type. */
export function coerce(expression: Expression, type: SqlType, what: string): Expression {
  const { range } = expression;
  if (expression.type === type || (expression.type === "integer" && type === "numeric"))
    return expression;
  if (expression.type !== "unknown")
    refuse(range, `${what} must be of type ${type}, not ${expression.type}`);
  const text = expression.constant?.value ?? null;
  const value = text === null ? null : readLiteral(text, type);
  if (value === undefined) refuse(range, `"${shorten(text ?? "")}" is not a valid ${type}`);
  return constant(type, value, range);
}

/** Brings values that are compared, or that stand for each other, to one type. */
export function unify(operands: Expression[], what: string): Expression[] {
  const types = operands.map((operand) => operand.type).filter((type) => type !== "unknown");
  const type =
    types[0] === "integer" && types.includes("numeric") ? "numeric" : (types[0] ?? "text");
  if (type === "record" || type === "void")
    refuse(operands[0].range, `${what} cannot be of type ${type}`);
  return operands.map((operand) =>
    type === "xid" && operand.type === "integer" ? operand : coerce(operand, type, what),
  );
}
