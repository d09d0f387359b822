export { VIEW_COMMANDS, type ViewCommandId } from "./shared/commands";
export { default as ResultView } from "./result-view.vue";

export type { SourceLocation, ViewMemory, ViewSelection } from "./shared/view-state";
