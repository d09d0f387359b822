import type { Progress, Verdict } from "../../core/result";
import type { ScenarioInput, SearchLimits } from "../../core/inputs";

export interface MatrixParams extends ScenarioInput, SearchLimits {
  /** Each, such as `+mine` or `~some-change`, gets a column beside the releases as they are. */
  variants?: string[];
  /** The rows, in place of every release. No turning points are sought among them. */
  builds?: string[];
}

export interface MatrixCell {
  base: string;
  /** The name to run it by. */
  build: string;
  /** `inapplicable`: the patch conflicts, or the release lacks something that the scenario uses. */
  verdict: Verdict | "inapplicable";
  invariants: string[];
  /** The first violation, the verdict's scope, or why it is inapplicable. */
  message: string;
  /** How many lines of patches never ran. */
  unexercised: number;
  /** What must stand beside the verdict: altered checks, changed lines of C, errors and waits. */
  qualifiers?: string[];
}

/** A release whose verdict differs from that of the one it follows. */
export interface MatrixTurn {
  from: string;
  to: string;
  effect: "fixed" | "introduced";
  /** The change that does it, as `+name` or `~name`; several if they could not be told apart. */
  changes: string[];
}

export interface MatrixColumn {
  /** Empty for the releases as they are. */
  variant: string;
  /** The builds that were asked for, or else the releases from the oldest, then master. */
  cells: MatrixCell[];
  turns: MatrixTurn[];
}

export interface Matrix {
  mode: "run" | "explore";
  columns: MatrixColumn[];
  /** To be shown. */
  notices: string[];
}

export interface MatrixProgress extends Progress {
  /** The cells that are known so far, of `total`. */
  cells: MatrixCell[];
  total: number;
}
