export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

export function listed(items: readonly string[], conjunction: "and" | "or" = "and"): string {
  if (items.length < 2) return items.join("");
  return `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** An identifier of the C keeps its case. */
export function capitalized(text: string): string {
  return /^\w*[_(]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

export function indent(lines: string[], by: string = "  "): string[] {
  return lines.map((line) => line && by + line);
}

export function sqlString(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
