import {
  CHAR_WIDTH,
  circle,
  label,
  line,
  PAINT,
  rect,
  textWidth,
  type Shape,
} from "../draw/drawing";
import { buildLabels, clipped } from "../../analysis/trace/words";
import { GUTTER, type TimelineLayout } from "./layout";

const NODE_BAND = 18;
const LONGEST_BAND = 60;
const LONGEST_NAME = 18;

/** In degrees. Names on close rails must stand steeper to clear each other. */
function slantOf({ style, pitch }: TimelineLayout): number {
  if (style === "columns") return 0;
  return pitch < 13 ? 70 : pitch < 22 ? 45 : 28;
}

function hasSeveralNodes({ lanes }: TimelineLayout): boolean {
  return lanes.some(({ node }) => node !== lanes[0].node);
}

export function headerHeight(layout: TimelineLayout): number {
  const { lanes } = layout;
  const band = hasSeveralNodes(layout) ? NODE_BAND : 0;
  const longest = Math.min(LONGEST_NAME, Math.max(4, ...lanes.map((lane) => lane.name.length)));
  const rise = (8 + longest * CHAR_WIDTH.ui) * Math.sin((slantOf(layout) * Math.PI) / 180);
  return band + Math.max(24, 16 + Math.ceil(rise));
}

/** Each build's name, cut in the middle to the room that the lanes' names leave it. */
export function columnLabels(layout: TimelineLayout): string[] {
  const { comparison, width, lanes, pitch, style } = layout;
  // In a cluster it stands level with the nodes' names, above those of the lanes.
  const names = style === "columns" ? 100 : Math.max(pitch, hasSeveralNodes(layout) ? 24 : 64);
  const room = Math.max(
    8,
    Math.floor((width - (lanes.at(-1)?.x ?? GUTTER) - names - 8) / CHAR_WIDTH.mono),
  );
  const builds = comparison.runs.map(({ build }) => build);
  const tail = room >> 1;
  return buildLabels(builds).map((label, n) => {
    if (builds[n].length <= room) return builds[n];
    const short = label.replace(/(?<=\+)\.\/|\.(patch|diff)\b/g, "");
    return short.length <= room ? short : clipped(short, room - tail) + short.slice(-tail);
  });
}

/** The names of nodes and lanes. A name's target is the index of its lane. */
export function drawHeader(layout: TimelineLayout, pinned: string[] = []): Shape[] {
  const { lanes, style, pitch } = layout;
  const bottom = headerHeight(layout);
  const several = hasSeveralNodes(layout);
  return lanes.flatMap(({ x, name, node, key, paint, backendType }, index) => {
    const y = bottom - (style === "columns" ? 12 : 9);
    const slant = slantOf(layout);
    // Names that are alike mostly differ at the end.
    const text =
      slant && name.length > LONGEST_NAME ? clipped(name, LONGEST_NAME - 6) + name.slice(-6) : name;
    const attributes = {
      fill: paint,
      "font-weight": 600,
      "font-size": pitch < 13 ? 10 : 11,
      transform: `rotate(${-slant} ${x} ${y})`,
    };
    const shapes = [
      line(x, y, x, bottom, { stroke: paint, opacity: 0.3 }),
      circle(x, y, 3, {
        fill: pinned.includes(key) ? paint : PAINT.bg,
        stroke: paint,
        "stroke-width": 1.5,
      }),
      {
        ...label(x + 8, y, text, attributes),
        title: `${name} (${backendType}) on ${node}`,
        target: index,
      },
    ];
    if (!several || lanes[index - 1]?.node === node) return shapes;
    const count = lanes.filter((lane) => lane.node === node).length;
    const own = count * pitch + 6;
    // Only the first and the last node have room beside their lanes for a longer name.
    const isOuter = index === 0 || index + count === lanes.length;
    const width = isOuter ? Math.max(own, Math.min(LONGEST_BAND, textWidth(node) + 8)) : own;
    const left = Math.max(GUTTER, x - 10) - (index === 0 ? width - own : 0);
    return [
      rect(left, 2, width, 15, { fill: PAINT.border, rx: 3 }),
      {
        ...label(left + 4, 9.5, clipped(node, Math.max(2, Math.floor((width - 6) / 5.5))), {
          "font-size": 10,
          "font-weight": 600,
        }),
        title: node,
      },
      ...shapes,
    ];
  });
}
