import { slotFates } from "../analysis/compare/outcomes";
import type { Beat } from "../analysis/story/beats";
import { processKey, tellStory, type Story } from "../analysis/story/story";
import { nodeNames, type TracedRun } from "../analysis/trace/traced-run";
import { buildLabels } from "../analysis/trace/words";
import {
  arrow,
  balanced,
  label,
  line,
  MONO,
  moved,
  PAINT,
  rect,
  textWidth,
  type Attributes,
  type Drawing,
  type Paint,
  type Shape,
} from "./draw/drawing";
import { lanesOf, type Lane } from "./timeline/lanes";

export interface StoryDrawing extends Drawing {
  /** A shape's `target` is an index into these. */
  targets: ({ column: number } & Pick<Beat, "step" | "frame">)[];
}

const LINE = 14;
const PADDING = 4;
const GAP = 11;
const TAG_HEIGHT = 13;
const BETWEEN_BUILDS = 20;
const NARROWEST_BUILD = 320;
const WIDEST_BUILD = 760;

interface Text {
  text: string;
  style: Attributes;
  measure: (line: string) => number;
}

/** Centred lines, and the size that they take. */
function block(texts: Text[], room: number): { width: number; height: number; shapes: Shape[] } {
  const lines = texts.flatMap(({ text, style, measure }) =>
    balanced(text, room, measure).map((part) => ({ part, style, width: measure(part) })),
  );
  return {
    width: Math.max(0, ...lines.map(({ width }) => width)),
    height: lines.length * LINE,
    shapes: lines.map(({ part, style }, n) =>
      label(0, (n + 0.5) * LINE, part, { ...style, "text-anchor": "middle" }),
    ),
  };
}

function words(text: string, style: Attributes = {}): Text {
  return { text, style, measure: (line) => textWidth(line) * (style["font-weight"] ? 1.13 : 1) };
}

function code(text: string): Text {
  const style = { ...MONO, fill: PAINT.muted, "font-size": 10 };
  return { text, style, measure: ({ length }) => length * 6.1 };
}

/** Sits on a box's upper edge, as near to `x` as the box allows. */
function drawTag(
  text: string,
  x: number,
  y: number,
  [left, right]: number[],
  fill: Paint,
): Shape[] {
  const half = textWidth(text) / 2 + 6;
  const middle = Math.max(left + half, Math.min(x, right - half));
  const style = { fill: PAINT.bg, "font-size": 10, "font-weight": 600, "text-anchor": "middle" };
  return [
    rect(middle - half, y - TAG_HEIGHT / 2, 2 * half, TAG_HEIGHT, { rx: TAG_HEIGHT / 2, fill }),
    label(middle, y - 0.5, text, style),
  ];
}

const FILLS: Partial<Record<Beat["kind"], Paint>> = {
  harm: PAINT.violatedSoft,
  trouble: PAINT.warningSoft,
  wait: PAINT.accentSoft,
};

/** One build's sequence diagram. */
class Panel {
  readonly shapes: Shape[] = [];
  /** Where each beat begins, then where the last one ends. */
  readonly tops: number[] = [];

  constructor(
    private readonly run: TracedRun,
    private readonly lanes: Lane[],
    private readonly width: number,
    public y: number,
  ) {}

  /** Null for a process that has no column. */
  xOf(process: number): number | null {
    const lane = this.lanes.findIndex(({ key }) => key === processKey(this.run, process));
    return lane < 0 ? null : ((lane + 0.5) * this.width) / this.lanes.length;
  }

