import { InputError, type Diagnostic, type QuickFix, type SourceRange } from "../core/diagnostics";
import { parseScenario } from "./parse-scenario";
import type { Scenario, SqlStep, Statement } from "./scenario";

const FILE = "s.yaml";

export function parse(text: string): Promise<Scenario> {
  return parseScenario(text, FILE);
}

export async function errorsOf(text: string): Promise<Diagnostic[]> {
  try {
    await parse(text);
  } catch (error) {
    if (error instanceof InputError) return error.diagnostics;
    throw error;
  }
  return [];
}

export function withSql(sql: string): string {
  return `steps:\n  - sql: ${JSON.stringify(sql)}\n`;
}

export async function statementOf(sql: string): Promise<Statement> {
  return ((await parse(withSql(sql))).steps[0] as SqlStep).statements[0];
}

function offsets(
  text: string,
  { line, column, endLine, endColumn }: SourceRange,
): [number, number] {
  const lines = text.split("\n");
  const at = (row: number, col: number): number =>
    lines.slice(0, row - 1).reduce((sum, each) => sum + each.length + 1, col - 1);
  return [at(line, column), at(endLine, endColumn)];
}

export function textAt(text: string, range: SourceRange): string {
  return text.slice(...offsets(text, range));
}

export function applyFix(text: string, { range, replacement }: QuickFix): string {
  const [start, end] = offsets(text, range);
  return text.slice(0, start) + replacement + text.slice(end);
}

/** What a scenario does, without where or how it was written. */
export function meaning(scenario: Scenario): unknown {
  const ignored = ["range", "text", "file"];
  return JSON.parse(
    JSON.stringify(scenario, (key, value: unknown) => (ignored.includes(key) ? undefined : value)),
  );
}
