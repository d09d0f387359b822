import type { AlterSystemStmt, Node, VariableSetStmt, VariableShowStmt } from "libpg-query";
import type { SettingSpec } from "../../core/catalog";
import { refuse } from "../../core/diagnostics";
import type { CallOutput, Command } from "../../core/program";
import type { Named, Setting } from "../scenario";
import { commandKind, COMMANDS_TAKEN, LAB_COMMANDS } from "../settings/commands";
import { writeCalls } from "../settings/node-settings";
import { acceptUnmodelled, missingSetting, serverSettings } from "../settings/unmodelled";
import { parseValue, type SettingValue, showValue } from "../settings/values";
import type { Compilation } from "./compilation";
import type { StatementSource } from "./statement-source";

/** The statement with the lab's shell command in place of the scenario's, since a replay sends it to a server. */
export function withLabCommand(tree: Node, source: StatementSource): string | undefined {
  const { name = "", args = [] } =
    ("AlterSystemStmt" in tree && tree.AlterSystemStmt.setstmt) || {};
  const setting = name.toLowerCase();
  if (!Object.hasOwn(LAB_COMMANDS, setting) || args.length === 0) return undefined;
  const written = "A_Const" in args[0] ? args[0].A_Const.sval : undefined;
  const text = written?.sval ?? "";
  const kind = written && args.length === 1 ? commandKind(text.trim()) : undefined;
  if (!kind) refuse(source.range, `${setting} takes ${COMMANDS_TAKEN}`);
  const own = LAB_COMMANDS[setting][kind];
  return own === text ? undefined : `ALTER SYSTEM SET ${setting} = '${own}'`;
}

export function compileAlterSystem(node: AlterSystemStmt, compilation: Compilation): void {
  const { catalog, configured } = compilation.context;
  const change = node.setstmt!;
  compilation.call("PreventInTransactionBlock", "ALTER SYSTEM");
  if (change.kind === "VAR_RESET_ALL")
    return void compilation.calls.push(...writeCalls(configured().values()));
  const named = nameOf(change, compilation);
  const given = readChange(change, named, compilation);
  const spec = catalog.settings.get(named.name);
  if (!spec) return void ignore(named, given, compilation);
  if (spec.context === "internal")
    return compilation.raise("55P02", `parameter "${spec.name}" cannot be changed`);
  // On a real server the text would replace the whole string, host and all.
  if (spec.type === "conninfo")
    compilation.uncovered(`ALTER SYSTEM for ${spec.name}`, named.range, "use a set step");
  const value = given ? checkedValue(spec, given, compilation) : configured().get(spec.name)!;
  compilation.calls.push(...writeCalls([value]));
}

const WHY_NOT_SET = {
  internal: "cannot be changed",
  postmaster: "cannot be changed without restarting the server",
  sighup: "cannot be changed now",
};

export function compileSet(node: VariableSetStmt, compilation: Compilation): void {
  const { settings } = compilation.context.catalog;
  const set = (name: string, value: SettingValue | null): void => {
    const { number = 0, text = "" } = value?.writes[0] ?? {};
    compilation.call("set_config_option", name, number, text, !value, node.is_local ?? false);
  };
  if (node.kind === "VAR_RESET_ALL") {
    for (const { name, context } of settings.values()) if (context === "user") set(name, null);
    return;
  }
  const named = nameOf(node, compilation);
  const given = readChange(node, named, compilation);
  const spec = settings.get(named.name);
  // A server lets a session set this list, and the model keeps no list for one session.
  if (spec?.name === "output_plugin_libraries")
    compilation.uncovered(`SET ${spec.name}`, named.range, "use a set step");
  const context = spec?.context ?? ignore(named, given, compilation);
  if (context !== "user")
    compilation.raise("55P02", `parameter "${named.name}" ${WHY_NOT_SET[context]}`);
  else if (spec) set(spec.name, given && checkedValue(spec, given, compilation));
}

export function compileShow(node: VariableShowStmt, compilation: Compilation): Command["shape"] {
  const { catalog } = compilation.context;
  const named = nameOf(node, compilation);
  if (named.name === "all") compilation.uncovered("SHOW ALL");
  const spec = catalog.settings.get(named.name);
  if (!spec) throw missingSetting(named, catalog);
  const shown = planShow(spec, compilation);
  return (outputs) => ({ columns: [spec.name], rows: [[shown(outputs)]] });
}

export function planShow(
  spec: SettingSpec,
  compilation: Compilation,
): (outputs: CallOutput[]) => string {
  const index = compilation.call("ShowGUCOption", spec.name);
  return (outputs) => showValue(spec, outputs[index]?.rows[0]?.value);
}

function nameOf({ name = "" }: { name?: string }, { source }: Compilation): Named {
  const token = source.tokens.find(({ text }) => text.toLowerCase() === name.toLowerCase());
  return {
    name: name.toLowerCase(),
    range: token ? source.locate(token.start, token.end) : source.range,
  };
}

/** Null for RESET. */
function readChange(node: VariableSetStmt, named: Named, compilation: Compilation): Setting | null {
  const { kind, args = [] } = node;
  if (kind === "VAR_RESET" || kind === "VAR_SET_DEFAULT") return null;
  if (kind !== "VAR_SET_VALUE") compilation.uncovered("this form of SET");
  if (args.length > 1 && !compilation.context.catalog.settings.get(named.name)?.store)
    refuse(compilation.rangeOf(args[1]), `${named.name} takes one value`);
  const text = args.map((each) => literalText(each, compilation)).join(",");
  return { ...named, text, valueRange: compilation.rangeOf(args[0]) };
}

function literalText(node: Node, compilation: Compilation): string {
  if (!("A_Const" in node)) return compilation.uncoveredNode(node);
  const { sval, ival, fval } = node.A_Const;
  return sval ? (sval.sval ?? "") : ival ? String(ival.ival ?? 0) : (fval?.fval ?? "");
}

/** Also calls the setting's check hook. */
function checkedValue(spec: SettingSpec, given: Setting, compilation: Compilation): SettingValue {
  const { text, valueRange } = given;
  const value = parseValue(spec, text, valueRange);
  if (spec.type === "integer" && value.text !== text.trim())
    refuse(valueRange, `in SQL a unit's letter case matters: write ${value.text}`, value.text);
  if (spec.check) {
    const [write] = value.writes;
    const shown = spec.type === "integer" || spec.type === "boolean" ? write.number : `"${text}"`;
    compilation.call("call_check_hook", spec.name, write.number, write.text, String(shown));
  }
  compilation.settings.push(value);
  return value;
}

/** For a setting that the model lacks. Returns its context. */
function ignore(
  named: Named,
  given: Setting | null,
  compilation: Compilation,
): SettingSpec["context"] {
  const { catalog, seconds } = compilation.context;
  const how = given ? acceptUnmodelled(given, catalog, seconds) : serverSettings().get(named.name);
  if (!how || (!given && !how.context)) throw missingSetting(named, catalog);
  if (!how.context)
    compilation.uncovered(`${named.name} in a statement`, named.range, "give it under nodes");
  compilation.ignoredSettings.push(named.name);
  return how.context;
}
