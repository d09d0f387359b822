// What a patch adds and leaves off until somebody asks for it.
import { sqlString } from "../../core/words";
import { catalogOf } from "../../builds/catalog/catalog";
import type { Build } from "../../core/build";
import type { Catalog, Parameter, SettingSpec } from "../../core/catalog";
import type { WrittenStep } from "../../scenario";
import type { Candidate } from "../hunt/candidate";
import type { ReviewResult } from "./types";

/** One way to turn it on. */
export interface Switch {
  kind: ReviewResult["switches"][number]["kind"];
  name: string;
  /** A setting's or an argument's value, an injection point's action, or a call. */
  value: string;
  title: string;
  /** For an argument. */
  function?: string;
}

/** The session that attaches injection points. */
export const INJECTOR = "injector";

const MOST_VALUES = 3;

/** Small ones, since the scenarios are small. */
function valuesOfSetting({ type, initial, members, min, max }: SettingSpec): string[] {
  const clamped = (value: number): string => `${Math.min(Math.max(value, min), max)}`;
  const values: Record<string, string[]> = {
    boolean: [/^(on|true|yes|1)$/.test(initial) ? "off" : "on"],
    integer: [1, 3, 0].map(clamped),
    enum: [...members.keys()].filter(
      (name, index, names) =>
        members.get(name) !== members.get(initial) &&
        names.findIndex((other) => members.get(other) === members.get(name)) === index,
    ),
  };
  return [...new Set(values[type] ?? ["physical"])].filter((value) => value !== initial);
}

function valuesOfParameter({ type, omitted, role }: Parameter): string[] {
  if (role === "slot") return ["'physical'", "'logical'", "'failover'"];
  if (role === "plugin") return ["'test_decoding'"];
  const values: Partial<Record<Parameter["type"], string[]>> = {
    boolean: ["true", "false"],
    integer: ["1", "0"],
    numeric: ["1", "0"],
    pg_lsn: ["pg_current_wal_lsn()"],
    text: ["'physical'", "'logical'"],
  };
  return (values[type] ?? []).filter((value) => value !== `${omitted}`);
}

function addedSettings(old: Catalog, next: Catalog): Switch[] {
  return [...next.settings.values()]
    .filter(
      ({ name, context, computed }) =>
        !old.settings.has(name) && context !== "internal" && !computed,
    )
    .flatMap((setting) => {
      const { name } = setting;
      return valuesOfSetting(setting)
        .slice(0, MOST_VALUES)
        .map((value): Switch => ({ kind: "setting", name, value, title: `${name} = ${value}` }));
    });
}

function addedCalls(old: Catalog, next: Catalog): Switch[] {
  return [...next.functions].flatMap(([called, overloads]) => {
    const { parameters } = overloads.at(-1)!;
    const known = old.functions
      .get(called)
      ?.flatMap((each) => each.parameters.map(({ name }) => name));
    if (known)
      return parameters
        .filter(({ name, unnamed }) => !known.includes(name) && !unnamed)
        .flatMap((parameter) =>
          valuesOfParameter(parameter).map((value): Switch => {
            const { name } = parameter;
            return {
              kind: "argument",
              name,
              value,
              title: `${name} => ${value}`,
              function: called,
            };
          }),
        );
    const choices = parameters
      .filter(({ omitted }) => omitted === undefined)
      .map(valuesOfParameter);
    const calls = Array.from({ length: MOST_VALUES }, (_, n) =>
      choices.map((values) => values[n % values.length] ?? "NULL"),
    ).map((values) => `${called}(${values.join(", ")})`);
    return [...new Set(calls)].map((value): Switch => ({
      kind: "function",
      name: called,
      value,
      title: `then ${value}`,
    }));
  });
}

export function switchesOf(base: Build, patched: Build): Switch[] {
  const [old, next] = [base, patched].map(({ files }) => catalogOf(files));
  const points = next.injectionPoints.filter((name) => !old.injectionPoints.includes(name));
  return [
    ...addedSettings(old, next),
    ...addedCalls(old, next),
    ...points.flatMap((name) =>
      ["notice", "error"].map((value): Switch => ({
        kind: "injection point",
        name,
        value,
        title: `${value} at ${name}`,
      })),
    ),
  ];
}

/** The base meets no such error, so what follows from it is no fault of the patch's. */
export function injectsError(on: Switch | undefined): boolean {
  return on?.kind === "injection point" && on.value === "error";
}

function withArgument<T>(steps: T, on: Switch): T {
  const call = new RegExp(`(\\b${on.function}\\((?:[^()"]|\\([^()]*\\))*)\\)`, "g");
  const add = (_: string, start: string): string =>
    `${start}${start.endsWith("(") ? "" : ", "}${on.title})`;
  return JSON.parse(JSON.stringify(steps).replace(call, add)) as T;
}

/** The candidate itself, if the switch has nothing to act on there. */
export function switchedOn(candidate: Candidate, on: Switch): Candidate {
  const { nodes, settings, before, lanes, after } = candidate;
  const names = Object.keys(nodes) as ("primary" | "standby")[];
  const { name, value } = on;
  switch (on.kind) {
    case "setting":
      return {
        ...candidate,
        settings: [...settings, ...names.map((node) => ({ node, name, value }))],
      };
    case "argument": {
      const changed = withArgument({ before, lanes, after }, on);
      const isSame = JSON.stringify(changed) === JSON.stringify({ before, lanes, after });
      return isSame ? candidate : { ...candidate, ...changed };
    }
    case "function": {
      const last = lanes.at(0)?.steps.at(-1);
      if (!last) return candidate;
      const node = typeof last === "object" && "node" in last ? { node: last.node } : {};
      const steps = [...lanes[0].steps, { ...node, sql: `SELECT ${value}` } as WrittenStep];
      return { ...candidate, lanes: lanes.with(0, { ...lanes[0], steps }) };
    }
    case "injection point": {
      const sql = `SELECT injection_points_attach(${sqlString(name)}, '${value}')`;
      const attach = names.map((node) => ({
        ...(node !== "primary" && { node }),
        session: INJECTOR,
        sql,
      }));
      return {
        ...candidate,
        before: lanes.length > 0 ? [...before, ...attach] : [...attach, ...before],
      };
    }
  }
}

/** A statement as the base has it. */
export function withoutSwitch(sql: string, on: Switch): string {
  return on.kind === "argument" ? sql.replace(`, ${on.title}`, "").replace(on.title, "") : sql;
}
