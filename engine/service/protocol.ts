import type { SourceFile } from "../core/assets";
import type { BuildInfo, ChangeInfo, CodeChange, Evidence, PatchedLine } from "../core/build";
import type { Diagnostic } from "../core/diagnostics";
import type { HuntLimits, HuntProgress, HuntResult, Shard } from "../analysis/hunt/types";
import type {
  ReviewFormat,
  ReviewParams,
  ReviewProgress,
  ReviewResult,
} from "../analysis/review/types";
import type { ReplayParams, ReplayProgress, ReplayResult } from "../replay/report";
import type { Progress, RunResult } from "../core/result";
import type { Move, Stepping } from "../checker/run/stepping-types";
import type { Completion, Hover } from "../scenario/editor/services";
import type { Template } from "../scenario/editor/templates";
import type { Matrix, MatrixParams, MatrixProgress } from "../analysis/matrix/types";
import type { RaceOfScript } from "../analysis/counterexample/race-from-script";
import type { PasteTarget } from "../scenario/transcript/import-transcript";
import type { FileDiff } from "../builds/diff";
import type { PatchInfo } from "../builds/patch-info";
import type { BuildInput, RunParams, ScenarioInput, SearchLimits } from "../core/inputs";
import type { ExportedFile, ExportParams } from "../export/types";
import type { ScenarioSummary } from "../scenario/read-scenario";
import type { CPatch } from "../c-source/patch/read-patch";
import type { Revisions, TreeSource } from "../c-source/tree/source";

export type { CPatch, FileChange, Hunk } from "../c-source/patch/read-patch";
export * from "../analysis/hunt/types";
export * from "../analysis/review/types";
export type * from "../checker/run/stepping-types";
export type * from "../core/inputs";
export * from "../export/types";
export type { Completion, FileDiff, Hover, PatchInfo, RaceOfScript, ScenarioSummary, Template };
export type * from "../analysis/matrix/types";

/**
 * Everything that a host can ask of the engine. To add a request, list it here and give it a file
 * in `handlers/`, which validates its parameters.
 */
export interface Requests {
  library: Request<NoParams, LibraryEntry[]>;
  catalogue: Request<NoParams, Catalogue>;
  templates: Request<NoParams, Template[]>;
  schema: Request<NoParams, object>;
  /** Never fails on bad input, which is its answer. */
  diagnose: Request<ScenarioInput & { build?: string }, Diagnosis>;
  complete: Request<ScenarioInput & Position, Completion[]>;
  hover: Request<ScenarioInput & Position, Hover | null>;
  run: Request<RunParams, RunResult, Progress>;
  explore: Request<ExploreParams, RunResult, Progress>;
  /** The trace of what a stopped search had found, from its last progress report. */
  traceFound: Request<RunParams & { schedules: Move[][] }, RunResult>;
  /**
   * Runs a scenario up to the end of the given moves: one list per race entered, `[[]]` at first.
   * Drop a move to undo it; add an empty list to let the rest of the race run by itself.
   */
  step: Request<RunParams & { schedules: Move[][] }, Stepping>;
  /** For each result, what its build does in the schedule of the first counterexample among them. */
  sameSchedule: Request<ScenarioInput & { results: RunResult[] }, RunResult[]>;
  matrix: Request<MatrixParams, Matrix, MatrixProgress>;
  /** Composes races itself, smallest first, and lists the distinct violations. */
  hunt: Request<HuntParams, HuntResult, HuntProgress>;
  /** Runs the same races on two builds, and says what the second fixes, breaks and changes. */
  review: Request<ReviewParams, ReviewResult, ReviewProgress>;
  /** Also takes the last progress report of a review that was stopped. */
  exportReview: Request<{ review: ReviewResult; format: ReviewFormat }, ExportedFile>;
  /** Turns a script's sessions into a race. It is bad input if there is nothing to race. */
  raceOfScript: Request<ScenarioInput, RaceOfScript>;
  /** The text of a scenario with the statements of a psql session, as a mail has them. */
  importTranscript: Request<{ file: SourceFile; into?: PasteTarget }, string>;
  source: Request<BuildInput, BuildSource>;
  diff: Request<{ from: string; to: string; patchFiles?: SourceFile[] }, FileDiff[]>;
  readPatch: Request<{ file: SourceFile }, PatchInfo>;
  openPatch: Request<{ file: SourceFile; patchFiles?: SourceFile[] }, OpenedPatch>;
  makePatch: Request<MakePatchParams, MadePatch>;
  /** Branches and tags of the request's `tree`, and `count` commits back from `from` (HEAD). */
  revisions: Request<{ from?: string; count?: number }, TreeListing>;
  /** For each build, a text that changes when its tree or C patches do. Nothing is translated. */
  treeDigest: Request<{ builds: string[]; patchFiles?: SourceFile[] }, string[]>;
  readCPatch: Request<{ file: SourceFile }, CPatch>;
  export: Request<ExportParams, ExportedFile>;
  importTrace: Request<{ file: SourceFile }, ImportedTrace>;
  /** Only in hosts that can start processes, which bring its handler. */
  replay: Request<ReplayParams, ReplayResult, ReplayProgress>;
}

