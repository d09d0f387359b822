import { type Diagnostic, InputError } from "../../core/diagnostics";
import { LIMITS } from "../limits";
import { serverSettings } from "../settings/unmodelled";
import { importTranscript } from "../transcript/import-transcript";
import { isTranscript } from "../transcript/prompt";
import { parseYaml } from "./read-yaml";
import { SourceText } from "./source-text";

const TAB_WIDTHS = [2, 4, 8];

/**
 * Mail programs, word processors and editors damage text in ways that surface as baffling errors.
 * Given the errors of a file, this names the damage instead wherever it is the likely cause.
 */
export function blameDamage(source: SourceText, errors: Diagnostic[]): Diagnostic[] {
  if (source.text.length > LIMITS.characters) return errors;
  const whole =
    notText(source) ??
    transcript(source) ??
    mailQuoting(source) ??
    diffMarks(source) ??
    codeFence(source) ??
    tabs(source);
  if (whole) return [whole];
  const lines = source.text.split("\n");
  const blamed = new Map<string, Diagnostic>();
  for (const error of errors) {
    const { line, column } = error.range;
    const damage = damageInLine(source.file, line, lines[line - 1] ?? "");
    blamed.set(damage ? String(line) : `${line}:${column}:${error.message}`, damage ?? error);
  }
  return [...blamed.values()];
}

function rewrite(
  source: SourceText,
  found: RegExpExecArray,
  message: string,
  title: string,
  replacement: string,
): Diagnostic {
  return {
    range: source.range(found.index, found.index + found[0].length),
    message,
    fix: { title, range: source.range(0, source.text.length), replacement },
  };
}

function notText(source: SourceText): Diagnostic | undefined {
  if (source.text.startsWith("{\\rtf")) {
    return { range: source.range(0, 5), message: "this file is rich text; save it as plain text" };
  }
  const at = source.text.indexOf("\0");
  if (at < 0) return undefined;
  return {
    range: source.range(at, at + 1),
    message: "this is not a text file: it has a zero byte. If it is UTF-16, save it as UTF-8",
  };
}

function transcript(source: SourceText): Diagnostic | undefined {
  const found = /[=][*!?]?[#>]/.exec(source.text);
  if (!found || !isTranscript(source.text)) return undefined;
  const message = "this is a psql session; `slotlab import` makes a scenario of it";
  const scenario = importTranscript({ name: source.file, text: source.text });
  return rewrite(source, found, message, "Make a scenario of it", scenario);
}

function mailQuoting(source: SourceText): Diagnostic | undefined {
  const found = /^>(?: ?>){0,9}(?= *(?:steps|title):)/m.exec(source.text);
  if (!found) return undefined;
  const unquote = (line: string): string =>
    line.startsWith(found[0]) ? line.slice(found[0].length).replace(/^ /, "") : line;
  const message = `these lines are quoted from a mail; remove the "${found[0]} " before each`;
  return rewrite(
    source,
    found,
    message,
    "Remove the quoting",
    source.text.split("\n").map(unquote).join("\n"),
  );
}

/** The text with each hunk replaced by its new side. Lines outside a hunk lose only a "+". */
function withoutDiffMarks(text: string): string {
  let [before, after] = [0, 0];
  const lines = text.split("\n");
  return lines
    .flatMap((line, index) => {
      const [hunk, old = "1", now = "1"] =
        /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line) ?? [];
      if (hunk) [before, after] = [Number(old), Number(now)];
      const isHeader =
        /^(\+\+\+ |diff --git |index \w+\.\.|new file mode |\\ No newline)/.test(line) ||
        (line.startsWith("--- ") && lines[index + 1]?.startsWith("+++ "));
      if (hunk || isHeader) return [];
      if (line.startsWith("-") && before > 0) {
        before--;
        return [];
      }
      const isContext = /^( |\r?$)/.test(line) && before > 0 && after > 0;
      if (isContext) before--;
      if (!isContext && !line.startsWith("+")) return line;
      after--;
      return line.replace(/^[+ ]/, "");
    })
    .join("\n");
}

function diffMarks(source: SourceText): Diagnostic | undefined {
  const found = /^\+(?=steps:)/m.exec(source.text);
  if (!found) return undefined;
  const message = 'these lines come from a diff; remove the "+" before each';
  return rewrite(source, found, message, "Remove the diff's marks", withoutDiffMarks(source.text));
}

function codeFence(source: SourceText): Diagnostic | undefined {
  const found = /^```.*/m.exec(source.text);
  if (!found) return undefined;
  const bare = source.text.replace(/^```.*\r?\n?/gm, "");
  return rewrite(source, found, "a Markdown code fence is not YAML", "Remove the fences", bare);
}

function tabs(source: SourceText): Diagnostic | undefined {
  const found = /^ *\t(?=[ \t]*[^\s#])/m.exec(source.text);
  if (!found || isYaml(source.text)) return undefined;
  const spaced = TAB_WIDTHS.map((width) =>
    source.text.replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", " ".repeat(width))),
  );
  const message = "this line is indented with a tab, and YAML allows only spaces";
  return rewrite(source, found, message, "Indent with spaces", spaced.find(isYaml) ?? spaced[0]);
}

function isYaml(text: string): boolean {
  try {
    return parseYaml(new SourceText(text, "")).errors.length === 0;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

const LINE_DAMAGE: {
  pattern: RegExp;
  message: string;
  title: string;
  plain: (found: string) => string;
}[] = [
  {
    pattern: /[\u2018\u2019\u201a\u201c\u201d\u201e]/g,
    message: "curly quotes are not quotes in YAML or SQL; use ' or \"",
    title: "Straighten the quotes",
    plain: (found) => (found < "\u201c" ? "'" : '"'),
  },
  {
    pattern: /[\u2010-\u2014\u2212\u2022]/g,
    message: "a typographic dash or bullet stands where a plain - belongs",
    title: "Change to -",
    plain: () => "-",
  },
  {
    pattern: /\p{Cf}|[^\P{Cc}\t\r]/gu,
    message: "there is an invisible character here",
    title: "Remove it",
    plain: () => "",
  },
  {
    pattern: /(?<=^ {0,80}(?:- )?(?:sql: )?)>(?: ?>){0,9} (?= *[a-z-])/gi,
    message: 'this is quoted from a mail; remove the "> "',
    title: "Remove the quoting",
    plain: () => "",
  },
  {
    pattern: /(?<=^ {0,80})(?:--|\/\/)(?= )/g,
    message: "outside SQL, a comment starts with #",
    title: "Change to #",
    plain: () => "#",
  },
  {
    pattern: new RegExp(
      `(?<=^ {0,80}(?:${[...serverSettings().keys()].join("|")})) {0,80}= *`,
      "gi",
    ),
    message: "unlike postgresql.conf, YAML has a colon between a setting and its value",
    title: "Change to a colon",
    plain: () => ": ",
  },
];

function damageInLine(file: string, line: number, text: string): Diagnostic | undefined {
  const code = text.split(/(?:^| )#/, 1)[0].trimEnd();
  for (const { pattern, message, title, plain } of LINE_DAMAGE) {
    const at = code.search(pattern);
    if (at < 0) continue;
    const range = { file, line, column: at + 1, endLine: line, endColumn: at + 2 };
    const rest = { ...range, endColumn: code.length + 1 };
    const replacement = code.replace(pattern, plain).slice(at);
    return { range, message, fix: { title, range: rest, replacement } };
  }
  return undefined;
}
