import { explainCause } from "../../analysis/cause/cause";
import { PAINT, path, polyline, rect, type Drawing, type Shape } from "../draw/drawing";
import { paintsOf } from "./lanes";
import type { Comparison } from "./rows";

const MARGIN = 6;

/** One path per process from one sample per pixel, so a long trace costs no more than a short one. */
function turns(
  { runs, alignment, lanes }: Comparison,
  column: number,
  width: number,
  top: number,
  height: number,
): Shape[] {
  const processAt = (pixel: number): number => {
    const step = alignment.rows[Math.floor((pixel * alignment.rows.length) / width)]?.[column];
    return runs[column].trace.steps[step ?? -1]?.process ?? -1;
  };
  const outlines = new Map<number, string>();
  for (let [from, to] = [0, 1]; from < width; to++) {
    const process = processAt(from);
    if (to < width && processAt(to) === process) continue;
    if (process >= 0)
      outlines.set(
        process,
        `${outlines.get(process) ?? ""}M${from} ${top}H${to}v${height}H${from}z`,
      );
    from = to;
  }
  const paints = paintsOf(lanes, column);
  return [...outlines].map(([process, d]) => path(d, { fill: paints[process], opacity: 0.55 }));
}

/** The whole of each run in one strip: who moves when, the window, and the violations. */
export function drawOverview(comparison: Comparison, width: number): Drawing {
  const { runs, alignment } = comparison;
  const band = Math.floor(14 / runs.length) - 1;
  const shapes = runs.flatMap((run, column) => {
    const top = MARGIN + column * (band + 1);
    const x = (step: number): number =>
      ((alignment.rowOf[column][step] + 0.5) * width) / alignment.rows.length;
    const window = explainCause(run)?.window;
    return [
      ...turns(comparison, column, width, top, band),
      ...(window
        ? [
            rect(x(window.opens), 2, Math.max(2, x(window.closes) - x(window.opens)), 3, {
              fill: PAINT.warning,
            }),
          ]
        : []),
      ...run.violations.flatMap(({ step }) => {
        if (step === null) return [];
        const tip = [
          { x: x(step) - 4, y: 0 },
          { x: x(step) + 4, y: 0 },
          { x: x(step), y: MARGIN },
        ];
        return [
          polyline(tip, { fill: PAINT.violated }),
          rect(x(step) - 1, top, 2, band, { fill: PAINT.violated }),
        ];
      }),
    ];
  });
  return { width, height: 22, label: "Which process moves when", shapes };
}
