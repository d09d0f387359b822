import type {
  HoldOutcome,
  RunResult,
  SourceRange,
  StatementResult,
  Trace,
} from "../../../engine/client";
import { counted, statusesAfter } from "../../../engine/view";
import { shorten } from "../../base/ui/format";

const LONGEST_TEXT = 64;
const SHOWN_ROWS = 20;
const WIDEST_TABLE = 64;
const TELLING_COLUMNS = ["slot_name", "restart_lsn", "wal_status", "invalidation_reason"];

/** What became of one step, to be shown at the end of its last line. */
export interface StepResult {
  line: number;
  tone: "plain" | "held" | "warning" | "violated";
  text: string;
  /** Preformatted, for the hover. */
  detail: string;
}

/** A block step's range ends at the start of the next line. */
export function lastLine({ line, endLine, endColumn }: SourceRange): number {
  return endColumn === 1 && endLine > line ? endLine - 1 : endLine;
}

/** A background process works on no text of its own: it gets that of who waits for it, or what began last. */
export function rangeOfStep(trace: Trace, index: number): SourceRange | null {
  const { steps } = trace;
  const step = steps[index];
  if (!step || step.range) return step?.range ?? null;
  const waiter = statusesAfter(trace, index).findIndex(
    ({ blockedBy, awaits }) => !awaits && blockedBy.includes(step.process),
  );
  const awaited = steps.findLast((other, at) => at < index && other.process === waiter)?.range;
  if (awaited) return awaited;
  const marks = steps
    .slice(0, index + 1)
    .flatMap((other) => (other.scenarioStep === step.scenarioStep ? other.marks : []));
  const started = marks.findLast(({ kind, range }) => range && kind !== "result");
  return started?.range ?? null;
}

function aligned(cells: string[][]): string[] {
  const widths = cells[0].map((_, index) => Math.max(...cells.map((row) => row[index].length)));
  const [head, ...body] = cells.map((row) =>
    row.map((cell, i) => cell.padEnd(widths[i])).join(" | "),
  );
  return [head, widths.map((width) => "-".repeat(width)).join("-+-"), ...body];
}

/** As psql prints it. A table that is too wide for the hover is turned, with what matters on top. */
function table({ columns, rows }: StatementResult): string {
  const cells = [columns, ...rows.slice(0, SHOWN_ROWS)].map((row) => row.map((cell) => cell ?? ""));
  const upright = aligned(cells);
  const rank = ([name, ...values]: string[]): number =>
    TELLING_COLUMNS.includes(name) ? 0 : values.some(Boolean) ? 1 : 2;
  const [head, ...fields] = columns.map((_, index) => cells.map((row) => row[index]));
  const turned = aligned([head, ...fields.sort((a, b) => rank(a) - rank(b))]);
  const isWide = upright[0].length > Math.max(WIDEST_TABLE, turned[0].length);
  return [...(isWide ? turned : upright), `(${counted(rows.length, "row")})`].join("\n");
}

/** A few rows in a line. Of a wide result, only the columns that tell how a slot is doing. */
function inBrief({ columns, rows }: StatementResult): string {
  const telling = TELLING_COLUMNS.map((name) => columns.indexOf(name)).filter(
    (index) => index >= 0,
  );
  const isWide = columns.length > TELLING_COLUMNS.length && telling.length > 1;
  const values = (row: (string | null)[]): string[] =>
    isWide ? telling.flatMap((index) => row[index] ?? []) : row.map((cell) => cell ?? "NULL");
  const text = rows.map((row) => values(row).join(" | ")).join("; ");
  return rows.length === 1 || (rows.length > 1 && text.length <= LONGEST_TEXT)
    ? text
    : counted(rows.length, "row");
}

function ofStatement(statement: StatementResult): Omit<StepResult, "line"> {
  const { error, columns } = statement;
  if (error) {
    const lines = [
      `ERROR ${error.code}: ${error.message}`,
      error.detail && `DETAIL: ${error.detail}`,
      error.hint && `HINT: ${error.hint}`,
    ];
    return {
      tone: "warning",
      text: `ERROR: ${error.message}`,
      detail: lines.filter(Boolean).join("\n"),
    };
  }
  if (columns.length === 0) return { tone: "plain", text: "ok", detail: "" };
  return { tone: "plain", text: inBrief(statement) || "ok", detail: table(statement) };
}

function ofHold({ kind, outcome, optional, point, stack }: HoldOutcome): Omit<StepResult, "line"> {
  const calls = stack.map((name, depth) => `${"  ".repeat(depth)}${name}`).join("\n");
  if (outcome === "never reached")
    return {
      tone: optional ? "plain" : "warning",
      text: outcome,
      detail: `Never reached ${point}.`,
    };
  const verb = outcome === "blocked" ? "blocked on the way" : kind === "hold" ? "held" : "failed";
  const innermost = stack.slice(-2);
  const place =
    innermost.join(" › ").length > LONGEST_TEXT - verb.length - 4 ? innermost.slice(-1) : innermost;
  return {
    tone: "held",
    text: stack.length > 0 ? `${verb} in ${place.join(" › ")}` : verb,
    detail: calls,
  };
}

export function stepResults(
  { results, holds, violations, trace }: RunResult,
  showsHolds: boolean,
): StepResult[] {
  const found: StepResult[] = [];
  const add = (range: SourceRange | null | undefined, result: Omit<StepResult, "line">): void => {
    if (!range) return;
    const next = { ...result, line: lastLine(range), text: shorten(result.text, LONGEST_TEXT) };
    if (!found.some(({ line, text }) => line === next.line && text === next.text)) found.push(next);
  };
  for (const statement of results) add(statement.range, ofStatement(statement));
  for (const hold of showsHolds ? holds : []) add(hold.range, ofHold(hold));
  for (const { invariant, message, step } of violations) {
    if (step === null || !trace.steps[step]) continue;
    const { range, process } = trace.steps[step];
    const who = range ? "" : `${trace.processes[process].name} `;
    add(rangeOfStep(trace, step), {
      tone: "violated",
      text: `${who}breaks ${invariant}`,
      detail: message,
    });
  }
  return found;
}
