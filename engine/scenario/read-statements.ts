import { reject } from "../core/diagnostics";
import type { Reading } from "./read-steps";
import type { Statement } from "./scenario";
import { parseStatement, readSql } from "./sql/statements";
import type { Field } from "./yaml/field";

/** The statements of a string, or of a list of strings. */
export function readStatements(sql: Field, { problems }: Reading): Statement[] {
  refuseSplitSql(sql);
  const sources = problems.each(sql.items, (item) =>
    readSql(item.text, (from, to) => item.slice(from, to)),
  );
  return problems.each(sources.flat(), (source) => {
    problems.count("statements", 1, source.range);
    return parseStatement(source);
  });
}

/** In `[SELECT f('a', true)]`, YAML takes the comma for its own. */
export function refuseSplitSql(list: Field): void {
  if (!list.flow) return;
  const { items, source } = list;
  let depth = 0;
  let first = items[0];
  for (const item of items) {
    if (depth <= 0) first = item;
    const brackets = item.text.replace(/'[^']*'/g, "");
    depth = Math.max(depth, 0) + brackets.split("(").length - brackets.split(")").length;
    if (depth > 0 || first === item) continue;
    const range = source.range(first.start, item.end);
    const replacement = JSON.stringify(source.text.slice(first.start, item.end));
    const message = "inside [ ], YAML splits this statement at its commas; put it in double quotes";
    reject({ range, message, fix: { title: "Put it in quotes", range, replacement } });
  }
}
