// Finds a setting in the tree's table of them, which is C up to 18 and a data file from 19 on.
import { TABLES } from "../layers";
import { closing, spelling, splitAtCommas, tokenize } from "../syntax/tokens";
import { entriesWith, lineAt } from "./dat-file";
import type { Stretch } from "./sql-catalog";

/** But for the name, each is text in C. */
export interface SettingEntry {
  name: string;
  context: string;
  help: string;
  flags: string;
  boot: string;
  min?: string;
  max?: string;
  /** An enum's table of values. */
  options?: string;
  check?: string;
  assign?: string;
  file: string;
  line: number;
  endLine: number;
}

const LONGEST_ENTRY = 4000;

function fromDataFile(file: string, text: string, variable: string): SettingEntry | undefined {
  const [entry] = entriesWith(text, "variable", variable);
  if (!entry) return undefined;
  const { fields, line, endLine } = entry;
  const [name, context, help, flags, boot] = [
    "name",
    "context",
    "short_desc",
    "flags",
    "boot_val",
  ].map((key) => fields.get(key) ?? "");
  const [min, max, options, check, assign] = [
    "min",
    "max",
    "options",
    "check_hook",
    "assign_hook",
  ].map((key) => fields.get(key));
  return {
    name,
    context,
    help,
    flags,
    boot,
    min,
    max,
    options,
    check,
    assign,
    file,
    line,
    endLine,
  };
}

function fromC(file: string, text: string, variable: string): SettingEntry | undefined {
  const at = text.search(new RegExp(`\\},\\s*&${variable},`));
  const start = text.lastIndexOf("{", text.lastIndexOf('{"', at) - 1);
  if (at < 0 || start < 0) return undefined;
  const tokens = tokenize(text.slice(start, start + LONGEST_ENTRY), false);
  const end = closing(tokens, 0);
  const [head, , ...rest] = splitAtCommas(tokens.slice(1, end)).filter((part) => part.length > 0);
  if (rest.length < 4) return undefined;
  const [name, context = "", , help = "", , flags = ""] = splitAtCommas(head.slice(1, -1)).map(
    spelling,
  );
  const [boot, ...limits] = rest.slice(0, -3).map(spelling);
  const [check, assign] = rest
    .slice(-3)
    .map((part) => (part[0].text === "NULL" ? undefined : part[0].text));
  const line = lineAt(text, start);
  return {
    name: name.slice(1, -1),
    context,
    help: help.replace(/^gettext_noop\(|\)$|" "/g, "").slice(1, -1),
    flags,
    boot,
    ...(limits.length === 1 ? { options: limits[0] } : { min: limits[0], max: limits[1] }),
    check,
    assign,
    file,
    line,
    endLine: line + (tokens[end]?.line ?? 1) - 1,
  };
}

/** `variable` is an identifier of C. */
export function findSetting(
  tree: ReadonlyMap<string, string>,
  variable: string,
): SettingEntry | undefined {
  for (const file of TABLES.settings) {
    const entry = (file.endsWith(".dat") ? fromDataFile : fromC)(
      file,
      tree.get(file) ?? "",
      variable,
    );
    if (entry) return entry;
  }
  return undefined;
}

/** The names and values of a table of `config_enum_entry`, wherever the tree has it. */
export function enumOptions(
  tree: ReadonlyMap<string, string>,
  table: string,
): (Stretch & { values: [string, string][] }) | undefined {
  if (!/^\w+$/.test(table)) return undefined;
  for (const [file, text] of tree) {
    const at = text.search(new RegExp(`\\b${table}\\[\\] =\\s*\\{`));
    if (at < 0) continue;
    const [body] = text.slice(at, at + LONGEST_ENTRY).split("};", 1);
    const found = [...body.matchAll(/\{"([\w-]+)", *([^,]+),/g)];
    const [line, endLine] = [at, at + body.length].map((offset) => lineAt(text, offset));
    return { file, line, endLine, values: found.map(([, name, value]) => [name, value]) };
  }
  return undefined;
}

export function hasSetting(tree: ReadonlyMap<string, string>, name: string): boolean {
  const spellings = [`{"${name}",`, `name => '${name}'`];
  return TABLES.settings.some((file) => spellings.some((text) => tree.get(file)?.includes(text)));
}
