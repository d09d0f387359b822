/** Fills lines. A word longer than a line stays whole, since it may be a link or an identifier. */
export function wrap(
  text: string,
  width: number,
  first: string = "",
  rest: string = " ".repeat(first.length),
): string[] {
  return fill(text.split(/\s+/).filter(Boolean), width, first, rest);
}

function fill(words: string[], width: number, first: string, rest: string): string[] {
  const lines: string[] = [];
  let [line, empty] = [first, true];
  for (const word of words) {
    if (!empty && line.length + 1 + word.length > width) {
      lines.push(line);
      [line, empty] = [rest, true];
    }
    line += empty ? word : ` ${word}`;
    empty = false;
  }
  return [...lines, line.trimEnd()];
}

/** Sets the parts that have something in them apart with blank lines. */
export function paragraphs(...parts: string[][]): string[] {
  return parts.filter((part) => part.length > 0).flatMap((part, n) => (n ? ["", ...part] : part));
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function sentence(text: string): string {
  return /[.!?:]$/.test(text) ? text : `${text}.`;
}

function widthsOf(rows: string[][]): number[] {
  return rows[0].map((_, n) => rows.reduce((most, row) => Math.max(most, row[n]?.length ?? 0), 0));
}

/** Columns two spaces apart. */
export function columns(rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const widths = widthsOf(rows);
  return rows.map((row) =>
    row
      .map((cell, n) => cell.padEnd(widths[n]))
      .join("  ")
      .trimEnd(),
  );
}

/** As psql prints rows: aligned, unaligned or expanded, as room allows. Bars survive lost spaces. */
export function psqlTable(header: string[], rows: string[][], width: number): string[] {
  const cells = [header, ...rows].map((row) => row.map(oneLine));
  const widths = widthsOf(cells);
  const rule = widths.map((n) => "-".repeat(n + 2)).join("+");
  if (rule.length <= width) {
    const [head, ...body] = cells.map((row) =>
      row
        .map((cell, n) => ` ${cell.padEnd(widths[n] ?? 0)} `)
        .join("|")
        .trimEnd(),
    );
    return [head, rule, ...body];
  }
  const unaligned = cells.map((row) => row.join("|"));
  if (unaligned.every((line) => line.length <= width)) return unaligned;
  const [labelWidth] = widthsOf(header.map((name) => [name]));
  return cells
    .slice(1)
    .flatMap((row, n) => [
      `-[ RECORD ${n + 1} ]`.padEnd(labelWidth + 12, "-"),
      ...header.flatMap((name, column) =>
        wrap(
          row[column] ?? "",
          width,
          `${name.padEnd(labelWidth)} | `,
          `${" ".repeat(labelWidth)} | `,
        ),
      ),
    ]);
}

const SQL_TOKEN = /--.*|\/\*[^]*?\*\/|\s+|'[^']*'|"[^"]*"|[^]/g;

/** A statement that can be pasted into psql: it is never broken inside quotes, and has no comments. */
export function wrapSql(sql: string, width: number, first: string = ""): string[] {
  const words = [""];
  for (const [token] of sql.matchAll(SQL_TOKEN)) {
    if (/^(--|\/\*|\s)/.test(token)) words.push("");
    else words[words.length - 1] += token.replaceAll("\n", " ");
    if (token === ",") words.push("");
  }
  const kept = words.filter(Boolean);
  return fill(
    [...kept.slice(0, -1), `${kept.at(-1) ?? ""};`],
    width,
    first,
    `${" ".repeat(first.length)}  `,
  );
}