  beat({ step, process, kind, text, place, peer }: Beat, target: number): void {
    const { width, y } = this;
    const lane = this.lanes.find(({ key }) => key === processKey(this.run, process));
    const own = this.xOf(process);
    const paint = kind === "harm" ? PAINT.violated : (lane?.paint ?? PAINT.strong);
    const whole = own === null || kind === "harm";
    const room = (whole ? width : Math.max(300, 0.62 * width)) - 4 * PADDING;
    const strong: Attributes = kind === "harm" ? { fill: paint, "font-weight": 600 } : {};
    const tag = `${lane ? `${lane.name} · ` : ""}step ${step + 1}`;
    const body = block([words(text, strong), code(place)], room);
    const w = Math.min(width, Math.max(body.width, textWidth(tag)) + 4 * PADDING);
    const h = body.height + 2.5 * PADDING;
    const left = Math.max(0, Math.min((own ?? width / 2) - w / 2, width - w));
    const other = peer ? this.xOf(peer.process) : null;
    if (other !== null && (other < left - 12 || other > left + w + 12)) {
      const ends = [other < left ? left : left + w, other].map((x) => ({ x, y: y + h / 2 }));
      const style: Attributes = kind === "wait" ? { "stroke-dasharray": "5 3" } : {};
      this.shapes.push(...arrow(peer!.arrow === "to" ? ends : ends.reverse(), paint, style));
    }
    const box = rect(left, y, w, h, { rx: 4, fill: FILLS[kind] ?? PAINT.panel, stroke: paint });
    const shapes = [
      box,
      ...moved(body.shapes, left + w / 2, y + 1.75 * PADDING),
      // A box is wider than its column, so a tag says whose it is.
      ...drawTag(tag, own ?? width / 2, y, [left, left + w], lane?.paint ?? PAINT.muted),
    ];
    this.shapes.push(...shapes.map((shape) => ({ ...shape, target })));
    this.tops.push(y);
    this.y += h + GAP;
  }

  /** Words across all the columns. */
  note(texts: Text[], stroke: Paint): void {
    const body = block(texts, this.width - 4 * PADDING);
    const [w, h] = [body.width + 4 * PADDING, body.height + 2 * PADDING];
    this.shapes.push(
      rect((this.width - w) / 2, this.y, w, h, { rx: 4, fill: PAINT.bg, stroke }),
      ...moved(body.shapes, this.width / 2, this.y + PADDING),
    );
    this.y += h + GAP;
  }
}

function endingOf(run: TracedRun, failing: TracedRun): Text[] {
  const strong = { "font-weight": 600 };
  if (run.verdict === "incomplete")
    return [
      words("No verdict on this schedule.", { ...strong, fill: PAINT.warning }),
      // A counterexample's script is not the text that the reader has.
      words(run.gaps?.[0].replace(/^The \w+ on line \d+ did nothing: /, "") ?? ""),
    ];
  const fates = slotFates(run, failing).slice(0, 2);
  return [
    words("No invariant is broken in this one schedule.", strong),
    ...fates.map((fate) => words(`In the end, ${fate}.`)),
  ];
}

