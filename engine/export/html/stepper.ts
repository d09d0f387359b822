import type { RunResult } from "../../core/result";
import {
  describeLocks,
  describeStep,
  drawDeadlock,
  drawLockGraphs,
  drawRulers,
  explainCause,
  nodesAfter,
  openingStep,
  paintsOf,
  processName,
  timelineSvg,
  type Drawing,
} from "../../view";
import { toSvg } from "../../view/draw/svg";
import { lanesOf } from "../../view/timeline/lanes";
import { isCluster } from "../text/findings";
import { logLines } from "../text/server-output";
import { bulleted, Markup, markup } from "./markup";

/** Pictures are drawn ahead for each row of the timeline, so a long trace keeps only so many. */
const MAX_FRAMES = 600;
const TIMELINE_WIDTH = 720;
const RULER_WIDTH = 560;

/** Most steps leave a picture as it was, so each is stored once and frames refer to it. */
export class Panes {
  private readonly indexes = new Map<string, number>();

  add({ text }: Markup): number {
    if (!this.indexes.has(text)) this.indexes.set(text, this.indexes.size);
    return this.indexes.get(text)!;
  }

  templates(): Markup[] {
    return [...this.indexes].map(
      ([text, n]) => markup`<template id="pane-${n}">${new Markup(text)}</template>`,
    );
  }
}

/** A run's timeline, beside the state after whichever of its steps the reader picks. */
export function stepper(run: RunResult, panes: Panes): Markup {
  const opening = openingStep(run);
  if (opening < 0) return markup`<p>Nothing ran on ${run.build}.</p>`;
  const timeline = timelineSvg([run], { room: TIMELINE_WIDTH, captioned: false });
  const rows = [...timeline.matchAll(/ data-step="(\d+)"/g)].map(([, step]) => Number(step));
  const links = explainCause(run)?.links.map(({ step }) => step) ?? [];
  const steps = [...new Set([opening, ...links, ...rows])]
    .sort((a, b) => Math.abs(a - opening) - Math.abs(b - opening))
    .slice(0, MAX_FRAMES)
    .sort((a, b) => a - b);
  const paints = paintsOf(lanesOf([run]), 0);
  const panesAt = (step: number): Markup[] => [
    stepPane(run, step),
    walPane(run, step),
    locksPane(run, step, paints),
  ];
  const frames = steps.map((step) => [step, ...panesAt(step).map((pane) => panes.add(pane))]);
  const [now, wal, locks] = panesAt(opening);
  const log = run.log.map((line) => {
    const text = logLines(line).map((part) => (isCluster(run) ? `${line.node} ${part}` : part));
    return markup`<span data-from="${line.step ?? -1}">${text.join("\n")}\n</span>`;
  });

  return markup`
<div class="stepper" data-frames="${JSON.stringify(frames)}" data-opening="${opening}">
<div class="controls">
<button type="button" data-move="-1">Previous</button>
<button type="button" data-move="1">Next</button>
<input type="range" min="0" max="${steps.length - 1}" aria-label="Step of ${run.build}">
<span class="muted">or click a row, or use the arrow keys</span>
</div>
<div class="timeline" tabindex="0" role="group" aria-label="Timeline of ${run.build}">${new Markup(timeline)}</div>
<div class="state" tabindex="0" role="group" aria-label="State of ${run.build}">
<div class="pane" aria-live="polite">${now}</div>
<h3>WAL</h3><div class="pane">${wal}</div>
<h3>Locks</h3><div class="pane">${locks}</div>
<h3>Server log</h3><pre>${log}</pre>
</div>
</div>`;
}

function picture(drawing: Drawing): Markup {
  return new Markup(toSvg(drawing));
}

function stepPane(run: RunResult, step: number): Markup {
  const { process, stack } = run.trace.steps[step];
  const events = describeStep(run, step).events.slice(0, 8);
  return markup`<h3>Step ${step + 1} of ${run.trace.steps.length}: ${processName(run.trace, process)}</h3>
<p class="stack muted">${stack.map((frame) => frame.function).join(" > ")}</p>
${bulleted(events.map(({ kind, text }) => markup`<span class="${kind}">${text}</span>`))}`;
}

function walPane(run: RunResult, step: number): Markup {
  const nodes = Object.keys(nodesAfter(run.trace, step));
  const rulers = drawRulers(run.trace, step, RULER_WIDTH);
  return markup`${rulers.map((ruler, n) => [nodes.length > 1 && markup`<h4>${nodes[n]}</h4>`, picture(ruler)])}`;
}

function locksPane(run: RunResult, step: number, paints: ReturnType<typeof paintsOf>): Markup {
  const ring = drawDeadlock(run, step, paints);
  const graphs = drawLockGraphs(run, step, paints).map((graph) => [
    isCluster(run) && markup`<h4>${graph.node}</h4>`,
    picture(graph),
  ]);
  return markup`${ring && picture(ring)}${graphs}${bulleted(describeLocks(run, step))}`;
}
