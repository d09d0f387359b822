import { join } from "node:path";
import { InputError } from "../core/diagnostics";
import { outcomeOf } from "../export/text/findings";
import type { Expectation } from "../scenario/scenario";
import { judgeExpectation } from "../analysis/matrix/expectation";
import type { SearchLimits } from "../service/protocol";
import { readScenario } from "../scenario/read-scenario";
import { counted } from "../core/words";
import { describeAlteredChecks, describeChangedLines } from "../view/qualifiers";
import { filesBelow } from "./assets";
import type { Cli } from "./context";
import { EXIT, reportError } from "./errors";
import { statOf } from "./files";
import { judge } from "./judge";
import { complain, say, sayJson } from "./terminal";

export interface TestOptions extends SearchLimits {
  json?: boolean;
}

interface Check {
  file: string;
  build: string;
  expected: string;
  got: string;
  agrees: boolean;
  /** The violations, or what the verdict covers. */
  details: string[];
  /** What must stand beside the verdict, such as that a patch alters the checks. */
  qualifiers: string[];
}

export async function testScenarios(
  cli: Cli,
  paths: string[],
  options: TestOptions,
): Promise<void> {
  const checks: Check[] = [];
  const unreadable: string[] = [];
  for (const file of findScenarios(cli, paths)) {
    try {
      for await (const check of checkScenario(cli, file, options)) {
        checks.push(check);
        if (!options.json) showCheck(check);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      reportError(cli, error);
      unreadable.push(file);
    }
  }

  const agreed = checks.filter(({ agrees }) => agrees).length;
  // Having checked nothing is no agreement.
  const agrees = agreed > 0 && agreed === checks.length && unreadable.length === 0;
  const bad = unreadable.length > 0 ? `; bad input in ${counted(unreadable.length, "file")}` : "";
  if (options.json) sayJson({ agrees, checks, unreadable });
  else
    say(
      `${agreed} of ${counted(checks.length, "expectation")} met${bad}`,
      agrees ? "green" : "red",
    );
  process.exitCode = unreadable.length > 0 ? EXIT.badInput : agrees ? 0 : 1;
}

/** A folder stands for the scenarios below it, and so does the name of a folder of the library. */
function findScenarios(cli: Cli, paths: string[]): string[] {
  const library = cli.assets.scenarios.map(({ name }) => name);
  if (paths.length === 0) return library;
  return paths.flatMap((path) => {
    const stats = statOf(path);
    if (stats?.isDirectory())
      return filesBelow(path)
        .filter((name) => /\.ya?ml$/i.test(name))
        .map((name) => join(path, name));
    const group = stats ? [] : library.filter((name) => name.startsWith(`${path}/`));
    return group.length > 0 ? group : [path];
  });
}

async function* checkScenario(cli: Cli, file: string, limits: SearchLimits): AsyncGenerator<Check> {
  const input = await cli.readScenario(file);
  const { expect } = await readScenario(input.scenario);
  if (expect.length === 0) complain(`${file} has no expect, and was not run`);
  for (const expectation of expect) {
    const { result, agrees } = await judgeExpectation(expectation, (all) =>
      judge(cli, input, expectation.build.name, { ...limits, all, stopAtFirst: true }),
    );
    const violations = result.violations.map(
      ({ invariant, message }) => `${invariant}: ${message}`,
    );
    yield {
      file,
      build: result.build,
      expected: describeExpectation(expectation),
      got: outcomeOf(result),
      agrees,
      details: violations.length > 0 ? violations : result.scope,
      qualifiers: [...describeAlteredChecks(result.buildInfo), ...describeChangedLines(result)],
    };
  }
}

function describeExpectation({ verdict, invariants }: Expectation): string {
  return invariants.map(({ name }) => name).join(", ") || verdict;
}

function showCheck({ file, build, expected, got, agrees, details, qualifiers }: Check): void {
  if (agrees) say(`ok    ${file} on ${build}: ${got}`);
  else say(`FAIL  ${file} on ${build}: expected ${expected}, got ${got}`, "red");
  for (const detail of [...(agrees ? [] : details), ...qualifiers]) say(`        ${detail}`);
}
