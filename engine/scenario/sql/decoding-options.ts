import { refuse, reject, shorten, type SourceRange, unknownName } from "../../core/diagnostics";
import type { Argument } from "../../core/program";
import { parseBoolean } from "../quantity";
import type { Named } from "../scenario";

/** The plugins whose output the model computes. */
export const PLUGINS = ["test_decoding", "pgoutput"];

/** What each option takes. `off`: a boolean that is covered only when false. */
const OPTIONS = new Map([
  ["include-xids", "boolean"],
  ["skip-empty-xacts", "boolean"],
  ["force-binary", "boolean"],
  ["only-local", "boolean"],
  ["include-timestamp", "off"],
  ["include-rewrites", "boolean"],
  ["stream-changes", "boolean"],
  ["proto_version", "number"],
  ["publication_names", "names"],
  ["messages", "boolean"],
  ["two_phase", "boolean"],
  ["streaming", "boolean"],
  ["origin", "origin"],
  ["binary", "off"],
]);

export const DECODING_OPTIONS = [...OPTIONS.keys()];

export interface DecodingOption extends Named {
  value: string;
  valueRange: SourceRange;
}

export function pluginNotes(plugin: string): string[] {
  return PLUGINS.includes(plugin)
    ? []
    : [
        `The plugin "${shorten(plugin)}" is taken to be installed and allowed. Its output is not computed.`,
      ];
}

/** The arguments of each call of SetDecodingOption that hands the option over. */
export function optionArguments({ name, range, value, valueRange }: DecodingOption): Argument[][] {
  const takes = OPTIONS.get(name);
  if (!takes) reject(unknownName("decoding option", shorten(name), DECODING_OPTIONS, range));
  if (takes === "names") {
    const names = value.split(",").map((each) => each.trim());
    const folded = names.map((each) => /^"(.*)"$/.exec(each)?.[1] ?? each.toLowerCase());
    return folded.map((each, index) => [name, true, each, index]);
  }
  if (takes === "number") {
    if (!/^\d{1,9}$/.test(value)) refuse(valueRange, `${name} takes a number`);
    return [[name, true, value, Number(value)]];
  }
  if (takes === "origin") {
    if (!/^(?:none|any)$/i.test(value)) refuse(valueRange, `${name} takes none or any`);
    return [[name, true, value.toLowerCase(), 0]];
  }
  const on = name === "streaming" && value === "parallel" ? true : parseBoolean(value);
  if (on === undefined) refuse(valueRange, `"${shorten(value)}" is not a valid boolean`);
  if (on && takes === "off")
    refuse(range, `the model does not cover the option ${name}, unless it is off`);
  return [[name, on, value, 0]];
}
