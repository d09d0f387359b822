import type { Build } from "../core/build";
import { groupBy } from "../core/collections";
import { parseModel } from "../checker/compiler/model";
import { InputError, startOfFile, unknownName } from "../core/diagnostics";
import { wrap } from "../export/text/layout";
import type { FunctionCoverage } from "../core/result";
import { counted } from "../core/words";
import { section, terminalWidth } from "./terminal";

export interface CoverageOptions {
  coverage?: boolean;
  /** Functions whose source is listed with their coverage. */
  coverageOf?: string[];
}

/** Call it before the search, which may be long. */
export function checkFunctions({ coverageOf = [] }: CoverageOptions, build: Build): void {
  const { holdPoints } = parseModel(build);
  const unknown = coverageOf
    .filter((name) => !holdPoints.includes(name))
    .map((name) => unknownName("function", name, holdPoints, startOfFile("--coverage-of")));
  if (unknown.length > 0) throw new InputError(unknown);
}

export function showCoverage(
  coverage: FunctionCoverage[],
  build: Build,
  wanted: CoverageOptions,
): void {
  if (wanted.coverage) section("Lines that never ran", coverageLines(coverage));
  for (const name of wanted.coverageOf ?? [])
    section(`Coverage of ${name}`, annotatedSource(coverage, build, name));
}

/** Functions that ran in part, by file. Line numbers are those of `slotlab source`. */
function coverageLines(coverage: FunctionCoverage[]): string[] {
  const entered = coverage.filter(({ statements, neverRan }) => neverRan.length < statements);
  const partial = groupBy(
    entered.filter(({ neverRan }) => neverRan.length > 0),
    ({ file }) => file,
  );
  return [
    ...[...partial].flatMap(([file, functions]) => [
      file,
      ...functions.flatMap((one) =>
        wrap(`${one.function}: ${one.neverRan.join(", ")}`, terminalWidth() - 2, "  ", "      "),
      ),
    ]),
    `${counted(coverage.length - entered.length, "other function")} never ran at all.`,
    "Add --coverage-of FUNCTION to see a function's source with these lines marked.",
  ];
}

/** In the manner of gcov. */
function annotatedSource(coverage: FunctionCoverage[], build: Build, name: string): string[] {
  const { file, fileText, line, endLine } = parseModel(build).functions.get(name)!;
  const { neverRan, statements } = coverage.find((one) => one.function === name)!;
  const lines = fileText.split("\n").slice(line - 1, endLine);
  return [
    ...lines.map((text, offset) => {
      const mark = neverRan.includes(line + offset) ? "#####" : "";
      return `${mark.padEnd(5)} ${String(line + offset).padStart(4)}  ${text}`.trimEnd();
    }),
    `${file}: ${neverRan.length} of ${counted(statements, "statement")} never ran.`,
  ];
}
