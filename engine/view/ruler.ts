import { walPosition, SEGMENT_BYTES } from "../core/lsn";
import { memoize } from "../core/collections";
import type { NodeView, SlotView, StateFile } from "../core/result";
import type { Trace } from "../core/trace";
import { counted } from "../core/words";
import {
  CHAR_WIDTH,
  circle,
  HALO,
  hatch,
  label,
  line,
  MONO,
  PAINT,
  polyline,
  rect,
  type Drawing,
  type Paint,
  type Shape,
} from "./draw/drawing";
import { nodesAfter } from "../analysis/trace/traced-run";
import { clipped, segmentName } from "../analysis/trace/words";

const ROW = 17;
const BAR = 18;
const LEAST_BYTES = 256;
const MAX_SLOT_ROWS = 12;

/** What stays the same throughout a trace, so that nothing jumps while scrubbing. */
interface Extent {
  firstSegment: number;
  /** A fraction where all happens early in one segment, whose positions would otherwise coincide. */
  segments: number;
  /** For each node, every slot that it ever has. */
  slots: Map<string, string[]>;
}

const extentOf = memoize((trace: Trace): Extent => {
  let [first, last, highest] = [Infinity, 0, 0];
  const slots = new Map<string, Set<string>>();
  for (const [node, view] of trace.nodeStates.flatMap((state) => Object.entries(state))) {
    const names = slots.get(node) ?? new Set();
    slots.set(node, names);
    const files = view.state_files ?? [];
    for (const slot of [...view.slots, ...files]) names.add(slot.slot_name);
    const positions = view.slots.flatMap((slot) => [slot.restart_lsn, slot.disk_restart_lsn]);
    for (const lsn of [
      view.wal_end_lsn,
      view.redo_lsn,
      ...positions,
      ...files.map((file) => file.restart_lsn),
    ].map(walPosition)) {
      if (lsn === null) continue;
      const segment = Math.floor(lsn / SEGMENT_BYTES);
      first = Math.min(first, segment, view.oldest_segment || segment);
      last = Math.max(last, segment);
      highest = Math.max(highest, lsn);
    }
  }
  const firstSegment = Math.min(first, last);
  const names = [...slots].map(([node, set]): [string, string[]] => [node, [...set]]);
  const used = Math.max(highest - last * SEGMENT_BYTES, LEAST_BYTES) / SEGMENT_BYTES;
  const segments = last === firstSegment ? Math.min(1, used * 1.05) : last - firstSegment + 1;
  return { firstSegment, segments, slots: new Map(names) };
});

class Scale {
  readonly left: number;
  readonly right: number;
  readonly segmentWidth: number;

  constructor(
    readonly extent: Extent,
    readonly width: number,
  ) {
    const longest = Math.max(8, ...[...extent.slots.values()].flat().map((name) => name.length));
    this.left = Math.min(width / 4, longest * CHAR_WIDTH.ui) + 14;
    this.right = width - 86;
    this.segmentWidth = (this.right - this.left) / extent.segments;
  }

  x(lsn: number): number {
    return this.left + (lsn / SEGMENT_BYTES - this.extent.firstSegment) * this.segmentWidth;
  }

  name(y: number, text: string, fill: Paint = PAINT.muted): Shape {
    const shown = clipped(text, Math.floor((this.left - 8) / CHAR_WIDTH.ui));
    return { ...label(this.left - 10, y, shown, { fill, "text-anchor": "end" }), title: text };
  }

  value(y: number, text: string, fill: Paint = PAINT.fg): Shape {
    return label(this.width - 2, y, text, { ...MONO, fill, "text-anchor": "end" });
  }

  /** A remark on whichever side of `x` has the room. With too little, it loses its opening. */
  remark(x: number, y: number, text: string, fill: Paint): Shape {
    const before = x - this.left > this.right - x;
    const room = (before ? x - this.left : this.right - x) - 10;
    const style = {
      fill,
      "text-anchor": before ? "end" : "start",
      ...HALO,
      "stroke-width": 5,
      "font-size": 10,
    };
    const most = Math.floor(room / 5.2);
    const shown = text.length > most ? text.replace(/^(on disk, )?(invalidated: )?/, "") : text;
    return {
      ...label(x + (before ? -9 : 9), y - 0.5, clipped(shown, most), style),
      title: text,
    };
  }
}