/** A session goes by its name and by the function or command that it runs in the story. */
function taskOf(run: TracedRun, beats: Beat[], lane: Lane): string {
  const beat = beats.find(({ process }) => processKey(run, process) === lane.key);
  if (!beat || lane.role !== "session") return "";
  const sql = run.trace.steps
    .slice(0, beat.step + 1)
    .flatMap(({ process, marks }) => (process === beat.process ? marks : []))
    .findLast(({ kind }) => kind === "command")?.text;
  return (/(\w+)\s*\(/.exec(sql ?? "")?.[1] ?? /^\w+/.exec(sql ?? "")?.[0] ?? "").slice(0, 63);
}

function drawHeads(lanes: Lane[], tasks: string[], width: number, cluster: boolean): Drawing {
  const pitch = width / lanes.length;
  const heads = lanes.map(({ name, node, role, backendType, paint }, n) => {
    const kind = role === "session" ? "session " : backendType === "walsender" ? "walsender " : "";
    const title = name.startsWith(backendType) ? name : kind + name;
    const texts = [words(title, { fill: paint, "font-weight": 600 }), code(tasks[n])];
    if (cluster) texts.splice(1, 0, words(`on ${node}`, { fill: PAINT.muted }));
    return block(texts, pitch - 2 * PADDING);
  });
  const height = Math.max(...heads.map((head) => head.height)) + PADDING;
  const shapes = heads.flatMap((head, n) => [
    ...moved(head.shapes, (n + 0.5) * pitch, 0),
    line(n * pitch + 6, height, (n + 1) * pitch - 6, height, {
      stroke: lanes[n].paint,
      "stroke-width": 2,
    }),
  ]);
  return { width, height, label: "", shapes };
}

/** Those who act, in the order in which they first do. A crash from outside has no column. */
function castOf(runs: TracedRun[], { lead, threads }: Story): Lane[] {
  const lanes = lanesOf(runs).filter(({ role }) => role !== "external");
  const keys = [lead, ...threads.keys()].flatMap((n) =>
    threads[n].beats.flatMap(({ process, peer }) =>
      [process, ...(peer && n === lead ? [peer.process] : [])].map((p) => processKey(runs[n], p)),
    ),
  );
  return [...new Set(keys)].flatMap((key) => lanes.find((lane) => lane.key === key) ?? []);
}

/**
 * The cause of the first violation as a sequence diagram, and beside it what each other run does from
 * where it diverges. All text is wrapped to fit `room`, and none is cut. Null if no run fails.
 */
export function drawStory(runs: TracedRun[], room: number = 1150): StoryDrawing | null {
  const story = tellStory(runs);
  if (!story) return null;
  const { lead, threads, window } = story;
  const share = (room - BETWEEN_BUILDS * (runs.length - 1) - 2) / runs.length;
  const width = Math.max(NARROWEST_BUILD, Math.min(WIDEST_BUILD, share));
  const lanes = castOf(runs, story);
  const names = runs.map(({ build }) => build);
  const titles = names.map((name) => block([words(name, { "font-weight": 700 })], width));
  const headsTop = Math.max(...titles.map(({ height }) => height)) + 6;
  const tasks = lanes.map((lane) => taskOf(runs[lead], threads[lead].beats, lane));
  const heads = drawHeads(lanes, tasks, width, nodeNames(runs[lead].trace).length > 1);
  const top = headsTop + Math.max(0, heads.height);

  const targets: StoryDrawing["targets"] = [];
  const panels: Panel[] = [];
  for (const column of new Set([lead, ...runs.keys()])) {
    const { shared, beats } = threads[column];
    const panel = (panels[column] = new Panel(runs[column], lanes, width, top + GAP + 3));
    if (shared > 0) {
      const same = `the same as on ${buildLabels(names)[lead]}`;
      panel.y = (panel.y + panels[lead].tops[shared] - LINE - 2 * PADDING - GAP) / 2;
      panel.note([words(same, { fill: PAINT.muted })], PAINT.bg);
      panel.y = Math.max(panel.y, panels[lead].tops[shared]);
      const y = panel.y - GAP + 2;
      panel.shapes.push(line(0, y, width, y, { stroke: PAINT.accent, "stroke-dasharray": "6 3" }));
    }
    for (const beat of beats)
      panel.beat(beat, targets.push({ column, step: beat.step, frame: beat.frame }) - 1);
    if (runs[column].violations.length > 0) continue;
    panel.note(endingOf(runs[column], runs[lead]), PAINT.strong);
  }

  const height = Math.max(...panels.map(({ y }) => y)) - GAP + 2;
  const shapes = panels.flatMap((panel, column) => {
    const lifelines = lanes.map(({ paint }, n) => {
      const x = ((n + 0.5) * width) / lanes.length;
      return line(x, top, x, panel.y - GAP - 4, { stroke: paint, opacity: 0.45 });
    });
    const all = [
      ...moved(titles[column].shapes, width / 2, 0),
      ...moved(heads.shapes, 0, headsTop),
      ...lifelines,
      ...(column === lead && window ? drawWindow(panel, threads[lead].beats, window) : []),
      ...panel.shapes,
    ];
    return moved(all, 1 + column * (width + BETWEEN_BUILDS), 0);
  });
  const told = threads[lead].beats.map(
    ({ process, text }) => `${runs[lead].trace.processes[process].name}: ${text}`,
  );
  return {
    width: runs.length * (width + BETWEEN_BUILDS) - BETWEEN_BUILDS + 2,
    height,
    label: `The story on ${names[lead]}. ${told.join("; ")}`,
    shapes,
    targets,
  };
}

/** A bar along the lifeline of the process that is exposed. */
function drawWindow(panel: Panel, beats: Beat[], window: NonNullable<Story["window"]>): Shape[] {
  const x = panel.xOf(window.process);
  const [from, to] = [window.opens, window.closes].map(
    (at) => panel.tops[beats.findIndex(({ step }) => step >= at)],
  );
  if (x === null || !(to > from)) return [];
  const bar = rect(x - 4, from, 8, to - from, { fill: PAINT.warningSoft, stroke: PAINT.warning });
  return [{ ...bar, title: "The window: what this process read may change meanwhile." }];
}
