// Rewrites of a finished script that make it shorter.
import type { Written } from "./actions";

/** Joins neighbours that one step can say. */
export function condense(steps: Written[]): Written[] {
  const joined: Written[] = [];
  for (const step of steps) {
    const last = joined.at(-1);
    const alike = last !== undefined && last.node === step.node;
    if (alike && "write_wal" in last && "write_wal" in step) {
      last.write_wal = Number(last.write_wal) + Number(step.write_wal);
    } else if (alike && "sql" in last && "sql" in step && last.session === step.session) {
      last.sql = [last.sql, step.sql].flat();
    } else joined.push({ ...step });
  }
  return joined;
}

/** A step that a waiting process does nothing about until it is let go can simply be given later. */
function postponed(between: Written[], resumption: Written): Written[] {
  return [
    ...between.slice(1),
    ...("hold" in resumption ? [resumption] : []),
    ...between.slice(0, 1),
  ];
}

/** A process need not wait for its save to be obstructed if the obstacle can be there from the start. */
function obstructedFirst(between: Written[], resumption: Written): Written[] {
  const obstacles = between.filter((step) => "fail_saves" in step);
  const rest = between.filter((step) => !obstacles.includes(step));
  return [...obstacles, ...("hold" in resumption ? [resumption] : []), ...rest];
}

/** The process runs on, if it was held, and its next release goes. */
function withoutHold(steps: Written[], index: number, resumed: number): Written[] {
  const { hold, node } = steps[index];
  const controls = (step: Written): boolean => controlsSame(step, steps[index]);
  const wasHeld = "hold" in (steps.slice(0, index).findLast(controls) ?? {});
  return steps.flatMap((step, at) => {
    if (at === index)
      return wasHeld ? [{ release: hold, ...(node !== undefined && { node }) }] : [];
    return at === resumed && "release" in step ? [] : [step];
  });
}

function controlsSame(step: Written, { hold, node }: Written): boolean {
  return (step.hold ?? step.release) === hold && step.node === node;
}

/** Variants that each do with one hold less: without it, or with the steps that it spans reordered. */
export function shortcuts(steps: Written[]): Written[][] {
  return steps.flatMap((step, index) => {
    if (!("hold" in step)) return [];
    const resumed = steps.findIndex((other, at) => at > index && controlsSame(other, step));
    const dropped = withoutHold(steps, index, resumed);
    if (resumed <= index + 1) return [dropped];
    const reorder = "at" in step ? obstructedFirst : postponed;
    const reordered = reorder(steps.slice(index + 1, resumed), steps[resumed]);
    return [[...steps.slice(0, index), ...reordered, ...steps.slice(resumed + 1)], dropped];
  });
}
