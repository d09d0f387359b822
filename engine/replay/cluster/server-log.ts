import type { LogLine } from "../../core/result";

/** The application name of the lab's own connections. No session can bear it. */
export const MONITOR = "(monitor)";
export const LOG_LINE_PREFIX = "%b|%a|";

const ENTRY = /^([^|\n]*)\|([^|\n]*)\|([A-Z]+\d?): {2}(.*)$/s;
const ATTACHMENTS = ["DETAIL", "HINT", "CONTEXT", "STATEMENT", "QUERY", "LOCATION"];

export function parseLog(node: string, text: string): LogLine[] {
  const lines: LogLine[] = [];
  let last: LogLine | null = null;
  for (const entry of text.split(/\n(?!\t)/)) {
    const match = ENTRY.exec(entry.replaceAll("\n\t", "\n"));
    if (match === null) continue;
    const [, process, application, level, message] = match;
    if (!ATTACHMENTS.includes(level)) {
      last = application === MONITOR ? null : { node, process, level, message, step: null };
      if (last) lines.push(last);
    } else if (last && level === "DETAIL") last.detail = message;
    else if (last && level === "HINT") last.hint = message;
  }
  return lines;
}
