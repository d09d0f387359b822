import * as z from "zod";
import { describeAlteredChecks, describeChangedLines } from "../../view/qualifiers";
import { checkBuildName } from "../../builds/resolve";
import { isTreeName, MissingTree } from "../../builds/tree-name";
import { blameChange, predecessorOf } from "../../builds/blame";
import { buildOption, parseBuildName, printBuildName } from "../../builds/name";
import { BASES, changesOf } from "../../builds/releases";
import { InputError } from "../../core/diagnostics";
import { exploreProgram } from "../../checker/explore/explore";
import type { Progress } from "../../core/result";
import { runProgram } from "../../checker/run/run";
import type { Scenario } from "../../scenario";
import { scenarioInput, searchLimits, type Context, type Handler } from "../handler";
import type {
  MatrixCell,
  MatrixColumn,
  MatrixParams,
  MatrixTurn,
} from "../../analysis/matrix/types";
import { prepareScenario } from "../../scenario/prepare";
import { races, readScenario } from "../../scenario/read-scenario";

type Outcome = Omit<MatrixCell, "base" | "build">;

const OLDEST_FIRST = BASES.toReversed();

export const matrix: Handler<"matrix"> = {
  params: scenarioInput.extend({
    ...searchLimits,
    variants: z.array(z.string().regex(/^[+~]/)).optional(),
    builds: z.array(z.string()).min(1).optional(),
  }),
  async handle(params, context) {
    const written = await readScenario(params.scenario);
    // Such a check speaks of the builds that its author ran, and would fail on the others.
    const steps = written.steps.filter((step) => step.kind !== "check" || !step.perBuild);
    // With no builds of its own, it is inapplicable to a release that lacks one of its settings.
    const scenario = { ...written, steps, compare: [], expect: [] };
    const variants = ["", ...new Set(params.variants)];
    const rows = params.builds ? [...new Set(params.builds)] : OLDEST_FIRST;
    for (const name of params.builds ?? []) checkBuildName(name, context.assets, params);
    const survey = new Survey(scenario, params, context, rows, variants.length * rows.length);
    variants.forEach((variant) => survey.checkInput(variant));
    const columns = variants.map((variant) => survey.column(variant));
    const fails = columns.some(({ cells }) => cells.some(({ verdict }) => verdict === "violated"));
    return {
      mode: races(scenario) ? "explore" : "run",
      columns,
      notices: [
        ...(steps.length < written.steps.length
          ? ["Checks with per_build are left out, since they speak of particular builds."]
          : []),
        ...(races(scenario) && fails
          ? ["Each search ends at its first violation, so other invariants may break too."]
          : []),
      ],
    };
  },
};

/** Leaves out what the base has, or lacks, already: a name that asks for that is refused. */
function withVariant(build: string, variant: string): string {
  if (isTreeName(build)) return build + variant;
  const { base, added, removed } = parseBuildName(build + variant, buildOption(build + variant));
  const has = (name: string): boolean => changesOf(base.name).includes(name);
  const [plus, minus] = [added, removed].map((words) => words.map(({ name }) => name));
  const known = (name: string): boolean => BASES.some((other) => changesOf(other).includes(name));
  return printBuildName(
    base.name,
    plus.filter((name) => !has(name)),
    minus.filter((name) => has(name) || !known(name)),
  );
}

class Survey {
  /** Many releases share one model, which is then searched once. */
  private readonly outcomes = new Map<string, Outcome>();
  private readonly cells: MatrixCell[] = [];

  constructor(
    private readonly scenario: Scenario,
    private readonly params: MatrixParams,
    private readonly context: Context<"matrix">,
    private readonly rows: string[],
    private readonly total: number,
  ) {}

  /** What no release accepts is bad input, not a column of gaps. */
  checkInput(variant: string): void {
    let first: unknown;
    for (const base of this.rows.toReversed()) {
      try {
        return void this.prepare(withVariant(base, variant));
      } catch (error) {
        first ??= error;
      }
    }
    throw first;
  }

  column(variant: string): MatrixColumn {
    const cells = this.rows.map((base): MatrixCell => {
      const build = withVariant(base, variant);
      this.cells.push({ base, build, ...this.judge(build) });
      return this.cells.at(-1)!;
    });
    const fails = ({ verdict }: Outcome): boolean | null =>
      verdict === "holds" || verdict === "violated" ? verdict === "violated" : null;
    const turns = cells.flatMap((to): MatrixTurn[] => {
      const from = cells.find(({ base }) => base === predecessorOf(to.base));
      if (
        this.params.builds ||
        !from ||
        fails(from) === null ||
        fails(to) === null ||
        fails(from) === fails(to)
      )
        return [];
      const changes = blameChange(from.base, to.base, (build) => {
        const failing = fails(this.judge(withVariant(build, variant)));
        return failing === null ? null : failing === fails(to);
      });
      return [
        { from: from.base, to: to.base, effect: fails(to) ? "introduced" : "fixed", changes },
      ];
    });
    return { variant, cells, turns };
  }

  private prepare(build: string): ReturnType<typeof prepareScenario> {
    return prepareScenario(
      this.scenario,
      { build, patchFiles: this.params.patchFiles },
      this.context.assets,
    );
  }

  private judge(name: string): Outcome {
    try {
      const { build, program } = this.prepare(name);
      const known = this.outcomes.get(build.modelHash);
      if (known) return known;

      const onProgress = (progress: Progress): void =>
        this.context.report({ ...progress, cells: [...this.cells], total: this.total });
      onProgress({ build: name, phase: "compiling", states: 0, transitions: 0, seconds: 0 });
      const result = races(this.scenario)
        ? exploreProgram(build, program, {
            ...this.params,
            verdictOnly: true,
            threads: this.context.assets.threads,
            onProgress,
          }).result
        : runProgram(build, program, { detailed: false });
      const { verdict, violations, scope, unexercised } = result;
      const qualifiers = [
        ...describeAlteredChecks(result.buildInfo),
        ...describeChangedLines(result),
        ...(verdict === "holds" ? (result.remarks ?? []) : []),
      ];
      const invariants = [...new Set(violations.map(({ invariant }) => invariant))];
      const outcome = {
        verdict,
        invariants,
        message: violations[0]?.message ?? scope.join(" "),
        unexercised: unexercised.length,
        ...(qualifiers.length > 0 && { qualifiers }),
      };
      this.outcomes.set(build.modelHash, outcome);
      return outcome;
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof MissingTree) throw error;
      const message = error.diagnostics[0].message.split(":\n")[0];
      return { verdict: "inapplicable", invariants: [], message, unexercised: 0 };
    }
  }
}
