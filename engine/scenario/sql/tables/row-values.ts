// The values and conditions of INSERT, UPDATE and DELETE, as steps of the model's stack machine.
import type { A_Expr, Node } from "libpg-query";
import { shorten } from "../../../core/diagnostics";
import type { Row } from "../../../core/result";
import { parseBoolean } from "../../quantity";
import { type Compilation, listItems, words } from "../compilation";
import { compileExpression } from "../compile-expression";
import type { Relation } from "../expression";
import { useColumn } from "./names";

/** The fields of the model's ColumnValue. */
export type ModelValue = [kind: string, number: number, text: string | null];

const NULL: ModelValue = ["VALUE_NULL", 0, null];

/** Functions without effects, whose values no slot depends on. */
const UNCOMPUTED = [
  ...["now", "clock_timestamp", "statement_timestamp", "transaction_timestamp"],
  ...["random", "md5", "gen_random_uuid", "uuidv4", "uuidv7"],
];
/** These may stand around such a call. */
const HARMLESS = [...UNCOMPUTED, "repeat", "floor", "round", "left", "substr", "upper", "lower"];

const OPERATORS: Record<string, string[]> = {
  "=": ["EQ"],
  "<>": ["EQ", "NOT"],
  "<": ["LT"],
  ">": ["GT"],
  "<=": ["GT", "NOT"],
  ">=": ["LT", "NOT"],
  "+": ["ADD"],
  "-": ["SUB"],
  "*": ["MUL"],
  "/": ["DIV"],
  "%": ["MOD"],
};

function descendants(tree: unknown): Node[] {
  if (typeof tree !== "object" || tree === null) return [];
  return [tree as Node, ...Object.values(tree).flatMap(descendants)];
}

function literal(text: string, quoted: boolean): ModelValue {
  const whole = /^\s*[+-]?\d+\s*$/.test(text);
  if (whole && Math.abs(Number(text) + 0.5) < 2 ** 31)
    return [quoted ? "VALUE_QUOTED_INTEGER" : "VALUE_INTEGER", Number(text), text];
  if (whole || !quoted) return ["VALUE_WIDE", Number(whole), text];
  const truth = parseBoolean(text);
  return truth === undefined
    ? ["VALUE_TEXT", [...text].length, text]
    : ["VALUE_QUOTED_BOOLEAN", Number(truth), text];
}

/** A replay sends the statement to a server, so nothing unknown may stand around the call. */
function uncomputed(node: Node, compilation: Compilation): ModelValue | undefined {
  const parts = descendants(node);
  const called = parts.flatMap((part) => {
    if ("SQLValueFunction" in part) return "now";
    return "FuncCall" in part ? words(part.FuncCall.funcname).join(".") : [];
  });
  const name = called.find((each) => UNCOMPUTED.includes(each));
  if (name === undefined) return undefined;
  const other = called.find((each) => !HARMLESS.includes(each));
  if (other !== undefined || parts.some((part) => "SubLink" in part || "ParamRef" in part))
    compilation.uncovered(
      `${shorten(other ?? "a query")} beside ${name}()`,
      compilation.rangeOf(node),
    );
  compilation.notes.push(
    `A value made with ${name}() is not computed. It shows as <${name}>, and is taken to differ from every other.`,
  );
  return ["VALUE_UNCOMPUTED", 1, `<${name}>`];
}

/** A value that needs nothing of the server. It may use the column of `series`. */
export function compileValue(
  node: Node,
  compilation: Compilation,
  series: Relation | null = null,
): (row: Row) => ModelValue {
  if ("SetToDefault" in node) return () => ["VALUE_DEFAULT", 0, null];
  const stand = uncomputed(node, compilation);
  if (stand) return () => stand;
  const bare = "TypeCast" in node ? node.TypeCast.arg! : node;
  if ("A_Const" in bare && bare.A_Const.fval) return () => literal(bare.A_Const.fval!.fval!, false);
  if ("A_Const" in bare && bare.A_Const.sval)
    return () => literal(bare.A_Const.sval!.sval ?? "", true);

  const before = compilation.calls.length;
  const { type, range, plan } = compileExpression(node, {
    compilation,
    relation: series,
    once: false,
  });
  const evaluate = plan();
  if (compilation.calls.length > before)
    compilation.uncovered("a value that comes from the server in a row", range, "give a constant");
  return (row) => {
    const text = evaluate({ outputs: [], row, group: [] });
    if (text === null) return NULL;
    if (type === "boolean") return ["VALUE_BOOLEAN", Number(text === "t"), String(text === "t")];
    return literal(text, type !== "integer" && type !== "numeric");
  };
}

export function pushStep(compilation: Compilation, opcode: string, value: ModelValue = NULL): void {
  compilation.call("ExprEvalPushStep", `EEOP_${opcode}`, ...value);
}

/** The step that reads or assigns a column. */
export function pushColumn(compilation: Compilation, opcode: string, name: string | null): void {
  pushStep(compilation, opcode, ["VALUE_NULL", 0, name]);
}

/** Adds the steps of an expression over the columns of a table's row. */
export function pushExpression(node: Node, table: string, compilation: Compilation): void {
  const push = (each: Node): void => pushExpression(each, table, compilation);
  if (!descendants(node).some((part) => "ColumnRef" in part))
    return pushStep(compilation, "CONST", compileValue(node, compilation)({}));
  if ("ColumnRef" in node) {
    const parts = words(node.ColumnRef.fields);
    if (parts.length > 2 || (parts.length === 2 && parts[0] !== table))
      compilation.uncovered("this column reference", compilation.rangeOf(node));
    return pushColumn(compilation, "VAR", useColumn(compilation, table, parts.at(-1)!));
  }
  if ("A_Expr" in node) return pushOperator(node.A_Expr, push, compilation);
  if ("NullTest" in node) {
    push(node.NullTest.arg!);
    pushStep(compilation, "ISNULL");
    if (node.NullTest.nulltesttype === "IS_NOT_NULL") pushStep(compilation, "NOT");
  } else if ("BoolExpr" in node) {
    const opcode = node.BoolExpr.boolop!.replace("_EXPR", "");
    for (const [index, operand] of node.BoolExpr.args!.entries()) {
      push(operand);
      if (index > 0 || opcode === "NOT") pushStep(compilation, opcode);
    }
  } else compilation.uncoveredNode(node);
}

function pushOperator(node: A_Expr, push: (node: Node) => void, compilation: Compilation): void {
  const { kind, lexpr, rexpr, location } = node;
  const name = words(node.name).join(".");
  const apply = (operator: string, right: Node): void => {
    push(lexpr ?? { A_Const: { ival: {} } });
    push(right);
    for (const opcode of OPERATORS[operator]) pushStep(compilation, opcode);
  };
  const items = listItems(rexpr);
  if (kind === "AEXPR_OP" && Object.hasOwn(OPERATORS, name)) apply(name, rexpr!);
  else if (kind === "AEXPR_IN") {
    for (const [index, item] of items.entries()) {
      apply(name, item);
      if (index > 0) pushStep(compilation, name === "=" ? "OR" : "AND");
    }
  } else if (kind === "AEXPR_BETWEEN") {
    apply(">=", items[0]);
    apply("<=", items[1]);
    pushStep(compilation, "AND");
  } else {
    const { source } = compilation;
    const written = source.tokens[source.tokenIndex(location)].text;
    compilation.uncovered(`the operator ${shorten(written)} on a column`, source.rangeAt(location));
  }
}
