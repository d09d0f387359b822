import type { Catalog } from "../../core/catalog";
import type { ModelRun } from "../../analysis/compare/judged-run";
import type { Scenario, Statement } from "../../scenario/scenario";
import type { Stage } from "./timeline";

/** What a test is written from. */
export interface Plan {
  /** A script: it has no race. */
  scenario: Scenario;
  catalog: Catalog;
  /** The run that the test is about. */
  run: ModelRun;
  /** Runs of the script on builds where it holds, which say what a correct server does. */
  references: ModelRun[];
  /** Whether one of those is the failing build with a fix. If not, a fix may block or fail anywhere. */
  fixIsKnown: boolean;
  /** Of `run`, and then of the other references. */
  stages: Stage[];
}

/** Lines that fail on a server unless it is as the test demands at one stage. */
export interface Assertion {
  stage: number;
  lines: string[];
  /** The invariant by which it fails in the plan's run. */
  catches?: string;
  /** A line that notes, at an earlier stage, what it compares with. */
  note?: { stage: number; line: string };
  /** The statement whose `$out` and `$err` it reads. */
  reads?: { statement: Statement; rows: boolean; verbose: boolean };
  /** Sessions that must come to an end first. Nothing can follow where they do not. */
  finishes?: { node: string; session: string }[];
  /** It is that this node is up, or has shut down. Nothing can follow either. */
  lifeOf?: string;
}

export function statementsOf({ steps }: Scenario): Statement[] {
  return steps.flatMap((step) => (step.kind === "sql" ? step.statements : []));
}

/** The Perl variables with a statement's output and its errors. */
export function outputOf(scenario: Scenario, statement: Statement): { out: string; err: string } {
  const number = statementsOf(scenario).indexOf(statement) + 1;
  return { out: `$out${number}`, err: `$err${number}` };
}
