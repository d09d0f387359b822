// psql's prompts, as they stand in a mail.

export interface Prompted {
  /** All before the prompt's `=`: a database, or whatever PROMPT1 was set to. */
  label: string;
  /** The statement began on an earlier line. */
  continues: boolean;
  rest: string;
}

const PROMPT =
  /^((?:[\w@:./[\]()-]{1,60} ){0,2}[\w@:./[\]()-]{0,60}?) ?([=('"$*-])[*!?]?([#>])(?= |$)/;
/** `=>` and `->` are also SQL and prose. */
const AFTER_ARROW = /^ *(?:$|\\[a-z]|[a-z_]+(?: *;|\s+\S))/i;

export function withoutQuoting(line: string): string {
  return line
    .replaceAll("\u00a0", " ")
    .replace(/^ {0,8}>(?: ?>){0,20} ?/, "")
    .trimEnd();
}

/** `open`: a statement has yet to end, so a prompt may continue it. */
export function promptOf(line: string, open: boolean): Prompted | null {
  const text = line.trimStart();
  const [prompt, label, state, sign] = PROMPT.exec(text) ?? [];
  if (prompt === undefined || (state !== "=" && !open)) return null;
  const rest = text.slice(prompt.length + 1);
  const isSpaced = prompt.includes(` ${state}`) || label === "";
  if (sign === ">" && (isSpaced || (state === "=" && !AFTER_ARROW.test(rest)))) return null;
  return { label, continues: state !== "=", rest };
}

/** Whether it has a prompt, and is not a scenario already. */
export function isTranscript(text: string): boolean {
  const lines = text.split(/\r\n?|\n/).map(withoutQuoting);
  return (
    lines.some((line) => !/^ *(?:- |sql: )/.test(line) && promptOf(line, false)?.rest) &&
    !lines.some((line) => /^(?:steps:| *- sql:)/.test(line))
  );
}
