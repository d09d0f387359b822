import { diffArrays } from "diff";
import { groupBy } from "../../core/collections";
import type { Trace } from "../../core/trace";

export interface Alignment {
  /** For each row, the step that each trace has there, or null for a gap. */
  rows: (number | null)[][];
  /** For each trace, the row of each step. */
  rowOf: Int32Array[];
}

interface Row {
  identity: number;
  scenarioStep: number;
  steps: (number | null)[];
}

/** Myers's diff is quadratic in its edits. Past this many, each scenario step is matched alone. */
const MAX_EDITS = 2000;

/**
 * Who did what, and from which callers. Lines, values and lock modes are left out: a patch moves or
 * changes them, and the step is still the same step.
 */
function identityOf(trace: Trace, index: number): string {
  const { process, stack, locks, writes } = trace.steps[index];
  const { node, name } = trace.processes[process];
  const lock = locks[0] ? `${locks[0].action} ${locks[0].lock}` : writes.length > 0;
  return `${node}/${name}|${stack.map((frame) => frame.function).join(">")}|${lock}`;
}

function match(old: Row[], added: Row[], column: number): Row[] | null {
  const identities = (rows: Row[]): number[] => rows.map((row) => row.identity);
  const parts = diffArrays(identities(old), identities(added), { maxEditLength: MAX_EDITS });
  if (!parts) return null;
  const merged: Row[] = [];
  let [left, right] = [0, 0];
  for (const part of parts) {
    for (let count = part.value.length; count > 0; count--) {
      if (part.added) merged.push(added[right++]);
      else {
        if (!part.removed) old[left].steps[column] = added[right++].steps[column];
        merged.push(old[left++]);
      }
    }
  }
  return merged;
}

function matchByScenarioStep(old: Row[], added: Row[], column: number): Row[] {
  const [left, right] = [old, added].map((rows) => {
    let reached = -Infinity;
    return groupBy(rows, (row) => (reached = Math.max(reached, row.scenarioStep)));
  });
  return [...new Set([...left.keys(), ...right.keys()])]
    .sort((a, b) => a - b)
    .flatMap((key) => {
      const [a, b] = [left.get(key) ?? [], right.get(key) ?? []];
      return match(a, b, column) ?? [...a, ...b];
    });
}

/** Puts the same steps of several traces on the same rows. */
export function alignTraces(traces: Trace[]): Alignment {
  const identities = new Map<string, number>();
  let merged: Row[] = [];
  traces.forEach((trace, column) => {
    const statements = trace.processes.map(() => "");
    const added = trace.steps.map(({ process, marks, scenarioStep }, index): Row => {
      statements[process] =
        marks.find(({ kind }) => kind === "command")?.text ?? statements[process];
      const key = traces.length > 1 ? `${statements[process]}|${identityOf(trace, index)}` : "";
      if (!identities.has(key)) identities.set(key, identities.size);
      const steps = traces.map((_, other) => (other === column ? index : null));
      return { identity: identities.get(key)!, scenarioStep, steps };
    });
    if (column === 0) merged = added;
    else merged = match(merged, added, column) ?? matchByScenarioStep(merged, added, column);
  });
  const rows = merged.map((row) => row.steps);
  const rowOf = traces.map((trace) => new Int32Array(trace.steps.length));
  rows.forEach((steps, row) =>
    steps.forEach((step, column) => {
      if (step !== null) rowOf[column][step] = row;
    }),
  );
  return { rows, rowOf };
}

/** The last step that a trace has taken by this row, or -1. */
export function stepAtRow({ rowOf }: Alignment, column: number, row: number): number {
  const rows = rowOf[column];
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle] <= row) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
