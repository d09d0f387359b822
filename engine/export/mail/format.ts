import { indent } from "../../core/words";
import { toAscii } from "../text/ascii";
import { columns, paragraphs, wrap } from "../text/layout";

export const WIDTH = 72;
export const INDENTED = WIDTH - 2;
/** What mail transport allows. */
const LONGEST_LINE = 990;

export function prose(text: string): string[] {
  return wrap(text, WIDTH);
}

export function bullets(items: string[]): string[] {
  return items.flatMap((item) => wrap(item, WIDTH, "- "));
}

/** Nothing, if there are no lines to introduce. */
export function introduced(lead: string, lines: string[]): string[] {
  return lines.length > 0 ? [...prose(lead), "", ...lines] : [];
}

/** Rows with a cell for each build. Names too long for columns are listed above, and numbered. */
export function buildTable(builds: string[], rows: string[][]): string[] {
  const plain = columns([["", ...builds], ...rows]);
  if (plain.every((line) => line.length <= INDENTED)) return indent(plain);
  const marks = builds.map((_, n) => `(${n + 1})`);
  const legend = builds.map((build, n) => `${marks[n]} ${build}`);
  return indent(paragraphs(legend, columns([["", ...marks], ...rows])));
}

/** The whole mail, in ASCII. A link, a name or a line of code may pass the margin, and stays whole. */
export function finishMail(subject: string, ...parts: string[][]): string {
  const lines = paragraphs(wrap(toAscii(subject), WIDTH, "Subject: ", " "), ["Hi,"], ...parts)
    .flatMap((line) => toAscii(line).split("\n"))
    .flatMap((line) => line.trimEnd().match(new RegExp(`.{1,${LONGEST_LINE}}`, "g")) ?? "");
  return `${lines.join("\n")}\n`;
}
