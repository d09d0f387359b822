import type { FuncCall, Node } from "libpg-query";
import type { SqlFunction, SqlType } from "../../core/catalog";
import { refuse, shorten } from "../../core/diagnostics";
import type { CallOutput } from "../../core/program";
import type { Row } from "../../core/result";
import type { Named } from "../scenario";
import { bindArguments, missingFunction } from "./arguments";
import { type Compilation, notCovered, words } from "./compilation";
import { compileExpression } from "./compile-expression";
import { type Expression, INTEGERS, type Scope, coerce, constant } from "./expression";
import { FORMULAS } from "./formulas";
import { forbidDeferring, planPrimaryCall } from "./primary-calls";
import { type Datum, compareData, formatRecord, toDatum, toNumber } from "./values";

interface Aggregate {
  /** Any type, if absent. */
  takes?: SqlType[];
  /** Its operand's, if absent. */
  gives?: SqlType;
  /** Of the values other than NULL, in ascending order. */
  of: (values: string[]) => Datum | undefined;
}

const ORDERED: SqlType[] = ["text", "integer", "numeric", "pg_lsn"];

export const AGGREGATES = new Map<string, Aggregate>([
  ["count", { gives: "integer", of: (values) => String(values.length) }],
  ["min", { takes: ORDERED, of: (values) => values[0] }],
  ["max", { takes: ORDERED, of: (values) => values.at(-1) }],
  ["bool_and", { takes: ["boolean"], of: (values) => values[0] }],
  ["bool_or", { takes: ["boolean"], of: (values) => values.at(-1) }],
  [
    "sum",
    {
      takes: INTEGERS,
      of: (values) => values[0] && String(values.reduce((sum, each) => sum + toNumber(each), 0n)),
    },
  ],
]);

export function otherFunctions(): string[] {
  return [...FORMULAS.keys(), ...AGGREGATES.keys(), "coalesce"];
}

const CLOCKS = ["now", "clock_timestamp"];
const STILL_CLOCK = "Times are equal unless a pass_time step lies between them.";

const ADVICE = new Map([
  [
    "pg_sleep",
    "every step waits until the servers are quiet, and a pass_time step moves the clock",
  ],
  ["generate_series", "it is covered only as the rows of an INSERT"],
]);

/** A call of a model function that has been checked, but not yet added to the statement. */
export interface ModelCall extends Named {
  definition: SqlFunction;
  argument: Expression["argument"];
  /** Adds it, and returns the way to its output, which is undefined where the result is NULL. */
  plan: () => (outputs: CallOutput[]) => CallOutput | undefined;
}

export function functionName(node: FuncCall, compilation: Compilation): Named {
  const parts = words(node.funcname);
  const extension = compilation.context.catalog.functions.get(parts.at(-1)!)?.[0].extension;
  const schema = extension ? "public" : "pg_catalog";
  return compilation.unqualified(parts, node.location, schema);
}

export function compileFunction(node: FuncCall, scope: Scope): Expression {
  const { compilation } = scope;
  const { name, range } = functionName(node, compilation);
  if (AGGREGATES.has(name)) return compileAggregate(node, { name, range }, scope);
  const formula = FORMULAS.get(name);
  if (CLOCKS.includes(name)) compilation.notes.push(STILL_CLOCK);
  if (!formula) {
    const call = compileModelCall(node, scope);
    if (call.definition.setOf) compilation.uncovered(`${name} here`, range, "call it in FROM");
    return callValue(call);
  }
  compilation.only(node, "funcname", "args", "funcformat");
  const args = node.args ?? [];
  if (
    args.length > formula.takes.length ||
    args.length < formula.takes.length - (formula.optional ?? 0)
  )
    refuse(range, `${name} takes (${formula.takes.join(", ")})`);
  const operands = args.map((each, index) =>
    coerce(compileExpression(each, scope), formula.takes[index], `an argument of ${name}`),
  );
  return { ...formula.build(operands, range, scope), name };
}

