// The tables of the manual that come from the definitions which the engine itself reads by.
import { basename } from "node:path";
import { format, resolveConfig } from "prettier";
import { catalogOf } from "../../engine/builds/catalog/catalog";
import { BASES } from "../../engine/builds/releases";
import { resolveBuild } from "../../engine/builds/resolve";
import { EXCERPTS, IGNORED, TRANSLATED } from "../../engine/c-source/layers";
import { C_PATCH_LIMITS } from "../../engine/c-source/patch/read-patch";
import { TREE_LIMITS } from "../../engine/c-source/tree/source";
import { loadAssets } from "../../engine/cli/assets";
import type { Catalog } from "../../engine/core/catalog";
import { PATCH_LIMITS } from "../../engine/builds/patch-file";
import { groupBy } from "../../engine/core/collections";
import { TRACE_LIMITS } from "../../engine/export/trace-file";
import { OPERATIONS } from "../../engine/analysis/hunt/operations";
import { LIMIT_SUBJECTS, LIMITS, type Limit } from "../../engine/scenario/limits";
import { document } from "../../engine/scenario/schema/document";
import {
  childSchema,
  describeType,
  jsonSchemaOf,
  keysOf,
  stepSchema,
  type JsonSchema,
} from "../../engine/scenario/schema/json-schema";
import { LANE_STEPS, STEPS, type StepKind } from "../../engine/scenario/schema/steps";
import { describeStart, describeValues } from "../../engine/scenario/settings/values";
import { signature } from "../../engine/scenario/sql/signature";
import { otherFunctions } from "../../engine/scenario/sql/functions";
import { capitalized, listed } from "../../engine/core/words";

import { root } from "../paths";

const assets = loadAssets(root);
const catalogAt = (build: string): Catalog => catalogOf(resolveBuild(build, assets).files);
const master = catalogAt("master");

/** Nothing for what the oldest release has. */
function since(has: (catalog: Catalog) => boolean): string | null {
  const firsts = BASES.filter((base) => !/\.[1-9]/.test(base)).toReversed();
  const first = firsts.find((base) => has(catalogAt(base)))!;
  return first === firsts[0] ? null : first.replace(/(?:\.0|rc\d)$/, "");
}

function fromRelease(has: (catalog: Catalog) => boolean): string {
  const first = since(has);
  return first ? ` From release ${first}.` : "";
}

const code = (text: string): string => `\`${text}\``;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function limitTable(limits: [what: string, most: number][]): string {
  return table(
    ["What", "At most"],
    limits.map(([what, most]) => [capitalized(what), most.toLocaleString("en-US")]),
  );
}

function keyTable(keys: [string, JsonSchema][]): string {
  return table(
    ["Key", "Takes", "Meaning"],
    keys.map(([key, schema]) => [code(key), describeType(schema), schema.description ?? ""]),
  );
}

function keysAt(kind: StepKind, ...path: PropertyKey[]): [string, JsonSchema][] {
  return keysOf(
    path.reduce<JsonSchema>((schema, key) => childSchema(schema, key)!, stepSchema(kind)),
  );
}

/** All but `node`, which every step has. */
function optionsOf(kind: StepKind): [string, JsonSchema][] {
  return keysAt(kind).filter(([key]) => key !== kind && key !== "node");
}

function stepsSection(): string {
  const kinds = Object.keys(STEPS) as StepKind[];
  const overview = table(
    ["Step", "Takes", "Does", "In a lane"],
    kinds.map((kind) => {
      const subject = childSchema(stepSchema(kind), kind)!;
      return [
        code(kind),
        describeType(subject),
        subject.description!,
        kind in LANE_STEPS ? "yes" : "no",
      ];
    }),
  );
  const withOptions = kinds.filter((kind) => optionsOf(kind).length > 0);
  return [
    overview,
    ...[...groupBy(withOptions, (kind) => keyTable(optionsOf(kind)))].flatMap(
      ([options, alike]) => [`### Beside ${listed(alike.map(code))}`, options],
    ),
    "### Under `faults`",
    keyTable(keysAt("race", "faults")),
    "### A move of a `schedule`",
    keyTable(keysAt("schedule", "schedule", 0)),
  ].join("\n\n");
}

