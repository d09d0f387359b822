import type { AlterSystemStmt, Node } from "libpg-query";
import { refuse } from "../../core/diagnostics";
import type { Statement } from "../scenario";
import { parseSetting, settingSpec } from "../settings";
import type { Compilation } from "./compilation";

/** It adds no calls: only the binder knows the node's own values, which RESET goes back to. */
export function compileAlterSystem(
  node: AlterSystemStmt,
  compilation: Compilation,
): Statement["alters"] {
  const { kind, name: written = "", args = [] } = node.setstmt!;
  if (kind === "VAR_RESET_ALL") return { name: null, setting: null };
  const named = { name: written, range: compilation.source.rangeAt(0, 3) };
  const name = written.toLowerCase();
  const spec = settingSpec(named);
  if (spec.since)
    compilation.needs.push({ what: `setting "${name}"`, since: spec.since, range: named.range });
  // On a real server the text would replace the whole string, host and all.
  if (spec.type === "conninfo")
    compilation.uncovered(`ALTER SYSTEM for ${name}`, named.range, "use a set step");
  if (kind === "VAR_RESET" || kind === "VAR_SET_DEFAULT") return { name, setting: null };
  if (kind !== "VAR_SET_VALUE") compilation.uncovered("this form of ALTER SYSTEM");
  if (args.length > 1 && spec.type !== "slots")
    refuse(compilation.rangeOf(args[1]), `${name} takes one value`);
  const text = args.map((each) => literalText(each, compilation)).join(",");
  const range = compilation.rangeOf(args[0]);
  const setting = parseSetting(named, text, range);
  if (spec.type === "integer" && setting.text !== text.trim()) {
    refuse(range, `in SQL a unit's letter case matters: write ${setting.text}`, setting.text);
  }
  return { name, setting };
}

function literalText(node: Node, compilation: Compilation): string {
  if (!("A_Const" in node)) return compilation.uncoveredNode(node);
  const { sval, ival, fval } = node.A_Const;
  return sval ? (sval.sval ?? "") : ival ? String(ival.ival ?? 0) : (fval?.fval ?? "");
}
