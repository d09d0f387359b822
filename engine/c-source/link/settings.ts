// The tree's settings that the model lacks. One that only translated code reads, as a patch's new
// setting is, gets a @guc tag. Any other keeps its default, since the lab lacks its other effects.
import type { SettingSpec } from "../../core/catalog";
import { TRANSLATED } from "../layers";
import { lowerValue } from "../lower/expressions";
import type { FunctionWriter } from "../lower/function-writer";
import type { Program } from "../lower/program";
import { isString, type CType } from "../lower/types";
import type { Place, Value } from "../lower/value";
import type { Item } from "../syntax/source-file";
import { cannot, tokenize, Untranslatable } from "../syntax/tokens";
import { enumOptions, findSetting, type SettingEntry } from "./setting-table";
import type { Stretch } from "./sql-catalog";
import { helpText } from "./tags";

const CONTEXTS: Record<string, string> = {
  PGC_POSTMASTER: "postmaster",
  PGC_SIGHUP: "sighup",
  PGC_SU_BACKEND: "user",
  PGC_BACKEND: "user",
  PGC_SUSET: "user",
  PGC_USERSET: "user",
};
const UNITS: Record<string, string> = {
  BYTE: "B",
  KB: "kB",
  BLOCKS: "8kB",
  XBLOCKS: "8kB",
  MB: "MB",
  MS: "ms",
  S: "s",
  MIN: "min",
};

export class Settings {
  private readonly places = new Map<string, Place | undefined>();

  constructor(
    private readonly tree: ReadonlyMap<string, string>,
    private readonly program: Program,
    private readonly ofModel: ReadonlyMap<string, SettingSpec>,
  ) {}

  private evaluate({ file, line }: SettingEntry, text: string): Value {
    const f = this.program.writerFor({ file, line });
    const value = lowerValue(f, this.program.parserOf(tokenize(text, false), file).expression());
    const isFixed = value.constant !== undefined || value.literal !== undefined;
    return isFixed ? value : cannot(`the default of a setting (${file}:${line})`);
  }

  private integer(entry: SettingEntry, text: string): number {
    return Number(this.evaluate(entry, text).constant ?? cannot(`the setting ${entry.name}`));
  }

  private noteUse(entry: Stretch, user: string): void {
    for (let line = entry.line; line <= entry.endLine; line++)
      this.program.lines.noteUse(`${entry.file}:${line}`, user);
  }

  /** For a variable of a file that the lab does not read. */
  defaultOf(f: FunctionWriter, variable: string): Value | undefined {
    const entry = findSetting(this.tree, variable);
    if (!entry || this.ofModel.has(entry.name.toLowerCase())) return undefined;
    this.program.lines.noteUse(variable, f.where);
    this.noteUse(entry, variable);
    return this.evaluate(entry, entry.boot);
  }

  placeOf(variable: string, type: CType): Place | undefined {
    if (!this.places.has(variable)) {
      const entry = findSetting(this.tree, variable);
      this.places.set(variable, entry && this.declare(entry, variable, type));
      if (entry) this.noteUse(entry, variable);
    }
    return this.places.get(variable);
  }

  private isSettable(entry: SettingEntry, variable: string): boolean {
    const { symbols } = this.program;
    const item = symbols.ofTree(variable);
    if (!item || !/^\w+$/.test(entry.name) || !Object.hasOwn(CONTEXTS, entry.context)) return false;
    const readsOutside = (user: Item): boolean =>
      !symbols.mayRun(user) &&
      ![entry.check, entry.assign].includes(user.names[0]) &&
      user.tokens.some(({ text }) => text === variable);
    const inOwnFile = symbols.treeFunctions().filter(({ file }) => file === item.file);
    return TRANSLATED.get(item.file) === "all" || !inOwnFile.some(readsOutside);
  }