function checkSection(): string {
  return [
    keyTable(keysAt("check", "check")),
    "A slot has the columns of `pg_replication_slots`, and these:",
    table(
      ["Key", "Meaning"],
      master.slotFacts.map(({ name, help = "" }) => [code(name), help]),
    ),
    "A process:",
    keyTable(keysAt("check", "check", "processes", "any")),
    "Under `wal`:",
    keyTable(keysAt("check", "check", "wal")),
    "A log line is text, or a mapping:",
    keyTable(keysAt("check", "check", "log")),
  ].join("\n\n");
}

const SECTIONS: Record<string, () => string> = {
  document: () => keyTable(keysOf(jsonSchemaOf(document))),
  steps: stepsSection,
  checks: checkSection,
  settings: () =>
    table(
      ["Setting", "Takes", "Starts as", "Meaning"],
      [...master.settings].map(([name, spec]) => [
        code(name),
        spec.computed ? "only `SHOW`" : describeValues(spec),
        spec.computed ? "" : describeStart(spec),
        spec.help +
          (spec.context === "postmaster" ? " Needs a restart." : "") +
          (spec.context === "user" ? " `SET` can change it." : "") +
          fromRelease(({ settings }) => settings.has(name)),
      ]),
    ),
  functions: () =>
    [
      ...[...master.functions].map(
        ([name, overloads]) =>
          `- ${listed(
            overloads.map((one) => code(signature(one))),
            "or",
          )}: ${overloads[0].help}` + fromRelease(({ functions }) => functions.has(name)),
      ),
      `- ${otherFunctions().map(code).join(", ")}: as in PostgreSQL.`,
    ].join("\n"),
  views: () =>
    [...master.views]
      .map(([name, { help, columns }]) => {
        const names = columns.map((column) => {
          const first = since(
            ({ views }) => !!views.get(name)?.columns.some((each) => each.name === column.name),
          );
          return code(column.name) + (first ? ` (from ${first})` : "");
        });
        return `- ${code(name)}: ${help} Columns: ${names.join(", ")}.`;
      })
      .join("\n"),
  limits: () =>
    limitTable(
      (Object.keys(LIMITS) as Limit[]).map((limit) => [LIMIT_SUBJECTS[limit], LIMITS[limit]]),
    ),
  patchLimits: () =>
    limitTable([
      ["characters in a patch", PATCH_LIMITS.characters],
      ["characters in its header", PATCH_LIMITS.headerCharacters],
      ["sections", PATCH_LIMITS.sections],
      ["lines in one text of a section", PATCH_LIMITS.linesPerSection],
      ["patches in a build", PATCH_LIMITS.perBuild],
      ["characters in a JSON trace", TRACE_LIMITS.characters],
      ["builds in a JSON trace", TRACE_LIMITS.builds],
    ]),
  treeLimits: () =>
    limitTable([
      ["characters in a C patch", C_PATCH_LIMITS.characters],
      ["files that it changes", C_PATCH_LIMITS.files],
      ["C patches in a build", C_PATCH_LIMITS.perBuild],
      ["bytes in one file of a tree", TREE_LIMITS.fileBytes],
      ["bytes read for one build", TREE_LIMITS.totalBytes],
    ]),
  translated: () =>
    table(
      ["File", "Functions"],
      [...new Set([...TRANSLATED.keys(), ...EXCERPTS.map(({ file }) => file)])].map((path) => {
        const whole = TRANSLATED.get(path) ?? [];
        const parts = EXCERPTS.filter(({ file }) => file === path).map(
          ({ of }) => `the slot's part of ${code(of)}`,
        );
        return [
          basename(path),
          whole === "all" ? "All" : capitalized([...whole.map(code), ...parts].join(", ")),
        ];
      }),
    ),
  ignored: () =>
    table(
      ["Such as", "Why"],
      IGNORED.map(({ names, reason }) => [names.split(/\s+/, 2).map(code).join(", "), reason]),
    ),
  operations: () =>
    table(
      ["Operation", "Does", "Servers"],
      OPERATIONS.map(({ name, title, cluster }) => [
        code(name),
        title,
        cluster === "alone" ? "a primary" : "a primary and a standby",
      ]),
    ),
};

const GENERATED = /(<!-- generated by `npm run docs`: (\w+) -->)[^]*?(<!-- end -->)/g;

/** The page with each of its generated parts written anew. */
export async function withReference(page: string, filepath: string): Promise<string> {
  if (page.search(GENERATED) < 0) return page;
  const filled = page.replace(GENERATED, (_, start: string, name: string, end: string) =>
    [start, SECTIONS[name](), end].join("\n\n"),
  );
  return format(filled, { ...(await resolveConfig(filepath)), filepath });
}
