import { wrap } from "../text/layout";

/** A Perl string that interpolates nothing. */
export function perlString(text: string): string {
  // Perl drops a carriage return at the end of a source line.
  if (text.includes("\r")) return `(${text.split("\r").map(perlString).join(' . "\\r" . ')})`;
  const unpaired = /[{}]|\\(?![a-z])/.test(text.replace(/\{[^{}\\]*\}/g, ""));
  if (/['\n\\]/.test(text) && !unpaired) return `q{${text}}`;
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

/** Text for the inside of a Perl string in double quotes. */
export function escaped(text: string): string {
  return text
    .replace(/["$@\\]/g, "\\$&")
    .replace(/\r/g, "\\r")
    .replace(/\n/g, "\\n");
}

/** The inside of a Perl regular expression, for a pattern in which `*` is any text. */
export function regex(pattern: string): string {
  const literal = (sign: string): string => (sign > "~" || sign < " " ? ".+" : `\\${sign}`);
  return pattern
    .split("*")
    .map((part) => part.replace(/[^\w ":,=-]/gu, literal))
    .join(".*");
}

export function nodeVariable(node: string): string {
  return /^(primary|standby\d*)$/.test(node) ? `$${node}` : `$node_${node.replace(/\W/g, "_")}`;
}

const COLUMNS = 78;
const TAB = 4;

/** A statement that calls `name`, broken between arguments where a line would grow too long. */
export function call(name: string, args: string[], end: string = ";"): string {
  let text = `${name}(${args[0] ?? ""}`;
  for (const argument of args.slice(1)) {
    const line = text.slice(text.lastIndexOf("\n") + 1).replaceAll("\t", " ".repeat(TAB));
    const fits = line.length + argument.split("\n")[0].length + 4 <= COLUMNS;
    text += fits ? `, ${argument}` : `,\n\t${argument}`;
  }
  return `${text})${end}`;
}

/** The lab's own SQL, which has no white space that matters, on as many lines as it needs. */
export function ownSql(sql: string): string {
  const lines = wrap(sql, COLUMNS - TAB - 5, "", "");
  return perlString(lines.length === 1 ? sql : lines.map((line) => `\n\t${line}`).join(""));
}

/** An expression for the output of the lab's own SQL. */
export function query(node: string, sql: string): string {
  return call(`${nodeVariable(node)}->safe_psql`, ["'postgres'", ownSql(sql)], "");
}

/** An expression for the value of some SQL over a slot's columns; empty without such a slot. */
export function slotValue(node: string, slot: string, expression: string): string {
  return `slot_value(${nodeVariable(node)}, ${perlString(slot)}, ${expression})`;
}

export function comment(text: string): string {
  return wrap(text.replace(/\p{Cc}/gu, " "), COLUMNS, "# ", "# ").join("\n");
}