export function compileModelCall(node: FuncCall, scope: Scope): ModelCall {
  const { compilation } = scope;
  const { name, range } = functionName(node, compilation);
  const overloads =
    compilation.context.catalog.functions.get(name) ?? refuseFunction(node, { name, range }, scope);
  compilation.only(node, "funcname", "args", "funcformat");
  const bound = bindArguments({ name, range }, overloads, node.args ?? [], scope);
  const { definition, args, operands, options } = bound;
  if (!definition.readOnly && !scope.once) {
    compilation.uncovered(
      `${name} where it may run for each row, or not at all`,
      range,
      "call it by itself",
    );
  }
  if (definition.strict && operands.some((operand) => operand.constant?.value === null)) {
    return { name, range, definition, argument: undefined, plan: () => () => undefined };
  }
  const call = { function: definition.model, args };
  const plan: ModelCall["plan"] = () => {
    // The model takes NULL for 0, so a subquery is also read by itself to tell the two apart.
    const subqueries = operands.filter((operand) => definition.strict && operand.nullable);
    const evaluators = subqueries.map((operand) => operand.plan());
    compilation.calls.push(...options);
    if (!definition.readOnly) forbidDeferring(compilation);
    const output = planPrimaryCall(call, scope.once || !definition.primaryOnly, compilation);
    return (outputs) =>
      evaluators.some((evaluate) => evaluate({ outputs, row: {}, group: [] }) === null)
        ? undefined
        : output(outputs);
  };
  return { name, range, definition, argument: call, plan };
}

/** A function that cannot return its value, such as a built text, emits it as a row. */
export function scalarOf(output: CallOutput | undefined): Datum {
  return output?.value ?? toDatum(output?.rows[0]?.value);
}

/** A call's result as one value. For a set of records, `current` gives the record at hand. */
export function callValue(call: ModelCall, current?: (row: Row) => Row): Expression {
  const {
    name,
    range,
    definition: { returns },
  } = call;
  if (!Array.isArray(returns)) {
    if (call.argument === undefined) return { ...constant(returns, null, range), name };
    const plan: Expression["plan"] = () => {
      const output = call.plan();
      return ({ outputs }) =>
        returns === "void" && output(outputs) ? "" : scalarOf(output(outputs));
    };
    return { type: returns, name, range, argument: call.argument, plan };
  }
  let output: ReturnType<ModelCall["plan"]> | undefined;
  const fields: Expression["fields"] = {
    columns: returns,
    row: ({ outputs, row }) => (current ? current(row) : output?.(outputs)?.rows[0]),
  };
  const plan: Expression["plan"] = () => {
    if (!current) output = call.plan();
    return (context) => {
      const row = fields.row(context);
      return row ? formatRecord(returns.map((column) => toDatum(row[column.name]))) : null;
    };
  };
  return { type: "record", name, range, fields, plan };
}

function refuseFunction(node: FuncCall, { name, range }: Named, scope: Scope): never {
  const { compilation } = scope;
  const what = `the function ${shorten(name)}`;
  if (otherFunctions().includes(name)) compilation.uncovered(`${what} here`, range);
  if (ADVICE.has(name)) compilation.uncovered(what, range, ADVICE.get(name));
  const known = [...compilation.context.catalog.functions.keys(), ...FORMULAS.keys()];
  const diagnostic = notCovered("the function", { name, range }, known);
  throw missingFunction(diagnostic, name, node.args ?? [], scope);
}

function compileAggregate(node: FuncCall, { name, range }: Named, scope: Scope): Expression {
  const { compilation, usage } = scope;
  compilation.only(node, "funcname", "args", "funcformat", "agg_star");
  if (!usage) refuse(range, `the aggregate ${name} is not allowed here`);
  usage.aggregate = true;
  const args: Node[] = node.args ?? [];
  if (args.length !== 1 && !(node.agg_star && name === "count"))
    refuse(range, `${name} takes one argument`);
  const operand = node.agg_star
    ? constant("integer", "1", range)
    : compileExpression(args[0], { ...scope, once: false, usage: undefined });
  const { takes, gives = operand.type, of } = AGGREGATES.get(name)!;
  if (takes && !takes.includes(operand.type)) {
    refuse(range, `there is no function ${name}(${operand.type})`);
  }
  const plan: Expression["plan"] = () => {
    const evaluate = operand.plan();
    return (context) => {
      const values = context.group.flatMap((row) => evaluate({ ...context, row }) ?? []);
      return of(values.sort((a, b) => compareData(a, b, operand.type))) ?? null;
    };
  };
  return { type: gives, name, range, plan };
}
