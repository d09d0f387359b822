import { type SettingSpec, UNITS } from "../../core/catalog";
import { tagRange, textOf } from "./scan";
import type { TagReader } from "./tag-reader";

const CONTEXTS = {
  internal: "internal",
  postmaster: "postmaster",
  sighup: "sighup",
  user: "user",
  superuser: "user",
  backend: "user",
} as const;

/** From `let x: T`, `let x = false` or `const x = local<T>()`. */
function variableType(tag: TagReader): string {
  const [, written, struct, start] =
    /^(?:export )?\w+ \w+(?:: (\w+)| = local<(\w+)>| = (\S))/.exec(textOf(tag.declaration)) ?? [];
  const type = written ?? struct ?? { f: "boolean", "0": "number", '"': "Name" }[start];
  return type ?? tag.refuse("write the variable as `let name: Type = 0`");
}

function readMembers(tag: TagReader): Map<string, number> {
  let next = 0;
  return new Map(
    tag.list(() => {
      const name = tag.text().toLowerCase();
      if (tag.skip("=")) next = tag.integer();
      return [name, next++] as const;
    }),
  );
}

export function readSetting(tag: TagReader): SettingSpec {
  tag.standsOn("let", "const", "function");
  const { name: variable, help, keyword } = tag.declaration;
  const name = tag.name().toLowerCase();
  const type = tag.name();
  const members = type === "enum" ? readMembers(tag) : new Map<string, number>();
  const spec: SettingSpec = {
    name,
    type,
    members,
    context: CONTEXTS[tag.oneOf(Object.keys(CONTEXTS) as (keyof typeof CONTEXTS)[])],
    initial: { boolean: "off", integer: "0", enum: [...members.keys()][0] }[type as "enum"] ?? "",
    follower: null,
    unit: null,
    min: 0,
    max: 2 ** 31 - 1,
    variable,
    variableType: keyword === "function" ? "Name" : variableType(tag),
    computed: keyword === "function",
    check: null,
    assign: null,
    store: null,
    part: false,
    help,
    range: tagRange(tag.declaration, "guc"),
  };
  tag.options({
    default: () => (spec.initial = tag.text()),
    follower: () => (spec.follower = tag.text()),
    unit: () => (spec.unit = tag.oneOf(UNITS)),
    min: () => (spec.min = tag.integer()),
    max: () => (spec.max = tag.integer()),
    check: () => (spec.check = tag.name()),
    assign: () => (spec.assign = tag.name()),
    store: () => (spec.store = tag.name()),
    part: () => (spec.part = true),
  });
  if ((keyword === "const") !== (spec.store !== null))
    tag.refuse("a setting is a `let`, or else a `local` struct with store=FUNCTION");
  if (spec.computed && spec.context !== "internal")
    tag.refuse("only an internal setting can be a function");
  if (spec.store && (spec.context !== "sighup" || spec.check || spec.assign))
    tag.refuse("a struct has the context sighup, and no hooks");
  const isText = !["boolean", "integer", "enum", "fraction", "command"].includes(type);
  if (!spec.store && isText !== (spec.variableType === "Name"))
    tag.refuse(`a variable of type ${spec.variableType} cannot hold a setting of type ${type}`);
  return spec;
}
