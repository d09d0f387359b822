import type { SettingSpec } from "../../core/catalog";
import { refuse, reject, shorten, type SourceRange, unknownName } from "../../core/diagnostics";
import { listed } from "../../core/words";
import { plainName, slotName } from "../names";
import { parseBoolean, parseQuantity, unitsLike } from "../quantity";
import { COMMAND_KINDS, commandKind, COMMANDS_TAKEN, LAB_COMMANDS } from "./commands";

/** What the model stores: a number or a text, as the variable's type needs. */
export interface SettingWrite {
  name: string;
  number: number;
  text: string;
}

export interface SettingValue {
  name: string;
  /**
   * A number in the setting's own unit, a boolean, an enum's member in lower case, a name, or a list
   * of names. For primary_conninfo, its dbname.
   */
  value: number | boolean | string | string[];
  /** As postgresql.conf takes it, without quotes. */
  text: string;
  writes: SettingWrite[];
}

/** A write's name is the setting's, its number 0 and its text empty, unless it says otherwise. */
type Parsed = Pick<SettingValue, "value" | "text"> & { writes: Partial<SettingWrite>[] };

interface SettingType {
  /** What it takes, in words. */
  describe(spec: SettingSpec): string;
  parse(text: string, spec: SettingSpec, range: SourceRange): Parsed | undefined;
}

const INT_MAX = 2 ** 31 - 1;

function asText(text: string): Parsed {
  return { value: text, text, writes: [{ text }] };
}

const TYPES: Record<string, SettingType> = {
  boolean: {
    describe: () => "on or off",
    parse(text) {
      const value = parseBoolean(text);
      if (value === undefined) return undefined;
      return { value, text: value ? "on" : "off", writes: [{ number: Number(value) }] };
    },
  },
  enum: {
    describe: ({ members }) => listed([...members.keys()], "or"),
    parse(text, { name, members }, range) {
      const truth = members.has("on") ? parseBoolean(text) : undefined;
      const value = truth === undefined ? text.toLowerCase() : truth ? "on" : "off";
      const number = members.get(value);
      if (number === undefined) reject(unknownName(name, shorten(text), members.keys(), range));
      return { value, text: value, writes: [{ number }] };
    },
  },
  integer: {
    describe({ min, max, unit }) {
      const bounds = `a number from ${min}${max < INT_MAX ? ` to ${max}` : ""}`;
      if (!unit) return bounds;
      return `${bounds}, in ${unit} unless followed by ${listed(Object.keys(unitsLike(unit)), "or")}`;
    },
    parse(text, { min, max, unit }) {
      const quantity = parseQuantity(text, unit ?? undefined);
      if (!quantity || quantity.value < min || quantity.value > max) return undefined;
      const { value, spelling } = quantity;
      return { value, text: spelling, writes: [{ number: value }] };
    },
  },
  fraction: {
    describe: () => "a number from 0 to 1",
    parse(text) {
      if (!/^\d*\.?\d+$/.test(text) || Number(text) > 1) return undefined;
      return { value: Number(text), text, writes: [{ number: Math.round(Number(text) * 100) }] };
    },
  },
  command: {
    describe: () => COMMANDS_TAKEN,
    parse(written, { name }) {
      const value = commandKind(written);
      if (!value || !Object.hasOwn(LAB_COMMANDS, name)) return undefined;
      const writes = [{ number: COMMAND_KINDS.indexOf(value) }];
      return { value, text: LAB_COMMANDS[name][value], writes };
    },
  },
  standbys: {
    describe: () => "names with commas between, `FIRST n (names)` or `ANY n (names)`",
    parse(text, { name }) {
      const [, method, count = "1", list = text] =
        /^(first|any)? *(\d{1,4}) *\((.*)\)$/i.exec(text) ?? [];
      const members = text ? list.split(",").map((member) => member.trim()) : [];
      if (Number(count) === 0 || !members.every((member) => /^(?:\w+|\*|"[\w *-]+")$/.test(member)))
        return undefined;
      // A server ignores their case.
      const value = members.map((member) => member.replaceAll('"', "").toLowerCase());
      const items = value.map((member, number) => ({ number, text: member }));
      const parts = [
        { name: `${name}_count`, number: text ? Number(count) : 0 },
        { name: `${name}_quorum`, number: Number(method?.toLowerCase() === "any") },
      ];
      return { value, text, writes: [...(items.length > 0 ? items : [{}]), ...parts] };
    },
  },
  string: {
    describe: () => "one line of text",
    parse: (text) => (/\p{Cc}/u.test(text) ? undefined : asText(text)),
  },
  name: {
    describe: () => "a name",
    parse: (text, _, range) => asText(text && plainName("cluster", { name: text, range })),
  },
  slot: {
    describe: () => "a slot's name",
    parse: (text, _, range) => asText(text && slotName({ name: text, range })),
  },
  slots: {
    describe: () => "slot names with commas between",
    parse(text, _, range) {
      const names = text ? text.toLowerCase().split(",") : [];
      const value = names.map((name) => slotName({ name: name.trim(), range }));
      const items = value.map((slot, number) => ({ number, text: slot }));
      return { value, text: value.join(", "), writes: items.length > 0 ? items : [{}] };
    },
  },
  conninfo: {
    describe: () => "only dbname=NAME and application_name=NAME",
    parse(written, { name }) {
      const pairs = written.split(/\s+/).filter(Boolean);
      if (!pairs.every((pair) => /^(?:dbname|application_name)=\w[\w-]{0,62}$/.test(pair)))
        return undefined;
      const text = pairs.join(" ");
      const [value, application] = ["dbname=", "application_name="].map(
        (key) => pairs.findLast((pair) => pair.startsWith(key))?.slice(key.length) ?? "",
      );
      // The model cannot look inside a name, so it gets these separately.
      const writes = [
        { text: text && `host=upstream ${text}` },
        { name: `${name}_dbname`, text: value },
        { name: `${name}_name`, text: application },
      ];
      return { value, text, writes };
    },
  },
};