function segmentBar(scale: Scale, node: string, view: NodeView, height: number): Shape[] {
  const { extent, segmentWidth } = scale;
  const end = walPosition(view.wal_end_lsn);
  const newest = end === null ? view.oldest_segment - 1 : Math.floor(end / SEGMENT_BYTES);
  const keptFrom = Math.min(
    scale.right,
    scale.x(Math.max(view.oldest_segment, extent.firstSegment) * SEGMENT_BYTES),
  );
  const keptTo = Math.min(scale.right, scale.x((newest + 1) * SEGMENT_BYTES));
  const removed = keptFrom - scale.left;
  const shapes = [
    { ...rect(scale.left, 0, removed, height, { fill: PAINT.panel }), title: "Removed" },
    hatch(scale.left, 0, removed, BAR, PAINT.border),
    {
      ...rect(keptFrom, 0, keptTo - keptFrom, BAR, { fill: PAINT.accentSoft }),
      title: "In pg_wal",
    },
    scale.name(BAR / 2, node, PAINT.fg),
    scale.value(BAR / 2, view.state === "down" ? "down" : (view.wal_end_lsn ?? ""), PAINT.muted),
  ];
  const stride = Math.ceil(24 / segmentWidth);
  for (let index = 0; index < extent.segments; index += stride) {
    const segment = extent.firstSegment + index;
    const x = scale.left + index * segmentWidth;
    const gone = segment < view.oldest_segment;
    const part =
      extent.segments < 1
        ? `, first ${counted(Math.round(extent.segments * SEGMENT_BYTES), "byte")}`
        : "";
    const text = segmentName(segment) + (gone && segmentWidth > 74 ? " removed" : part);
    const kept = !gone && segment <= newest;
    const style = {
      "font-size": 10,
      fill: kept ? PAINT.accent : PAINT.muted,
      "font-weight": kept ? 600 : 400,
    };
    shapes.push(
      line(x, 0, x, height, { stroke: PAINT.border }),
      label(x + 4, BAR / 2 - 0.5, text, style),
    );
  }
  return [
    ...shapes,
    rect(scale.left, 0.5, scale.right - scale.left, BAR, { fill: "none", stroke: PAINT.border }),
  ];
}

function marker(
  scale: Scale,
  y: number,
  name: string,
  text: string | null,
  paint: Paint,
  reach = y,
): Shape[] {
  const lsn = walPosition(text);
  const shapes = [
    scale.name(y, name),
    scale.value(y, lsn === null ? "unset" : (text ?? ""), lsn === null ? PAINT.muted : PAINT.fg),
  ];
  if (lsn === null) return shapes;
  const x = scale.x(lsn);
  const triangle = [
    { x: x - 5, y: y - 4 },
    { x: x + 5, y: y - 4 },
    { x, y: y + 4 },
  ];
  return [
    ...shapes,
    line(x, y, x, reach, { stroke: paint, "stroke-dasharray": "3 2" }),
    polyline(triangle, { fill: paint }),
  ];
}

/** Where a slot stood before invalidation erased its position. */
function lastPosition(trace: Trace, step: number, node: string, name: string): number | null {
  let previous = -1;
  for (let index = step; index >= -1; index--) {
    const state = trace.steps[index]?.nodes ?? 0;
    if (state === previous) continue;
    previous = state;
    const slot = trace.nodeStates[state][node]?.slots.find((other) => other.slot_name === name);
    if (!slot || slot.restart_lsn) return walPosition(slot?.restart_lsn);
  }
  return null;
}

function slotRow(
  scale: Scale,
  y: number,
  view: NodeView,
  slot: SlotView,
  before: () => number | null,
): Shape[] {
  const [memory, disk] = [walPosition(slot.restart_lsn), walPosition(slot.disk_restart_lsn)];
  const missing = (lsn: number): boolean => lsn < view.oldest_segment * SEGMENT_BYTES;
  const shapes = [scale.name(y, slot.slot_name, PAINT.fg)];
  const onDisk =
    disk === null
      ? []
      : [
          {
            ...rect(scale.x(disk) - 5, y - 5, 10, 10, {
              fill: PAINT.bg,
              stroke: missing(disk) ? PAINT.warning : PAINT.fg,
            }),
            title: `On disk: ${slot.disk_restart_lsn}`,
          },
        ];
  if (slot.invalidation_reason) {
    const x = scale.x(memory ?? before() ?? scale.extent.firstSegment * SEGMENT_BYTES);
    const cross = { stroke: PAINT.warning, "stroke-width": 2 };
    const unsaved = slot.disk_invalidation_reason ? "" : ", not on disk";
    return [
      ...shapes,
      ...onDisk,
      line(x - 4, y - 4, x + 4, y + 4, cross),
      line(x - 4, y + 4, x + 4, y - 4, cross),
      scale.remark(x, y, `invalidated: ${slot.invalidation_reason}${unsaved}`, PAINT.warning),
      scale.value(y, slot.restart_lsn ?? "lost", PAINT.warning),
    ];
  }
  if (memory === null) return [...shapes, ...onDisk, scale.value(y, "unset", PAINT.muted)];
  const minimum = walPosition(view.slot_minimum_lsn);
  const x = scale.x(memory);
  const [remark, paint]: [string, Paint] = missing(memory)
    ? ["its WAL is gone", PAINT.violated]
    : minimum === null || memory < minimum
      ? [minimum === null ? "no minimum protects it" : "behind the minimum", PAINT.warning]
      : ["", PAINT.fg];
  const exposed = !remark && disk !== null && missing(disk);
  return [
    ...shapes,
    line(x, y, scale.x(walPosition(view.wal_end_lsn) ?? memory), y, {
      stroke: paint,
      "stroke-width": 2,
      opacity: 0.35,
    }),
    ...(remark ? [scale.remark(x, y, remark, paint)] : []),
    ...(exposed
      ? [scale.remark(scale.x(disk), y, "a crash would go back here", PAINT.warning)]
      : []),
    ...onDisk,
    { ...circle(x, y, 3, { fill: paint }), title: `In memory: ${slot.restart_lsn}` },
    scale.value(y, slot.restart_lsn ?? "", paint),
  ];
}

