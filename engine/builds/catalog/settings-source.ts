// Writes the model code that stores, loads and shows the settings that `@guc` tags declare.
// model/generated/settings.d.ts says what each function does. Only checked names enter the text.
import type { SourceFile } from "../../core/assets";
import type { SettingSpec } from "../../core/catalog";
import { storedSettings } from "./catalog";

export const SETTINGS_FILE = "generated/settings.ts";

/** The files with their generated one, in place of an older. Throws InputError for a faulty tag. */
export function withSettings(files: SourceFile[]): SourceFile[] {
  const own = files.filter(({ name }) => name !== SETTINGS_FILE);
  const specs = storedSettings(own);
  return specs.length === 0 ? own : [...own, { name: SETTINGS_FILE, text: settingsSource(specs) }];
}

/** The value that the parameters `value` and `text` give. */
function given({ variableType }: SettingSpec): string {
  if (variableType === "Name") return "text";
  return variableType === "boolean" ? "value !== 0" : "value";
}

function assigning({ variable, assign, store }: SettingSpec, value: string): string[] {
  if (store) return [`copy(${variable}, ${value});`];
  return [...(assign ? [`${assign}(${value});`] : []), `${variable} = ${value};`];
}

function storing(spec: SettingSpec): string[] {
  const { name, store } = spec;
  if (!store) return [`config.${name} = ${given(spec)};`];
  return [
    `if (value < 0) config.${name}_text = text;`,
    `else ${store}(config.${name}, value, text);`,
  ];
}

function keeping({ name, context, check }: SettingSpec): string[] {
  const keep = (condition: string, message: string, code: string): string[] => [
    `if (${condition}) {`,
    `  ereport(LOG, \`${message}\`, { code: "${code}" });`,
    `  config.${name} = running.${name};`,
    "}",
  ];
  const changed = `config.${name} !== running.${name}`;
  if (context === "postmaster")
    return keep(
      changed,
      `parameter "${name}" cannot be changed without restarting the server`,
      "55P02",
    );
  if (!check) return [];
  return keep(
    `${changed} && !${check}(config.${name})`,
    `invalid value for parameter "${name}": \${config.${name}}`,
    "22023",
  );
}

function block(head: string, lines: string[]): string {
  return [`${head} {`, ...lines.map((line) => `  ${line}`), "}"].join("\n");
}

function helper(signature: string, lines: string[]): string {
  return block(`/** @helper */\nfunction ${signature}`, lines);
}

function byName(specs: SettingSpec[], body: (spec: SettingSpec) => string[]): string[] {
  return specs.flatMap((spec) => block(`if (name === "${spec.name}")`, body(spec)).split("\n"));
}

function settingsSource(all: SettingSpec[]): string {
  const specs = all.filter(({ computed }) => !computed);
  const ofSessions = specs.filter(({ context }) => context === "user");
  const checked = specs.filter(({ check }) => check);
  const declarations = [
    "// Generated from the @guc tags. To change a setting, edit its tag.",
    block(
      "interface Settings",
      specs.flatMap(({ name, variableType, store }) => [
        `${name}: ${variableType};`,
        ...(store ? [`${name}_text: Name;`] : []),
      ]),
    ),
    helper(
      "LoadSettings(config: Settings): void",
      specs.flatMap((spec) => assigning(spec, `config.${spec.name}`)),
    ),
    helper(
      "StoreSetting(config: Settings, name: Name, value: number, text: Name): void",
      byName(specs, storing),
    ),
    helper("KeepRefusedSettings(config: Settings, running: Settings): void", [
      // A check hook may look at other settings, and whoever sends the signal may have none.
      ...(checked.length > 0 ? ["if (MyProc === null) LoadSettings(running);"] : []),
      ...specs.flatMap(keeping),
    ]),
    helper("SettingIsAcceptable(name: Name, value: number, text: Name): boolean", [
      ...byName(checked, (spec) => [`return ${spec.check}(${given(spec)});`]),
      "return true;",
    ]),
    helper(
      "AssignSetting(name: Name, value: number, text: Name): void",
      byName(ofSessions, (spec) => assigning(spec, given(spec))),
    ),
    helper(
      "LoadSetting(config: Settings, name: Name): void",
      byName(ofSessions, (spec) => assigning(spec, `config.${spec.name}`)),
    ),
    helper(
      "EmitSetting(config: Settings, name: Name): void",
      byName(all, ({ name, variable, variableType, computed, store }) => {
        if (computed) return [`const shown = ${variable}();`, "emitRow({ value: shown });"];
        const plain = variableType === "Name" || variableType === "boolean";
        const value = store ? `config.${name}_text` : plain ? variable : `${variable} as number`;
        return [`emitRow({ value: ${value} });`];
      }),
    ),
  ];
  return `${declarations.join("\n\n")}\n`;
}