function typeOf({ type, range }: SettingSpec): SettingType {
  if (Object.hasOwn(TYPES, type)) return TYPES[type];
  reject(unknownName("type of setting", type, Object.keys(TYPES), range));
}

export function describeValues(spec: SettingSpec): string {
  return Object.hasOwn(TYPES, spec.type) ? TYPES[spec.type].describe(spec) : spec.type;
}

/** What the lab's nodes start with, in words. */
export function describeStart({ initial, follower }: SettingSpec): string {
  const own = initial || "''";
  return follower === null ? own : `${own}; on a follower, ${follower.replace("NODE", "its name")}`;
}

export function parseValue(spec: SettingSpec, written: string, range: SourceRange): SettingValue {
  const { name } = spec;
  const parsed = typeOf(spec).parse(written.trim(), spec, range);
  if (!parsed) refuse(range, `${name} takes ${describeValues(spec)}, not "${shorten(written)}"`);
  const { value, text } = parsed;
  const writes = [...parsed.writes, ...(spec.store ? [{ number: -1, text }] : [])];
  return {
    name,
    value,
    text,
    writes: writes.map((each) => ({ name, number: 0, text: "", ...each })),
  };
}

/** As SHOW prints what the model holds. */
export function showValue({ name, type, members, unit }: SettingSpec, held: unknown): string {
  const number = Number(held);
  if (type === "boolean") return number ? "on" : "off";
  if (type === "enum") return [...members].find(([, value]) => value === number)?.[0] ?? "";
  if (type === "fraction") return String(number / 100);
  if (type === "command") return LAB_COMMANDS[name][COMMAND_KINDS[number]];
  if (type !== "integer") return typeof held === "string" ? held : "";
  if (!unit || number <= 0) return String(number);
  const units = unitsLike(unit);
  const amount = number * (units[unit] ?? 8 * units.kB);
  const [largest, size] = Object.entries(units).findLast(([, each]) => amount % each === 0)!;
  return `${amount / size}${largest}`;
}
