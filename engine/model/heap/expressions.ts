/** @source execExprInterp.c */

enum ExprEvalOp {
  EEOP_CONST,
  EEOP_VAR,
  /** Takes the top value for a column of the new row. Without a name it is the next column. */
  EEOP_ASSIGN,
  /** Leaves the row alone unless the top value is true. */
  EEOP_QUAL,
  EEOP_NOT,
  EEOP_ISNULL,
  EEOP_AND,
  EEOP_OR,
  EEOP_EQ,
  EEOP_LT,
  EEOP_GT,
  EEOP_ADD,
  EEOP_SUB,
  EEOP_MUL,
  EEOP_DIV,
  EEOP_MOD,
}
const {
  EEOP_CONST,
  EEOP_VAR,
  EEOP_ASSIGN,
  EEOP_QUAL,
  EEOP_NOT,
  EEOP_ISNULL,
  EEOP_AND,
  EEOP_OR,
  EEOP_EQ,
  EEOP_LT,
  EEOP_GT,
  EEOP_ADD,
  EEOP_SUB,
  EEOP_MUL,
  EEOP_DIV,
  EEOP_MOD,
} = ExprEvalOp;

interface ExprEvalStep {
  opcode: ExprEvalOp;
  /** A constant, or in `text` the name of a column. */
  operand: ColumnValue;
}

/** The running statement's WHERE and then its values, in postfix order. */
interface ExprState {
  steps_len: number;
  steps: FixedArray<ExprEvalStep, typeof MAX_EXPRESSION_STEPS>;
}

const statement_expr = local<ExprState>();

/**
 * @source execExpr.c
 * @wal 0
 */
function ExprEvalPushStep(opcode: ExprEvalOp, kind: ValueKind, number: number, text: Name): void {
  const step = statement_expr.steps[statement_expr.steps_len];
  step.opcode = opcode;
  step.operand.kind = kind;
  step.operand.number = number;
  step.operand.text = text;
  statement_expr.steps_len++;
}

/**
 * Raises the errors that come before any row is read.
 * @source execExpr.c
 */
function ExecInitExpr(relation: RelationData): void {
  let by_position = 0;
  for (let i = 0; i < statement_expr.steps_len; i++) {
    const step = statement_expr.steps[i];
    const attname = step.operand.text;
    if (step.opcode === EEOP_VAR && attnameAttNum(relation, attname) === InvalidAttrNumber)
      ereport(ERROR, `column "${attname}" does not exist`, { code: "42703" });
    if (step.opcode !== EEOP_ASSIGN) continue;
    if (attname === "") by_position++;
    else RequireAttribute(relation, attname);
  }
  if (by_position > CountLiveAttributes(relation))
    ereport(ERROR, "INSERT has more expressions than target columns", { code: "42601" });
}

/** Whether the old row qualifies. If so, the statement's values are in the new one. */
function ExecInterpExpr(relation: RelationData, oldtuple: TupleData, newtuple: TupleData): boolean {
  const stack = local<FixedArray<ColumnValue, typeof MAX_EXPRESSION_STEPS>>();
  let depth = 0;
  let attnum = InvalidAttrNumber;

  for (let i = 0; i < statement_expr.steps_len; i++) {
    const opcode = statement_expr.steps[i].opcode;
    const operand = statement_expr.steps[i].operand;
    if (opcode === EEOP_CONST || opcode === EEOP_VAR) {
      if (opcode === EEOP_CONST) copy(stack[depth], operand);
      else copy(stack[depth], oldtuple.values[attnameAttNum(relation, operand.text)]);
      depth++;
      continue;
    }

    const top = stack[depth - 1];
    if (opcode === EEOP_ISNULL) {
      SetBooleanValue(top, top.kind === VALUE_NULL);
    } else if (opcode === EEOP_NOT) {
      if (top.kind !== VALUE_NULL) SetBooleanValue(top, top.number === 0);
    } else {
      depth--;
      if (opcode === EEOP_QUAL) {
        if (top.number === 0) return false;
      } else if (opcode === EEOP_ASSIGN) {
        attnum = operand.text === "" ? attnum + 1 : attnameAttNum(relation, operand.text);
        while (relation.attrs[attnum].attname === "") attnum++;
        if (top.kind !== VALUE_DEFAULT) coerce_to_target_type(top, relation.attrs[attnum]);
        MakeUnique(top);
        copy(newtuple.values[attnum], top);
      } else {
        ExecEvalOperator(opcode, stack[depth - 1], top);
      }
    }
  }
  return true;
}

/**
 * Tells one call of such a function as gen_random_uuid() from every other.
 * @helper
 */
function MakeUnique(value: ColumnValue): void {
  if (value.kind === VALUE_UNCOMPUTED && value.number === 1)
    value.number = GetXLogInsertRecPtr() + MyProcNumber;
}

/** @helper */
function SetBooleanValue(result: ColumnValue, truth: boolean): void {
  clear(result);
  result.kind = VALUE_BOOLEAN;
  result.number = truth ? 1 : 0;
}

/**
 * Leaves the result in `left`.
 * @helper
 */
function ExecEvalOperator(opcode: ExprEvalOp, left: ColumnValue, right: ColumnValue): void {
  const a = left.number;
  const b = right.number;
  const unknown = left.kind === VALUE_NULL || right.kind === VALUE_NULL;

  if (opcode === EEOP_AND || opcode === EEOP_OR) {
    const decisive = opcode === EEOP_OR ? 1 : 0;
    if (right.kind !== VALUE_NULL && b === decisive) copy(left, right);
    else if (unknown && (left.kind === VALUE_NULL || a !== decisive)) clear(left);
  } else if (unknown) {
    clear(left);
  } else if (left.kind === VALUE_UNCOMPUTED || right.kind === VALUE_UNCOMPUTED) {
    NotComputed("an operator on the value of such a function as now()");
  } else if (left.kind === VALUE_TEXT || right.kind === VALUE_TEXT) {
    if (opcode !== EEOP_EQ) NotComputed("any operator but = and <> on text");
    if (left.kind < VALUE_TEXT || right.kind < VALUE_TEXT)
      NotComputed("a comparison of text with another type");
    SetBooleanValue(left, left.text === right.text);
  } else if (left.kind === VALUE_WIDE || right.kind === VALUE_WIDE) {
    NotComputed("an operator on a fraction, or on a number of more than 32 bits");
  } else if (opcode <= EEOP_GT) {
    SetBooleanValue(left, opcode === EEOP_EQ ? a === b : opcode === EEOP_LT ? a < b : a > b);
  } else {
    left.kind = VALUE_INTEGER;
    left.text = "";
    left.number = CalculateInteger(opcode, a, b);
  }
}

/** @helper */
function CalculateInteger(opcode: ExprEvalOp, a: number, b: number): number {
  const LARGEST_TERM = 0x3fffffff;
  if (opcode >= EEOP_DIV && b === 0) ereport(ERROR, "division by zero", { code: "22012" });
  if (opcode >= EEOP_DIV) return opcode === EEOP_DIV ? a / b : a % b;

  const limit = opcode === EEOP_MUL && b !== 0 ? LARGEST_TERM / Max(b, -b) : LARGEST_TERM;
  if (Max(a, -a) > limit || Max(b, -b) > LARGEST_TERM)
    NotComputed("arithmetic on numbers of more than 30 bits");
  return opcode === EEOP_ADD ? a + b : opcode === EEOP_SUB ? a - b : a * b;
}