export interface Request<Params, Result, Update = never> {
  params: Params;
  result: Result;
  progress: Update;
}

export type Method = keyof Requests;
export type ParamsOf<M extends Method> = Requests[M]["params"];
export type ResultOf<M extends Method> = Requests[M]["result"];
export type ProgressOf<M extends Method> = Requests[M]["progress"];
export type NoParams = Record<string, never>;

export interface ExploreParams extends RunParams, SearchLimits {
  /** Lists each distinct way to fail, in the result's `failures`. */
  all?: boolean;
  /** Ends the search at its first violation, which leaves the other invariants undecided. */
  stopAtFirst?: boolean;
  /** Does the same once a violated race has grown to so many states. */
  maxStatesIfViolated?: number;
}

export interface HuntParams extends BuildInput, HuntLimits {
  /** The names of the operations to compose races from; all of them by default. */
  operations?: string[];
  shard?: Shard;
}

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export interface LibraryEntry extends ScenarioSummary {
  /** As the command line takes it: the file's name without folder or extension. */
  name: string;
  /** The heading that it is listed under. Entries arrive in the order of their groups. */
  group: string;
  file: SourceFile;
}

export interface Catalogue {
  /** `master` first, then releases from the newest down. */
  bases: { name: string; changes: string[]; note: string }[];
  changes: ChangeInfo[];
  patches: PatchInfo[];
}

export interface TreeListing extends Revisions {
  kind: TreeSource["kind"];
  /** Of the build `tree`. */
  version: string;
}

export interface Diagnosis {
  /** Ranges may lie in a patch file: look at `range.file`. */
  diagnostics: Diagnostic[];
  /** Null if the text could not be read. */
  summary: ScenarioSummary | null;
  /** Patch paths that the scenario names and `patchFiles` lacks: read them and ask again. */
  missingPatchFiles: string[];
}

export interface BuildSource {
  info: BuildInfo;
  /** Trace frames point into these. A build from C has its C files here. */
  files: SourceFile[];
  /** The declarations of the primitives, for an editor's language service. */
  prelude: SourceFile;
  patchedLines: PatchedLine[];
  /** Of C patches. */
  changedLines: CodeChange[];
  functions: { name: string; file: string; line: number; endLine: number; cFile: string | null }[];
}

export interface OpenedPatch {
  info: PatchInfo;
  /** The source of `info.editBase` with the patch applied. */
  files: SourceFile[];
}

export interface MakePatchParams extends BuildInput {
  /** Edited or new files of that build's source. Files left out are unchanged. */
  files: SourceFile[];
  /** What was edited, where that is an older text than the build's. Nothing is compiled then. */
  originals?: SourceFile[];
  title?: string;
  about?: string;
  evidence?: Evidence;
}

export interface MadePatch {
  /** The patch file. It requires the patches, and reverts the changes, that `build` names. */
  text: string;
  /** The declarations that it changes, adds or removes. */
  declarations: string[];
  /** What the compiler refuses in the edited source, by position in `files`. */
  diagnostics: Diagnostic[];
}

export interface ImportedTrace {
  scenario: SourceFile;
  patchFiles: SourceFile[];
  results: RunResult[];
  /** To be shown: for instance, that the model has changed since the trace was recorded. */
  notices: string[];
}

export interface RequestMessage {
  id: number;
  method: Method;
  params: unknown;
}

export type ResponseMessage = { id: number } & (
  | { type: "progress"; progress: unknown }
  | { type: "result"; result: unknown }
  | { type: "input-error"; diagnostics: Diagnostic[] }
  | { type: "fault"; message: string }
);

/** Messages survive structured cloning. A host adapts its MessagePort or Worker to this. */
export interface EnginePort {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
}
