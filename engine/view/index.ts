/** Analysis and layout of traces. It is pure, so the app and the exports share it. */
export { counted, listed } from "../core/words";
export { causeTitle, explainCause } from "../analysis/cause/cause";
export type * from "../analysis/cause/types";
export { stepAtRow } from "../analysis/compare/align";
export { costsOf } from "../analysis/compare/costs";
export { findDifferences } from "../analysis/compare/divergence";
export { describeStep, Detail, type EventKind, type StepEvent } from "../analysis/trace/describe";
export type { Drawing, Paint, Shape } from "./draw/drawing";
export { lineRanges } from "./line-ranges";
export { drawDeadlock, drawLockGraphs } from "./locks/graph";
export { describeLockOrder, drawLockOrder, lockNamer } from "./locks/order";
export { describeLocks } from "./locks/state";
export { lockGraphSvg, rulerSvg, storySvg, timelineSvg } from "./pictures";
export { nextWriterOf, writerOf } from "./provenance";
export {
  changedLineSummary,
  describeAlteredChecks,
  describeChangedLines,
  qualifiersOf,
} from "./qualifiers";
export { compareVerdicts, type VerdictChange } from "../analysis/compare/verdicts";
export { drawRulers } from "./ruler";
export { lockSpans, waitSpans } from "../analysis/trace/spans";
export { hasStory } from "../analysis/story/story";
export { drawStory, type StoryDrawing } from "./story";
export * from "./timeline/header";
export { paintsOf } from "./timeline/lanes";
export * from "./timeline/layout";
export { drawOverview } from "./timeline/overview";
export { drawRails, drawSelection } from "./timeline/rails";
export * from "./timeline/rows";
export {
  nodesAfter,
  openingStep,
  statusesAfter,
  type TracedRun,
} from "../analysis/trace/traced-run";
export {
  buildLabels,
  frameOf,
  lockName,
  processName,
  roleName,
  shownValue,
  variableName,
  withoutModelLines,
} from "../analysis/trace/words";
