// psql's variables. `\gset` stores a value in the model's state, so that it works in a race too.
import type { Node, ParamRef, ResTarget, SelectStmt } from "libpg-query";
import { refuse, reject, shorten, unknownName } from "../../core/diagnostics";
import type { Argument, Call } from "../../core/program";
import type { Compilation, Variable } from "./compilation";
import { type Expression, constant } from "./expression";
import { EvaluationError } from "./primary-calls";
import { backendPidCall } from "./process-signals";
import { columnName, slotColumnCall } from "./simple-filters";
import type { Datum } from "./values";

const KEPT =
  "in a lane, \\gset keeps only constants, a function's LSN, xid or pid, such a column of one named slot, and the pid of one process";

export function compileVariable(node: ParamRef, compilation: Compilation): Expression {
  const use = compilation.source.variableAt(node.location);
  if (!use) return compilation.uncoveredNode({ ParamRef: node });
  const { name, quoted, range, nameRange } = use;
  const { variables } = compilation.context;
  const variable = variables.get(name);
  if (!variable && variables.size === 0)
    refuse(range, `no statement before this one sets the variable "${shorten(name)}" with \\gset`);
  if (!variable) reject(unknownName("variable", shorten(name), variables.keys(), nameRange));
  if (variable.kind === "lost") compilation.uncovered(`the value of :${name}`, range, KEPT);

  const type = "type" in variable ? variable.type : TYPES[variable.kind];
  if (!quoted && (type === "pg_lsn" || type === "text" || type === "boolean"))
    refuse(range, `psql would put this value in without quotes`, `:'${name}'`);
  if (variable.kind === "constant")
    return constant(quoted ? "unknown" : "integer", variable.value, range);
  const shownAs = quoted || type !== "xid" ? type : "integer";
  if (variable.kind === "shown") {
    const read = (): string => {
      const value = compilation.values.get(name);
      if (value === undefined) throw new EvaluationError('syntax error at or near ":"', "42601");
      return value;
    };
    return { type: shownAs, name: "?column?", range, plan: () => read };
  }
  const argument = { function: `psql_get_${variable.kind}`, args: [variable.index] };
  const plan: Expression["plan"] = () => {
    const index = compilation.call(argument.function, variable.index);
    return ({ outputs }) => outputs[index]?.value ?? null;
  };
  return {
    type: shownAs,
    name: "?column?",
    range,
    argument,
    plan,
  };
}

/** As psql does, which stores nothing unless there is exactly one row. */
export function storeRow(
  variables: Map<string, string>,
  prefix: string,
  { columns, rows }: { columns: string[]; rows: Datum[][] },
): void {
  if (rows.length !== 1) return;
  rows[0].forEach((value, index) => {
    if (value === null) variables.delete(prefix + columns[index]);
    else variables.set(prefix + columns[index], value);
  });
}

const TYPES = { lsn: "pg_lsn", xid: "xid", pid: "integer" } as const;

function kindOf({ type }: Expression, { function: name }: Call): keyof typeof TYPES | undefined {
  if (type === "pg_lsn") return "lsn";
  return type === "xid" ? "xid" : name.endsWith("_pid") ? "pid" : undefined;
}

function isCall(argument: Argument | undefined): argument is Call {
  return typeof argument === "object" && argument !== null;
}

/** The call that reads again what a column of a query showed, since the model cannot see rows. */
function rereading(
  select: SelectStmt,
  target: Expression,
  compilation: Compilation,
): Call | undefined {
  const written = (select.targetList as { ResTarget: ResTarget }[]).map((each) => each.ResTarget);
  const named = written.find(({ name, val }) => (name ?? columnName(val)) === target.name);
  const isStar = written.some(({ val }) => columnName(val) === "*");
  const column = named ? columnName(named.val) : isStar ? target.name : undefined;
  const val: Node = { ColumnRef: { fields: [{ String: { sval: column } }] } };
  const alone = { ...select, targetList: [{ ResTarget: { val } }] };
  const ofView = slotColumnCall(alone) ?? backendPidCall(alone, compilation);
  if (ofView || compilation.context.inLane) return ofView;

  // The LSN that a slot's creation, copy or advance returns is where it leaves the slot.
  const slot = compilation.slots.at(-1);
  const isField = named && "A_Indirection" in named.val!;
  const returned = column === "lsn" || column === "end_lsn" || isField;
  const makesSlot = compilation.calls.some((call) =>
    /_replication_slot(?:_advance)?$/.test(call.function),
  );
  return returned && makesSlot && slot
    ? { function: "slot_position_lsn", args: [slot] }
    : undefined;
}

/**
 * Plans the select list of a statement that ends in \gset, and stores its columns. A variable whose
 * value the model cannot keep is refused only where it is used.
 */
export function planStoring(
  select: SelectStmt,
  targets: Expression[],
  prefix: string,
  compilation: Compilation,
): ReturnType<Expression["plan"]>[] {
  const { variables } = compilation.context;
  const store = (target: Expression, source: Argument | undefined): number | undefined => {
    const name = prefix + target.name;
    const index = [...new Set([...variables.keys(), name])].indexOf(name);
    const kind = isCall(source) ? kindOf(target, source) : undefined;
    const value = target.constant?.value;
    const type = target.type === "unknown" ? "text" : target.type;
    // What a lane's query shows depends on the schedule, and is not part of the state.
    const shown: Variable = compilation.context.inLane ? { kind: "lost" } : { kind: "shown", type };
    const fallback: Variable = value ? { kind: "constant", type, value } : shown;
    variables.set(name, kind ? { kind, index } : fallback);
    return kind && compilation.call(`psql_set_${kind}`, index, source!);
  };
  const plain = !select.fromClause && !select.whereClause && !select.limitCount;
  return targets.map((target) => {
    const direct = plain && !target.nullable ? target.argument : undefined;
    const index = isCall(direct) ? store(target, direct) : undefined;
    if (index !== undefined) return ({ outputs }) => outputs[index]?.value ?? null;
    const evaluate = target.plan();
    store(
      target,
      plain && target.nullable ? target.argument : rereading(select, target, compilation),
    );
    return evaluate;
  });
}