function stateFileRow(scale: Scale, y: number, file: StateFile): Shape[] {
  const lsn = walPosition(file.restart_lsn);
  const x = scale.x(lsn ?? scale.extent.firstSegment * SEGMENT_BYTES);
  const [remark, paint]: [string, Paint] = file.invalidation_reason
    ? [`on disk, invalidated: ${file.invalidation_reason}`, PAINT.warning]
    : file.wal_present === false
      ? ["on disk, valid without its WAL", PAINT.violated]
      : ["only on disk", PAINT.fg];
  return [
    scale.name(y, file.slot_name, PAINT.fg),
    scale.remark(x, y, remark, paint),
    ...(lsn === null ? [] : [rect(x - 5, y - 5, 10, 10, { fill: PAINT.bg, stroke: paint })]),
    scale.value(y, file.restart_lsn ?? "unset", paint),
  ];
}

/** With too many slots for a row each, those furthest behind. */
function rowsFor(names: string[], view: NodeView): string[] {
  if (names.length <= MAX_SLOT_ROWS) return names;
  const position = (slot: SlotView): number =>
    walPosition(slot.restart_lsn) ?? (slot.invalidation_reason ? 0 : Infinity);
  return view.slots
    .toSorted((a, b) => position(a) - position(b))
    .slice(0, MAX_SLOT_ROWS - 1)
    .map((slot) => slot.slot_name);
}

function describeWal(node: string, view: NodeView): string {
  const slots = view.slots.map((slot) =>
    slot.invalidation_reason
      ? `Slot ${slot.slot_name} is invalidated (${slot.invalidation_reason}).`
      : `Slot ${slot.slot_name} needs ${slot.restart_lsn ?? "nothing"}${slot.wal_present === false ? ", which is removed" : ""}, and ${slot.disk_restart_lsn ?? "nothing"} on disk.`,
  );
  const server = `${node} keeps WAL from segment ${segmentName(view.oldest_segment)}. Redo is ${view.redo_lsn ?? "unset"} and the slots' minimum is ${view.slot_minimum_lsn ?? "unset"}.`;
  const files = (view.state_files ?? []).map(
    (file) =>
      `Slot ${file.slot_name} is only on disk, ${file.invalidation_reason ? `invalidated (${file.invalidation_reason})` : `and needs ${file.restart_lsn ?? "nothing"}${file.wal_present === false ? ", which is removed" : ""}`}.`,
  );
  return [server, ...slots, ...files].join(" ");
}

/** One drawing per node, all on one scale: segments, redo, the published minimum and each slot. */
export function drawRulers(trace: Trace, step: number, width: number): Drawing[] {
  const scale = new Scale(extentOf(trace), width);
  return Object.entries(nodesAfter(trace, step)).map(([node, view]) => {
    const all = scale.extent.slots.get(node) ?? [];
    const standby = view.state === "standby";
    const height = BAR + 4 + ROW * ((standby ? 3 : 2) + Math.min(all.length, MAX_SLOT_ROWS));
    let row = 0;
    const next = (): number => BAR + 3 + ROW * (row++ + 0.5);
    const shapes = [
      ...segmentBar(scale, node, view, height),
      ...(standby ? marker(scale, next(), "replayed", view.replay_lsn, PAINT.muted) : []),
      ...marker(scale, next(), "redo", view.redo_lsn, PAINT.muted),
      ...marker(scale, next(), "minimum", view.slot_minimum_lsn, PAINT.accent, height),
    ];
    const names = rowsFor(all, view);
    for (const name of names) {
      const slot = view.slots.find((other) => other.slot_name === name);
      const file = view.state_files?.find((other) => other.slot_name === name);
      const y = next();
      if (slot)
        shapes.push(...slotRow(scale, y, view, slot, () => lastPosition(trace, step, node, name)));
      else if (file) shapes.push(...stateFileRow(scale, y, file));
      else shapes.push(scale.name(y, name), scale.value(y, "no slot", PAINT.muted));
    }
    const hidden = view.slots.length - names.length;
    if (hidden > 0)
      shapes.push(
        label(scale.left, next(), `and ${counted(hidden, "slot")} at or past these`, {
          fill: PAINT.muted,
        }),
      );
    return { width, height, label: describeWal(node, view), shapes };
  });
}
