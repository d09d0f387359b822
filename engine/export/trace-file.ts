import * as z from "zod";
import type { SourceFile } from "../core/assets";
import { InputError, startOfFile } from "../core/diagnostics";
import type { RunResult } from "../core/result";
import { findBrokenIndex } from "./trace-indexes";
import { resultSchema } from "./result-schema";
import { DISCLAIMER, type Report } from "./report";

const FORMAT = "slotlab trace";
const VERSION = 1;
export const TRACE_LIMITS = { characters: 100_000_000, builds: 32 };

export interface TraceFile {
  scenario: SourceFile;
  patches: SourceFile[];
  results: RunResult[];
}

const file = z.object({ name: z.string(), text: z.string() });
const head = z.object({ format: z.literal(FORMAT), version: z.int() });
const body = z.object({
  scenario: file,
  patches: z.array(file),
  results: z.array(resultSchema).min(1).max(TRACE_LIMITS.builds),
});

/** The scenario's folder is left out: it is of no use to a reader, and may be private. */
export function writeTraceFile({ file, patches, results }: Report): string {
  const name = file.name.replace(/^.*[/\\]/, "");
  const content = {
    format: FORMAT,
    version: VERSION,
    note: DISCLAIMER,
    scenario: { ...file, name },
    patches,
    results,
  };
  const rename = (key: string, value: unknown): unknown =>
    key === "file" && value === file.name ? name : value;
  return `${JSON.stringify(content, rename)}\n`;
}

/** Whether a text is meant as a trace, however damaged. */
export function looksLikeTraceFile(text: string): boolean {
  return new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${FORMAT}"`).test(text);
}

/** Traces come from strangers, so every field and index is checked before a view relies on it. */
export function readTraceFile({ name, text }: SourceFile): TraceFile {
  const refuse = (message: string): never => {
    throw new InputError([{ range: startOfFile(name), message }]);
  };
  if (text.length > TRACE_LIMITS.characters)
    refuse(`a trace may have at most ${TRACE_LIMITS.characters} characters`);
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    refuse(`not JSON, or cut off: ${(error as Error).message}`);
  }
  const version =
    head.safeParse(json).data?.version ??
    refuse(`not a trace: it lacks "format": "${FORMAT}" or its version`);
  if (version !== VERSION)
    refuse(`this trace has version ${version}, and this slotlab reads version ${VERSION}`);

  const parsed = body.safeParse(json);
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues;
    return refuse(`the trace is damaged at ${z.core.toDotPath(path)}: ${message}`);
  }
  parsed.data.results.forEach((result, n) => {
    const broken = findBrokenIndex(result);
    if (broken) refuse(`the trace is damaged at results[${n}]: ${broken}`);
  });
  return parsed.data;
}