  private declare(entry: SettingEntry, variable: string, type: CType): Place {
    const { program } = this;
    const own = this.ofModel.get(entry.name.toLowerCase());
    if (own) {
      const code = own.store ? `ActiveConfig.${own.name}_text` : own.variable;
      const held = own.store ? "Name" : program.model.value(own.variable)!.held;
      return { type, code, held, ofModel: true };
    }
    const boot = this.evaluate(entry, entry.boot);
    if (!this.isSettable(entry, variable))
      return { type, code: "", held: "number", read: () => ({ ...boot, type }) };

    const isBoolean = type.kind === "integer" && type.bits === 1;
    if (!isString(type) && type.kind !== "integer") cannot(`the setting ${entry.name}`);
    const held = isString(type) ? "Name" : isBoolean ? "boolean" : "number";
    const place: Place = { type, code: program.freshName(variable), held, ofModel: true };
    this.places.set(variable, place);
    const [kind, ...options] = this.describe(entry, held, boot);
    const tag = [
      entry.name,
      kind,
      CONTEXTS[entry.context],
      ...options,
      ...this.hooks(entry, place),
    ];
    const zero = { Name: '""', boolean: "false", number: "0" }[held];
    program.declarations.push(
      `/** ${helpText(entry.help)} @guc ${tag.join(" ")} */\nlet ${place.code}: ${held} = ${zero};`,
    );
    return place;
  }

  /** Its type and options, as a @guc tag has them. */
  private describe(entry: SettingEntry, held: string, boot: Value): string[] {
    if (held === "boolean") return ["boolean", `default=${boot.constant ? "on" : "off"}`];
    if (held === "Name") {
      const text = boot.literal ?? "";
      if (!/^[\w ,.=-]*$/.test(text)) cannot(`the default of ${entry.name}`);
      return ["string", `default='${text}'`];
    }
    if (entry.options) {
      const table = enumOptions(this.tree, entry.options) ?? cannot(`the values of ${entry.name}`);
      this.noteUse(table, `${entry.file}:${entry.line}`);
      const members = table.values.map(([name, value]) => [name, this.integer(entry, value)]);
      const initial =
        members.find(([, value]) => value === Number(boot.constant)) ??
        cannot(`the values of ${entry.name}`);
      return [
        `enum(${members.map(([name, value]) => `'${name}'=${value}`).join(", ")})`,
        `default='${initial[0]}'`,
      ];
    }
    const unit = UNITS[/\bGUC_UNIT_([A-Z]+)\b/.exec(entry.flags)?.[1] ?? ""];
    const limit = (key: "min" | "max"): string[] => {
      try {
        return [`${key}=${this.integer(entry, entry[key] ?? "")}`];
      } catch (error) {
        if (error instanceof Untranslatable) return [];
        throw error;
      }
    };
    return [
      "integer",
      `default=${boot.constant}`,
      ...limit("min"),
      ...limit("max"),
      ...(unit ? [`unit=${unit}`] : []),
    ];
  }

  /** The check hook runs before the assign hook too, since it makes that one's `extra`. */
  private hooks(entry: SettingEntry, { code, held, type }: Place): string[] {
    const { program } = this;
    const [check, assign] = [entry.check, entry.assign].map((name) => {
      if (name === undefined) return undefined;
      const item = program.symbols.ofTree(name);
      const hook =
        item?.kind === "function"
          ? program.functions.translate(item)
          : cannot(`${name}(), a hook of ${entry.name}`);
      return hook.held.length === (name === entry.check ? 3 : 2)
        ? hook
        : cannot(`the hook ${name}()`);
    });
    if (!check && !assign) return [];
    const free = program.functions.named("lab_free").name;
    const head = (name: string, result: string): string =>
      `/** @helper */\nfunction ${name}(value: ${held}): ${result} {const given=local<Word>();const extra=local<Word>();` +
      `given.value=${isString(type) ? "~" : ""}word(value);` +
      `const valid=${check ? `${check.name}(word(given),word(extra),0)` : "1"};`;
    const [checkName, assignName, kept] = ["check", "assign", "extra"].map((word) =>
      program.freshName(`${word}_${code}`),
    );
    program.declarations.push(
      `${head(checkName, "boolean")}${free}(extra.value);return valid!==0;}`,
      `let ${kept} = 0;`,
      `${head(assignName, "void")}if(valid===0)return;${assign ? `${assign.name}(cast<${assign.held[0]}>(given.value),extra.value);` : ""}` +
        `${free}(${kept});${kept}=extra.value;}`,
    );
    return [`check=${checkName}`, `assign=${assignName}`];
  }

  /** A scenario may give a setting of the slot files even if no run of it reads the setting. */
  declareAll(): void {
    const { program } = this;
    for (const file of program.symbols.layers.core) {
      if (TRANSLATED.get(file.name) !== "all") continue;
      for (const item of file.items) {
        if (item.kind !== "variable" || item.isStatic || !findSetting(this.tree, item.names[0]))
          continue;
        const f = program.writerFor(item);
        f.attempt(() => program.globals.resolve(f, item.names[0], false));
      }
    }
  }
}
