import { formatDiagnostic, InputError, type Diagnostic } from "../core/diagnostics";
import { CAP_AS_CAUSE, capMegabytes } from "./address-space";
import type { Cli } from "./context";
import { complain } from "./terminal";

export const EXIT = { holds: 0, violated: 1, badInput: 2, incomplete: 3, fault: 70 } as const;

const LONGEST_QUOTE = 200;

/** `file:line:column: message`, then the line itself with the place underlined. */
function showDiagnostic(cli: Cli, { range, message }: Diagnostic): string {
  const opened = cli.opened.get(range.file);
  const head = formatDiagnostic({ range: { ...range, file: opened?.path ?? range.file }, message });
  const line = opened?.text.split(/\r\n?|\n/)[range.line - 1]?.replaceAll("\t", " ");
  const end = range.endLine === range.line ? range.endColumn : (line?.length ?? 0) + 1;
  const pointsAtNothing = range.line === 1 && end === 1;
  if (!line?.trim() || line.length > LONGEST_QUOTE || pointsAtNothing || message.includes("\n"))
    return head;
  const underline = "^".repeat(Math.max(1, end - range.column));
  return `${head}\n  | ${line}\n  | ${" ".repeat(range.column - 1)}${underline}`;
}

/** Returns the exit status. A fault must not look like a verdict. */
export function reportError(cli: Cli, error: unknown): number {
  if (error instanceof InputError) {
    for (const diagnostic of error.diagnostics) complain(showDiagnostic(cli, diagnostic));
    return EXIT.badInput;
  }
  const { message, stack } = error instanceof Error ? error : new Error(String(error));
  complain(`slotlab: internal error: ${process.env.SLOTLAB_DEBUG ? stack : message}`);
  const mayLackRoom = error instanceof RangeError || error instanceof WebAssembly.RuntimeError;
  if (mayLackRoom && capMegabytes < Infinity) complain(CAP_AS_CAUSE);
  if (!process.env.SLOTLAB_DEBUG)
    complain("Set SLOTLAB_DEBUG=1 for the details that a report needs.");
  return EXIT.fault;
}
