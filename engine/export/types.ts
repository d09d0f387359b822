import type { ScenarioInput } from "../core/inputs";
import type { RunResult } from "../core/result";

export const EXPORT_FORMATS = ["mail", "html", "svg", "perfetto", "json", "tap"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const SVG_VIEWS = ["timeline", "story", "locks", "wal"] as const;
export type SvgView = (typeof SVG_VIEWS)[number];

export interface ExportParams extends ScenarioInput {
  format: ExportFormat;
  /** What `run` or `explore` returned: one result, or one per build of a comparison. */
  results: RunResult[];
  /** Builds that were asked for and have no result, to be named. By default, those of `compare`. */
  missing?: { build: string; reason: string }[];
  /** Takes each result's trace as it is, and not its run of the first counterexample. */
  asShown?: boolean;
  /** For `svg`; the timeline by default. */
  view?: SvgView;
  /** Index of the trace step that `locks` and `wal` show; by default the violation, or the last. */
  step?: number;
  /** For `tap`: the name that the test will have in the tree. */
  fileName?: string;
}

export interface ExportedFile {
  /** A file name to suggest. */
  name: string;
  mediaType: string;
  text: string;
  /** For `tap` with a source tree: adds the injection points that the test needs. */
  patch?: string;
  /** To be shown. */
  notices?: string[];
}
