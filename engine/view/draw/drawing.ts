/** A design token of the app. Exported files replace it with the light theme's value. */
export type Paint = `var(--${string})`;

export const PAINT = {
  bg: "var(--bg)",
  panel: "var(--bg-panel)",
  border: "var(--border)",
  strong: "var(--border-strong)",
  fg: "var(--fg)",
  muted: "var(--fg-muted)",
  accent: "var(--accent)",
  accentSoft: "var(--accent-soft)",
  violated: "var(--violated)",
  violatedSoft: "var(--violated-soft)",
  warning: "var(--warning)",
  warningSoft: "var(--warning-soft)",
} as const satisfies Record<string, Paint>;

export type Attributes = Record<string, string | number>;

export interface Shape {
  tag: "rect" | "path" | "circle" | "text";
  attributes: Attributes;
  text?: string;
  /** A tooltip. */
  title?: string;
  /** What a click on it selects: a step, or an edge of the lock order. */
  target?: number;
}

/** A picture that both the app and the exports render, so that they cannot drift apart. */
export interface Drawing {
  width: number;
  height: number;
  /** What it shows, for those who cannot see it. */
  label: string;
  shapes: Shape[];
}

export interface Point {
  x: number;
  y: number;
}

/** Layout has no fonts to measure. These are safe widths of a character at 11px. */
export const CHAR_WIDTH = { ui: 6.2, mono: 6.7 };

const GLYPH_WIDTHS: [RegExp, number][] = [
  [/[ijlI.,:;'|!\s]/, 3.4],
  [/[ftr()[\]/"-]/, 4.4],
  [/[mwMW@%]/, 10],
  [/[A-Z=+<>]/, 7.8],
];

/** Closer than a count of characters, which a constant in capitals would outgrow. */
export function textWidth(text: string): number {
  return [...text].reduce(
    (sum, glyph) => sum + (GLYPH_WIDTHS.find(([glyphs]) => glyphs.test(glyph))?.[1] ?? 6.7),
    0,
  );
}

export const MONO: Attributes = { "font-family": "var(--font-mono)" };
/** Keeps a label legible where it crosses a line. */
export const HALO: Attributes = { stroke: PAINT.bg, "stroke-width": 3, "paint-order": "stroke" };

const round = (value: number): number => Math.round(value * 10) / 10;

export function rect(
  x: number,
  y: number,
  width: number,
  height: number,
  style: Attributes,
): Shape {
  const box = {
    x: round(x),
    y: round(y),
    width: round(Math.max(0, width)),
    height: round(Math.max(0, height)),
  };
  return { tag: "rect", attributes: { ...box, ...style } };
}

export function circle(x: number, y: number, r: number, style: Attributes): Shape {
  return { tag: "circle", attributes: { cx: round(x), cy: round(y), r, ...style } };
}

export function path(d: string, style: Attributes): Shape {
  return { tag: "path", attributes: { d, fill: "none", ...style } };
}

export function polyline(points: Point[], style: Attributes): Shape {
  return path(`M${points.map(({ x, y }) => `${round(x)} ${round(y)}`).join("L")}`, style);
}

export function line(x1: number, y1: number, x2: number, y2: number, style: Attributes): Shape {
  return polyline(
    [
      { x: x1, y: y1 },
      { x: x2, y: y2 },
    ],
    style,
  );
}

/** `y` is the middle of the line of text. */
export function label(x: number, y: number, text: string, style: Attributes = {}): Shape {
  return {
    tag: "text",
    text,
    attributes: { x: round(x), y: round(y + 4), fill: PAINT.fg, ...style },
  };
}

/** Diagonal strokes. Not a pattern, which would need an id that is unique in the page. */
export function hatch(x: number, y: number, width: number, height: number, stroke: Paint): Shape {
  const pitch = 5;
  let d = "";
  for (
    let start = Math.ceil((x + y) / pitch) * pitch - x - y;
    start < width + height;
    start += pitch
  ) {
    const [left, right] = [Math.max(0, start - height), Math.min(width, start)];
    d += `M${round(x + left)} ${round(y + start - left)}L${round(x + right)} ${round(y + start - right)}`;
  }
  return path(d, { stroke, "stroke-width": 1.2 });
}

export function arrowhead(from: Point, to: Point, fill: Paint): Shape {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const corner = (turn: number): Point => ({
    x: to.x - 7 * Math.cos(angle + turn),
    y: to.y - 7 * Math.sin(angle + turn),
  });
  return polyline([corner(0.45), to, corner(-0.45)], { fill });
}

export function arrow(points: Point[], stroke: Paint, style: Attributes = {}): Shape[] {
  return [
    polyline(points, { stroke, "stroke-width": 1.3, "stroke-linejoin": "round", ...style }),
    arrowhead(points[points.length - 2], points[points.length - 1], stroke),
  ];
}

/** An arrow that leaves and arrives horizontally. */
export function curvedArrow(
  from: Point,
  to: Point,
  stroke: Paint,
  style: Attributes = {},
): Shape[] {
  const middle = round((from.x + to.x) / 2);
  const end = to.x - 5 * Math.sign(to.x - from.x);
  const d = `M${round(from.x)} ${round(from.y)}C${middle} ${round(from.y)} ${middle} ${round(to.y)} ${round(end)} ${round(to.y)}`;
  return [
    path(d, { stroke, "stroke-width": 1.4, ...style }),
    arrowhead({ x: from.x, y: to.y }, to, stroke),
  ];
}

export function restyled(shapes: Shape[], style: Attributes): Shape[] {
  return shapes.map((shape) => ({ ...shape, attributes: { ...shape.attributes, ...style } }));
}

export function moved(shapes: Shape[], x: number, y: number): Shape[] {
  return shapes.map((shape) => {
    const transform =
      `translate(${round(x)} ${round(y)}) ${shape.attributes.transform ?? ""}`.trim();
    return { ...shape, attributes: { ...shape.attributes, transform } };
  });
}

/** Breaks text into at most `maxLines` lines of `columns` characters. */
export function wrapped(text: string, columns: number, maxLines = Infinity): string[] {
  const rest = Math.max(8, Math.floor(columns)) - 1;
  // A word that is longer than a line breaks after a sign if it has one.
  const line = `\\S.{0,${rest}}(?=[^\\S\\u00a0]|$)|\\S{1,${rest}}[-_/+.]|\\S{1,${rest + 1}}`;
  const lines = text.match(new RegExp(line, "g")) ?? [];
  return lines.length <= maxLines
    ? lines
    : [...lines.slice(0, maxLines - 1), `${lines[maxLines - 1]}…`];
}

/** The fewest lines that fit `room`, made about equally long so that no word stands alone. */
export function balanced(text: string, room: number, measure: (line: string) => number): string[] {
  const fits = (lines: string[]): boolean => lines.every((line) => measure(line) <= room);
  let columns = Math.min(text.length, Math.ceil(room / 5));
  while (columns > 8 && !fits(wrapped(text, columns))) columns--;
  const count = wrapped(text, columns).length;
  const longestWord = Math.max(8, ...text.split(" ").map(({ length }) => length));
  const isAsGood = (lines: string[]): boolean => lines.length === count && fits(lines);
  while (columns > longestWord && isAsGood(wrapped(text, columns - 1))) columns--;
  return wrapped(text, columns);
}
