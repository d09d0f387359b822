import { Detail, explainCause, rowOfStep, type TimelineLayout } from "../../../../engine/view";
import type { ViewState } from "./view-state";

/** `keys` work while the timeline has the focus. */
export const VIEW_COMMANDS = [
  { id: "story", title: "Story or Timeline", keys: "T" },
  { id: "nextRow", title: "Next Row", keys: "Down" },
  { id: "previousRow", title: "Previous Row", keys: "Up" },
  { id: "nextStep", title: "Next Step", keys: "Right" },
  { id: "previousStep", title: "Previous Step", keys: "Left" },
  { id: "nextOwnStep", title: "Next Step of This Process", keys: "]" },
  { id: "previousOwnStep", title: "Previous Step of This Process", keys: "[" },
  { id: "firstStep", title: "First Step", keys: "Home" },
  { id: "lastStep", title: "Last Step", keys: "End" },
  { id: "violation", title: "Go to Violation", keys: "V" },
  { id: "cause", title: "Walk Through the Cause", keys: "C" },
  { id: "divergence", title: "Go to First Divergence", keys: "D" },
  { id: "nextBuild", title: "Same Row in Next Build", keys: "B" },
  { id: "fold", title: "Unfold or Fold Steps", keys: "Enter" },
  { id: "detail", title: "More or Less Detail", keys: "M" },
  { id: "pin", title: "Pin or Unpin This Lane", keys: "P" },
  { id: "centre", title: "Centre the Selection", keys: "F" },
  { id: "clear", title: "Clear the Selection", keys: "Escape" },
] as const;

export type ViewCommandId = (typeof VIEW_COMMANDS)[number]["id"];

export function commandForKey(event: KeyboardEvent): ViewCommandId | undefined {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const key = event.key.replace("Arrow", "").toLowerCase();
  return VIEW_COMMANDS.find(({ keys }) => keys.toLowerCase() === key)?.id;
}

/** Moves by rows of the timeline, past those where the selected build has a gap. */
export function moveByRows(state: ViewState, layout: TimelineLayout, count: number): void {
  const { column, step } = state.cursor.value;
  const direction = Math.sign(count);
  const from = rowOfStep(layout, column, step) ?? -1;
  const start = Math.max(0, Math.min(layout.rows.length - 1, from + count));
  for (let row = start; layout.rows[row]; row += direction)
    if (state.selectRow(column, layout.rows[row], "nearest")) return;
}

/** The next of `steps` after the selected one, going round. */
function cycle(state: ViewState, stepsOf: (column: number) => number[]): void {
  const current = state.cursor.value;
  const columns = [current.column, ...state.runs.value.keys()];
  const column = columns.find((other) => stepsOf(other).length > 0);
  if (column === undefined) return;
  const steps = stepsOf(column);
  const after = column === current.column ? current.step : -1;
  state.select(column, steps.find((step) => step > after) ?? steps[0], "center");
}

export function runCommand(state: ViewState, layout: TimelineLayout, id: ViewCommandId): void {
  const { column, step } = state.cursor.value;
  const runs = state.runs.value;
  const { steps } = runs[column].trace;
  const process = steps[step]?.process;
  const go = (to: number): void => state.select(column, to, "nearest");
  const actions: Record<ViewCommandId, () => void> = {
    story: () => state.toggleStory(),
    nextRow: () => moveByRows(state, layout, 1),
    previousRow: () => moveByRows(state, layout, -1),
    nextStep: () => go(step + 1),
    previousStep: () => go(step - 1),
    nextOwnStep: () => go(steps.findIndex((s, index) => index > step && s.process === process)),
    previousOwnStep: () =>
      go(steps.findLastIndex((s, index) => index < step && s.process === process)),
    firstStep: () => go(0),
    lastStep: () => go(steps.length - 1),
    violation: () => cycle(state, (other) => runs[other].violations.flatMap((v) => v.step ?? [])),
    cause: () =>
      cycle(state, (other) => explainCause(runs[other])?.links.map((link) => link.step) ?? []),
    divergence: () => state.showDivergence(),
    nextBuild: () => {
      const next = (column + 1) % runs.length;
      state.select(next, Math.max(0, state.steps.value[next]), "nearest");
    },
    fold: () => state.toggleFold(layout.rows[rowOfStep(layout, column, step)]),
    detail: () => (state.detail.value = ((state.detail.value + 1) % (Detail.all + 1)) as Detail),
    pin: () => {
      const lane = layout.comparison.lanes.find((other) => other.process[column] === process);
      if (lane) state.togglePin(lane.key);
    },
    centre: () => state.select(column, step, "center"),
    clear: () => state.clear(),
  };
  actions[id]();
}
