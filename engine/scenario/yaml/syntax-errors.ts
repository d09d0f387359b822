import type { YAMLError } from "yaml";
import { type Diagnostic, shorten } from "../../core/diagnostics";
import type { SourceText } from "./source-text";

const ALIGNMENT =
  /same column|Implicit (?:map )?keys|without - indicator|on same line with|Nested mappings|block sequence/;

/** YAML's later errors mostly follow from its first, so only that one is reported. */
export function explainSyntaxErrors(source: SourceText, errors: YAMLError[]): Diagnostic[] {
  const error = errors.reduce((a, b) => (b.pos[0] < a.pos[0] ? b : a));
  return [
    unquotedText(source, error) ??
      unclosed(source, error) ??
      misaligned(source, error) ??
      reworded(source, error),
  ];
}

/** Free text in which YAML finds syntax, as in `title: Race 2: a stale minimum`. */
function unquotedText(source: SourceText, error: YAMLError): Diagnostic | undefined {
  const { start, end } = source.lineAround(error.pos[0]);
  const line = source.text.slice(start, end);
  const lead =
    /^\s*(?:- +)?(?:title|about|source|sql|error|message|detail|log|no_log): +|^\s*- +(?![a-z_]+:|[[{])/.exec(
      line,
    );
  if (!lead) return undefined;
  const value = line.slice(lead[0].length).trimEnd();
  const bracketed = /^[[{]/.test(value) && !/title|about/.test(lead[0]);
  const quoted = /^(?:"[^"]*"?|'[^']*'?)$/.test(value);
  if (bracketed || quoted || !/: |:$|^[@`%*&!"'[{]/.test(value)) return undefined;
  const range = source.range(start + lead[0].length, start + lead[0].length + value.length);
  const cause = /: |:$/.test(value) ? "has a colon in it" : `starts with ${value[0]}`;
  return {
    range,
    message: `this text ${cause}, which YAML reads as syntax; put it in quotes`,
    fix: { title: "Put it in quotes", range, replacement: JSON.stringify(value) },
  };
}

/** The library reports these where it gave up, which may be far from the opening mark. */
function unclosed(source: SourceText, error: YAMLError): Diagnostic | undefined {
  const closer = /end with a ([\]}])|Missing closing (["'])quote/.exec(error.message);
  if (!closer) return undefined;
  const close = closer[1] ?? closer[2];
  const open = { "]": "[", "}": "{" }[close] ?? close;
  const opened: number[] = [];
  for (let at = 0; at < error.pos[0]; at++) {
    const character = source.text[at];
    if (character === "\n" && open === close && opened.length > 0) break;
    if (character === close && opened.length > 0) opened.pop();
    else if (character === open && !/\w/.test(source.text[at - 1] ?? "")) opened.push(at);
  }
  const start = opened.at(-1);
  if (start === undefined) return undefined;
  const { end } = source.lineAround(start);
  return {
    range: source.range(start, start + 1),
    message: `this ${open} is never closed`,
    fix: { title: `Add ${close}`, range: source.range(end, end), replacement: close },
  };
}

function misaligned(source: SourceText, error: YAMLError): Diagnostic | undefined {
  if (!ALIGNMENT.test(error.message)) return undefined;
  let line = source.lineAround(error.pos[0]);
  // A key that is indented too far reads as more of the value above it, and the error is put there.
  if (
    error.message.startsWith("Nested mappings") &&
    !/: .*:(?: |$)/.test(source.text.slice(line.start, line.end))
  ) {
    line = source.lineAround(line.end + Math.max(0, source.text.slice(line.end).search(/\S/)));
  }
  const text = source.text.slice(line.start, line.end);
  const range = source.range(line.start + Math.max(0, text.search(/\S/)), line.end);
  const cramped = /^ *-(?=\w)|^[ -]*\w+:(?=\S)/.exec(text)?.[0];
  if (cramped) {
    const at = source.range(line.start + cramped.length, line.start + cramped.length);
    const message = `YAML needs a space after the ${cramped.endsWith(":") ? "colon" : "dash"}`;
    return { range, message, fix: { title: "Add the space", range: at, replacement: " " } };
  }
  if (!/^ *- |:(?: |$)/.test(text))
    return {
      range,
      message: "broken YAML: a key needs a colon, and an item of a list needs a dash",
    };
  return {
    range,
    message: "broken YAML: this line is not indented like the keys or items that it goes with",
  };
}

function reworded(source: SourceText, error: YAMLError): Diagnostic {
  const [start, end] = error.pos;
  const range = source.range(
    start,
    Math.min(Math.max(end, start + 1), source.lineAround(start).end),
  );
  const words = shorten(error.message);
  return { range, message: `broken YAML: ${words[0].toLowerCase()}${words.slice(1)}` };
}
