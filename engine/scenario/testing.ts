import { catalogOf } from "../builds/catalog/catalog";
import { resolveBuild } from "../builds/resolve";
import { InputError, type Diagnostic, type QuickFix, type SourceRange } from "../core/diagnostics";
import { assets } from "../service/testing";
import { survey } from "./bind/survey";
import { otherBuilds } from "./other-builds";
import { parseScenario } from "./parse-scenario";
import { type Resolution, resolveScenario } from "./resolve";
import type { Scenario } from "./scenario";
import type { CompiledStatement } from "./sql/statements";

const FILE = "s.yaml";
const build = resolveBuild("18.6", assets);

export const catalog = catalogOf(build.files);

function resolve(scenario: Scenario): Resolution {
  return resolveScenario(scenario, catalog, otherBuilds(build, [], assets, []));
}

/** Both stages of reading, against 18.6. */
export async function read(text: string): Promise<Resolution> {
  return resolve(await parseScenario(text, FILE));
}

export async function parse(text: string): Promise<Scenario> {
  return (await read(text)).scenario;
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

export async function statementOf(sql: string): Promise<CompiledStatement> {
  return [...(await read(withSql(sql))).compiled.values()][0];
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
  const ignored = ["range", "valueRange", "text", "file", "source", "tree", "references"];
  const { settings, calls } = survey(resolve(scenario));
  const kept = (key: string, value: unknown): unknown =>
    ignored.includes(key) ? undefined : value;
  return JSON.parse(JSON.stringify({ scenario, origin: scenario.source, settings, calls }, kept));
}
