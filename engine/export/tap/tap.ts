import { refuse, startOfFile } from "../../core/diagnostics";
import { listed } from "../../core/words";
import { qualifiersOf } from "../../view/qualifiers";
import { writeBody, type Body } from "./body";
import { assertCheck } from "./checks";
import { assertEnd, assertNoHarm } from "./harm";
import { helpersFor } from "./helpers";
import { comment } from "./perl";
import { QUIT } from "../../scenario/scenario";
import { statementsOf, type Assertion, type Plan } from "./plan";
import type { AddedPoint } from "./points";
import { setupLines } from "./setup";

export interface TapTest {
  text: string;
  /** The injection points that it needs and PostgreSQL lacks. */
  points: AddedPoint[];
  notices: string[];
}

/** One assertion for each invariant that the run breaks, where there can be one, and the checks. */
function assertionsOf(plan: Plan): { assertions: Assertion[]; omitted: string[] } {
  const { violations } = plan.run.result;
  const harms = new Map<string, Assertion>();
  for (const violation of violations) {
    const assertion = !harms.has(violation.invariant) && assertNoHarm(plan, violation);
    if (assertion) harms.set(violation.invariant, assertion);
  }
  const checks = plan.scenario.steps.flatMap((step, index) =>
    step.kind === "check" ? assertCheck(plan, step, index) : [],
  );
  const assertions = [...harms.values(), ...checks.flatMap((check) => check.assertions)];
  return {
    assertions: violations.length + assertions.length > 0 ? assertions : assertEnd(plan),
    omitted: checks.flatMap((check) => check.omitted),
  };
}

function refuseEmpty({ scenario, run, references }: Plan, assertions: Assertion[]): void {
  const { build, violations } = run.result;
  const range = scenario.steps.at(-1)?.range ?? startOfFile(scenario.file);
  if (violations.length === 0 && assertions.length === 0)
    refuse(range, "a test would have nothing to assert: add a check of what a server shows");
  if (violations.length === 0 || assertions.some(({ catches }) => catches)) return;
  const { invariant, message } = violations[0];
  const advice = references.length > 0 ? "" : ", or a build on which it holds to `compare`";
  refuse(
    range,
    `a test could not see this, and would pass on ${build}. It breaks ${invariant}: ` +
      `${message.replace(/\.$/, "")}. Add a check that fails by it on a server${advice}`,
  );
}

/** What psql would read otherwise than the lab did, or a server would follow elsewhere. */
function refuseUnsafeSql({ scenario }: Plan): void {
  for (const { tag, text, range } of statementsOf(scenario)) {
    if (/standard_conforming_strings|client_encoding|SET\s+NAMES/i.test(text) && tag !== "SHOW")
      refuse(range, "this would change how psql reads the test's statements");
    if (tag.endsWith(" SUBSCRIPTION"))
      refuse(range, "a test cannot have subscriptions; a `connect` step stands in for a worker");
    if (tag === QUIT) refuse(range, "a test cannot end a session here; use pg_terminate_backend");
    if (tag === "CREATE DATABASE")
      refuse(range, "a test creates its databases itself; leave this out");
    if (tag === "ALTER SYSTEM" && /primary_conninfo/i.test(text))
      refuse(range, "only the test knows its servers' addresses; use a `set` step");
  }
}

function header({ scenario, run }: Plan, { assertions, points }: Body): string {
  const { build, violations } = run.result;
  const caught = violations.find(({ invariant }) =>
    assertions.some(({ catches }) => catches === invariant),
  );
  const verdict = caught
    ? `This fails where a server does as slotlab's model of ${build}: ${caught.message}`
    : `Nothing goes wrong here in slotlab's model of ${build}.`;
  const needs = points.length > 0 ? " Its injection points have to be added to the server." : "";
  const beside = qualifiersOf(run.result).map((text) => ` ${text.replace(/\.?$/, ".")}`);
  return `${comment(scenario.title)}\n${comment(verdict + needs + beside.join(""))}`;
}

function preamble(perl: string, injects: boolean): string[] {
  const skip = (condition: string, reason: string): string =>
    `plan skip_all => '${reason}'\n  ${condition};`;
  const guards = [
    ...(injects
      ? [
          skip(
            "unless $ENV{enable_injection_points} eq 'yes'",
            "Injection points not supported by this build",
          ),
        ]
      : []),
    ...(/IO::Socket::UNIX->|^kill '/m.test(perl)
      ? [skip("if $windows_os", "Needs Unix signals and sockets")]
      : []),
  ];
  return [
    "use strict;",
    "use warnings FATAL => 'all';",
    ...["IO::Select", "IO::Socket::UNIX"].flatMap((name) =>
      perl.includes(`${name}->`) ? `use ${name};` : [],
    ),
    ...(perl.includes("POSIX::") ? ["use POSIX ();"] : []),
    "use PostgreSQL::Test::Cluster;",
    "use PostgreSQL::Test::Utils;",
    "use Test::More;",
    "",
    ...(guards.length > 0 ? [...guards, ""] : []),
    ...(perl.includes("@var{") ? ["my %var;"] : []),
  ];
}

function noticesOf(
  { run, references, fixIsKnown }: Plan,
  { assertions }: Body,
  omitted: string[],
): string[] {
  const { build, violations } = run.result;
  const unseen = [...new Set(violations.map(({ invariant }) => invariant))].filter(
    (invariant) => !assertions.some(({ catches }) => catches === invariant),
  );
  const guide =
    references.length > 0
      ? `goes by ${listed(references.map(({ result }) => result.build))}`
      : "asserts only that the harm is not done";
  return [
    ...(unseen.length > 0
      ? [`The run also breaks ${listed(unseen)}, for which the test has no assertion.`]
      : []),
    ...(omitted.length > 0 ? [`A test cannot assert that ${listed([...new Set(omitted)])}.`] : []),
    ...(fixIsKnown ? [] : [`No fix for ${build} is known, so the test ${guide}.`]),
  ];
}

/** A test in the style of src/test/recovery that fails where the run goes wrong. Throws InputError. */
export function writeTap(plan: Plan): TapTest {
  const { scenario } = plan;
  refuseUnsafeSql(plan);
  const { assertions, omitted } = assertionsOf(plan);
  refuseEmpty(plan, assertions);
  const statements = statementsOf(scenario);
  const createsExtension = statements.some(({ tag }) => tag === "CREATE EXTENSION");
  const pointsDatabase = createsExtension ? "template1" : "postgres";
  const body = writeBody(plan, assertions, pointsDatabase);
  refuseEmpty(plan, body.assertions);
  const steps = body.lines.join("\n");
  const injects = steps.includes("injection_points");
  const callsPoints =
    !createsExtension && statements.some(({ text }) => /injection_points_/i.test(text));
  const setup = setupLines(scenario, {
    points: callsPoints ? scenario.databases : injects ? [pointsDatabase] : [],
    log: /log_contains|eval \{ \S+wait_for_log|->logfile/.test(steps),
    start: /\$start\b/.test(steps),
  });
  const main = [...setup, ...body.lines, "done_testing();"].join("\n");
  const helpers = helpersFor(main).join("\n").replace("POINTS_DATABASE", `'${pointsDatabase}'`);
  const perl = `${main}\n${helpers}${helpers && "\n"}`;
  return {
    text: [header(plan, body), "", ...preamble(perl, injects), perl].join("\n"),
    points: body.points,
    notices: noticesOf(plan, body, omitted),
  };
}
