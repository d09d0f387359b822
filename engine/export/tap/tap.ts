import { InputError } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import type { Scenario } from "../../scenario/scenario";
import { unseenInvariants } from "./assertions";
import { Body } from "./body";
import { comment } from "./perl";
import type { AddedPoint } from "./points";
import { setupLines } from "./setup";
import { fileDefining, sourcePatch } from "./source-patch";
import { subroutines } from "./subroutines";
import type { SourceTree } from "./source-tree";

export interface TapInput {
  /** A script: it has no race. */
  scenario: Scenario;
  run: RunResult;
  /** Runs of the script on builds where it holds, which say what a correct server does. */
  references: RunResult[];
  /** The test's name in src/test/recovery/t. */
  fileName: string;
  tree?: SourceTree;
}

export interface TapTest {
  test: string;
  /** For `tree`. */
  patch: string | null;
  notices: string[];
}

function describe({ point, name, after }: AddedPoint): string {
  return `#   ${point}\n#     ${after ? "on return from" : "on entry to"} ${name}()`;
}

function header({ scenario, run }: TapInput, body: Body, caveats: string[]): string {
  const found = run.violations[0];
  const verdict = found
    ? `In slotlab's model of ${run.build} this schedule breaks ${found.invariant}: ${found.message} The test asserts the correct behaviour, so it fails on a server that has the fault.`
    : `In slotlab's model of ${run.build} nothing goes wrong in this schedule.`;
  const paragraphs = [
    scenario.title,
    ...(scenario.about?.split(/\n\s*\n/) ?? []),
    verdict,
    ...caveats,
  ].map(comment);
  if (body.plan.added.length > 0) {
    const list = body.plan.added.map(describe).join("\n");
    paragraphs.push(
      `${comment("It needs these injection points, which stock PostgreSQL lacks:")}\n${list}`,
    );
  }
  return paragraphs.join("\n#\n");
}

function preamble(body: Body, injects: boolean): string[] {
  const text = body.lines.join("\n");
  const scalars = [
    "$statements",
    ...["$loaded", "$invalid"].filter((name) => text.includes(`${name} = `)),
  ];
  const tables = [
    "%monitors",
    "%sessions",
    "%holds",
    "%frozen",
    ...(body.parts.has("clients") ? ["%clients"] : []),
  ];
  const skip = (condition: string, reason: string): string =>
    `if (${condition})\n{\n\tplan skip_all => '${reason}';\n}\n`;
  return [
    "use strict;",
    "use warnings FATAL => 'all';",
    "",
    ...(body.parts.has("clients") ? ["use IO::Socket::UNIX;"] : []),
    "use PostgreSQL::Test::Cluster;",
    "use PostgreSQL::Test::Utils;",
    "use Test::More;",
    "",
    ...(injects
      ? [
          skip(
            "$ENV{enable_injection_points} ne 'yes'",
            "Injection points not supported by this build",
          ),
        ]
      : []),
    ...(body.parts.has("freezing") || body.parts.has("clients")
      ? [skip("$windows_os", "Needs Unix signals and sockets")]
      : []),
    `my (${["@nodes", "@opened", ...tables, ...scalars].join(", ")});`,
    "",
  ];
}

function caveatsOf({ scenario, run, references }: TapInput, body: Body): string[] {
  const unseen = unseenInvariants(run, body.comparesDecoding);
  const foreign = [...body.plan.foreign];
  return [
    ...(unseen.length > 0
      ? [
          `The test has no assertion for ${unseen.join(", ")}. A check step in the scenario would give it one.`,
        ]
      : []),
    ...(references.length === 0 && scenario.steps.some(({ kind }) => kind === "check")
      ? [
          `No build is known on which this schedule holds, so the checks are those of ${run.build}, and may assert the fault itself.`,
        ]
      : []),
    ...(foreign.length > 0
      ? [`The scenario names injection points that only its own patch has: ${foreign.join(", ")}.`]
      : []),
  ];
}

function patchFor({ tree, scenario, fileName }: TapInput, points: AddedPoint[]): string | null {
  if (tree === undefined) return null;
  const missing = new Set(
    points.map(({ name }) => name).filter((name) => !fileDefining(tree, name)),
  );
  const named = scenario.steps.flatMap((step) =>
    "points" in step ? [...step.points, step.caller] : [],
  );
  const diagnostics = named.flatMap((point) =>
    point && missing.has(point.name)
      ? {
          range: point.range,
          message: `the source tree has no function ${point.name} to put an injection point in`,
        }
      : [],
  );
  if (diagnostics.length > 0) throw new InputError(diagnostics);
  return sourcePatch(tree, points, fileName);
}

/** A test in the style of src/test/recovery that fails where the run goes wrong. */
export function writeTap(input: TapInput): TapTest {
  const body = new Body(input.scenario, input.run, input.references);
  const injects =
    body.parts.has("holds") || body.lines.some((line) => line.includes("injection_points_"));
  const caveats = caveatsOf(input, body);
  const test = [
    header(input, body, caveats),
    "",
    ...preamble(body, injects),
    ...setupLines(input.scenario, injects),
    ...body.lines,
    "",
    "$_->{run}->kill_kill foreach @opened;",
    "done_testing();",
    subroutines(body.parts),
  ].join("\n");
  const { added } = body.plan;
  const lacking = `Stock PostgreSQL lacks ${added.map(({ point }) => point).join(", ")}.`;
  const patch = patchFor(input, added) || null;
  const advice = !input.tree
    ? "For a patch that adds them, export from the command line with --pg-source DIR."
    : patch?.includes("INJECTION_POINT")
      ? "The patch adds them."
      : "The source tree has them already.";
  return {
    test,
    patch,
    notices: [...(added.length > 0 ? [`${lacking} ${advice}`] : []), ...caveats],
  };
}
