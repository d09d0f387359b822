import type { Node, ResTarget, SelectStmt } from "libpg-query";
import type { Call } from "../../core/program";
import { words } from "./compilation";

// The model cannot evaluate a WHERE clause. Where a view's column feeds a function, the clause
// must be plain enough to hand over as arguments; these recognise such clauses.

const SLOT_ARGUMENTS = ["active_pid", "xmin", "catalog_xmin", "restart_lsn", "confirmed_flush_lsn"];

export function viewOf(select: SelectStmt): string | undefined {
  const [item, second] = select.fromClause ?? [];
  return item && !second && "RangeVar" in item ? item.RangeVar.relname : undefined;
}

export function onlyTarget(select: SelectStmt): ResTarget | undefined {
  const [target, second] = select.targetList ?? [];
  return target && !second && "ResTarget" in target ? target.ResTarget : undefined;
}

export function columnName(node: Node | undefined): string | undefined {
  return node && "ColumnRef" in node ? words(node.ColumnRef.fields).at(-1) : undefined;
}

export function conjuncts(node: Node | undefined): Node[] {
  if (!node) return [];
  return "BoolExpr" in node && node.BoolExpr.boolop === "AND_EXPR"
    ? node.BoolExpr.args!.flatMap(conjuncts)
    : [node];
}

/** The two sides of `column OPERATOR value`, in either order. */
export function columnTest(
  node: Node,
  operator: "=" | "<>",
): { column: string; value: Node } | undefined {
  if (!("A_Expr" in node)) return undefined;
  const { kind, name, lexpr, rexpr } = node.A_Expr;
  if (kind !== "AEXPR_OP" || words(name).join() !== operator || !lexpr || !rexpr) return undefined;
  const column = columnName(lexpr) ?? columnName(rexpr);
  return column === undefined ? undefined : { column, value: columnName(lexpr) ? rexpr : lexpr };
}

/** The text that a condition requires `column` to equal. */
export function requiredText(node: Node, column: string): string | undefined {
  const test = columnTest(node, "=");
  return test?.column === column && "A_Const" in test.value
    ? test.value.A_Const.sval?.sval
    : undefined;
}

export function chosenSlot(select: SelectStmt): string | undefined {
  if (viewOf(select) !== "pg_replication_slots") return undefined;
  return conjuncts(select.whereClause)
    .map((each) => requiredText(each, "slot_name"))
    .find(Boolean);
}

/** `SELECT column FROM pg_replication_slots WHERE slot_name = '...'` as a model call. */
export function slotColumnCall(select: SelectStmt): Call | undefined {
  const column = columnName(onlyTarget(select)?.val) ?? "";
  const slot = chosenSlot(select);
  const plain =
    conjuncts(select.whereClause).length === 1 && !select.limitCount && !select.limitOffset;
  return slot && plain && SLOT_ARGUMENTS.includes(column)
    ? { function: `slot_${column}`, args: [slot] }
    : undefined;
}
