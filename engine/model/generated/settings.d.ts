// Each build gets these from its `@guc` tags. This file only lets TypeScript check the model.

/** A node's configuration: a field for each setting, under the setting's name and in its unit. */
interface Settings {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  [name: string]: any;
}

/** Copies every setting to its per-process variable, after its assign hook. */
declare function LoadSettings(config: Settings): void;
/** The same for one setting that SET can change. */
declare function LoadSetting(config: Settings, name: Name): void;
/** Sets the variable of such a setting, from `value` or `text` as its type needs. */
declare function AssignSetting(name: Name, value: number, text: Name): void;
/** A structured value comes item by item, and once more as a whole, with `value` -1. */
declare function StoreSetting(config: Settings, name: Name, value: number, text: Name): void;
/** Undoes and logs each change that needs a restart, or that a check hook refuses. */
declare function KeepRefusedSettings(config: Settings, running: Settings): void;
/** What the setting's check hook says. */
declare function SettingIsAcceptable(name: Name, value: number, text: Name): boolean;
/** Emits the process's value of the setting, as the row `{ value }`. */
declare function EmitSetting(config: Settings, name: Name): void;
