import { indent } from "../core/words";
import { wrap } from "../export/text/layout";
import type { Verdict } from "../core/result";
const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Style = keyof typeof STYLES;

/** Titles, SQL and messages come from strangers, and must not reach a terminal as commands. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\uFFFD");
}

/** Writes a line to stdout. Everything in it is made printable before the style is added. */
export function say(text: string = "", style?: Style): void {
  const { isTTY } = process.stdout;
  const coloured = style && isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const safe = printable(text);
  process.stdout.write(`${coloured ? `\x1b[${STYLES[style]}m${safe}\x1b[0m` : safe}\n`);
}

export function complain(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function sayJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function terminalWidth(): number {
  return Math.max(40, Math.min(process.stdout.columns || 100, 120));
}

/** One line on stderr that rewrites itself. An empty text clears it. Silent unless on a terminal. */
export function showStatus(text: string): void {
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(`\r\x1b[K${printable(text).slice(0, (columns || 80) - 1)}`);
}

export const VERDICT_STYLES: Record<Verdict, Style> = {
  holds: "green",
  violated: "red",
  incomplete: "yellow",
};

export function section(title: string, lines: string[], style: Style = "bold"): void {
  if (lines.length === 0) return;
  say();
  say(title, style);
  for (const line of indent(lines)) say(line);
}

export function bullets(items: string[], margin: number = 2): string[] {
  return items.flatMap((item) => wrap(item, terminalWidth() - margin, "- "));
}
