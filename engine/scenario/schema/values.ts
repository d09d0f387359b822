import * as z from "zod";
import { parseBoolean } from "../quantity";

/** What a value names, for completion and for the manual. */
export type Subject =
  | "sql"
  | "node"
  | "session"
  | "database"
  | "process"
  | "client"
  | "slot"
  | "point"
  | "function"
  | "build"
  | "outcome"
  | "cost"
  | "duration"
  | "step";

/** YAML reads 17.5 and true as other types, though they may be meant as text. */
export function text(subject?: Subject): z.ZodType<string | number | boolean> {
  const schema = z.union([z.string(), z.number(), z.boolean()]);
  return schema.meta({ subject: subject ?? "text" });
}

export function oneOrMore<T extends z.ZodType>(item: T): z.ZodUnion<[T, z.ZodArray<T>]> {
  return z.union([item, z.array(item).min(1)]);
}

export function optional<T extends z.ZodType>(schema: T, help: string): z.ZodOptional<T> {
  return schema.optional().describe(help);
}

/** Digits in quotes, or with a leading zero, are still a number. */
export function whole(min: number, max: number): z.ZodType<number> {
  const unquote = (value: unknown): unknown =>
    typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return z.preprocess(unquote, z.int().min(min).max(max));
}

export const flag = z.preprocess(
  (value) => (typeof value === "string" ? (parseBoolean(value) ?? value) : value),
  z.boolean(),
);

export const expected = z
  .union([z.string(), z.number(), z.boolean(), z.null()])
  .meta({ subject: "value" });

/** Its keys come from a build's catalog, and are checked against it later. */
export function settings<Shape extends z.ZodRawShape>(
  otherKeys: Shape,
): z.ZodObject<Shape, z.core.$loose> {
  return z.looseObject(otherKeys).meta({ keys: "settings" });
}

/** Each step is checked by itself, against the schema of its kind, which gives better errors than a union. */
export const anyStep = z.unknown().meta({ subject: "step" });
