import type { LogLine, RunResult, StatementResult, Value } from "../../core/result";
import { counted } from "../../core/words";
import { psqlTable, wrap } from "./layout";

const SHOWN_ROWS = 20;

/** As the server writes them, behind the backend type. */
export function logLines({ process, level, message, detail, hint }: LogLine): string[] {
  return [
    [level, message],
    ["DETAIL", detail],
    ["HINT", hint],
  ].flatMap(([label, text]) =>
    text ? [`${process} ${label}:  ${text.replaceAll("\n", " ")}`] : [],
  );
}

/** What psql would print for a statement. */
export function statementOutput(
  { columns, rows, error }: StatementResult,
  width: number,
): string[] {
  if (error) {
    return [
      ["ERROR", error.message],
      ["DETAIL", error.detail],
      ["HINT", error.hint],
    ].flatMap(([label, text]) => (text ? wrap(text, width, `${label}:  `) : []));
  }
  if (columns.length === 0) return [];
  const shown = rows.slice(0, SHOWN_ROWS).map((row) => row.map(cell));
  const count = `(${counted(rows.length, "row")}${rows.length > shown.length ? `, ${shown.length} shown` : ""})`;
  return [...psqlTable(columns, shown, width), ...(rows.length === 1 ? [] : [count])];
}

export function cell(value: Value | undefined): string {
  return typeof value === "boolean" ? (value ? "t" : "f") : String(value ?? "");
}

/** The slots that a node is left with, in the columns that tell their fate. */
export function slotTable(result: RunResult, node: string): { header: string[]; rows: string[][] } {
  const { slots } = result.nodes[node];
  const always = ["slot_name", "restart_lsn", "wal_status"];
  const telling = ["invalidation_reason", "active_pid", "temporary", "synced"].filter((name) =>
    slots.some((slot) => slot[name]),
  );
  const lost = slots.some((slot) => slot.wal_present === false) ? ["wal_present"] : [];
  const header = [...always, ...telling, ...lost];
  return { header, rows: slots.map((slot) => header.map((name) => cell(slot[name]))) };
}
