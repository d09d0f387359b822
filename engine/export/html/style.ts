import { EXPORT_THEME } from "../../view/draw/svg";

const TOKENS = Object.entries(EXPORT_THEME).map(([name, value]) => `--${name}: ${value};`);

export const STYLE = `
:root { ${TOKENS.join(" ")} --holds: #17692f; color-scheme: light; }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 20px 28px 60px; max-width: 1640px; font: 14px/1.5 var(--font-ui); color: var(--fg); background: var(--bg); overflow-wrap: anywhere; }
h1 { font-size: 22px; margin: 0 0 6px; }
h2 { font-size: 16px; margin: 30px 0 10px; padding-bottom: 4px; border-bottom: 1px solid var(--border); }
h3, h4 { font-size: 13px; margin: 14px 0 4px; }
p, ul { margin: 6px 0; max-width: 100ch; }
ul { padding-left: 18px; }
pre, .stack, tbody { font: 12px/1.5 var(--font-mono); }
pre { margin: 6px 0; padding: 8px 12px; background: var(--bg-panel); border-radius: 4px; white-space: pre-wrap; }
table { border-collapse: collapse; }
th, td { padding: 3px 20px 3px 0; border-bottom: 1px solid var(--border); text-align: left; vertical-align: top; }
summary { margin: 6px 0; cursor: pointer; }
svg { display: block; max-width: 100%; height: auto; }
button { padding: 3px 12px; font: inherit; color: inherit; background: var(--bg); border: 1px solid var(--border-strong); border-radius: 4px; cursor: pointer; }
button[aria-pressed="true"] { color: var(--accent); background: var(--accent-soft); border-color: var(--accent); }
a { color: var(--accent); white-space: nowrap; }
.muted { color: var(--fg-muted); }
.verdicts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); gap: 12px; margin-top: 16px; }
.verdict { padding: 8px 14px; border: 1px solid var(--border); border-left: 4px solid var(--tone); border-radius: 4px; }
.verdict h2 { margin: 0; padding: 0; border: 0; font-size: 14px; }
.verdict h2 span { color: var(--tone); }
.verdict .muted { font-size: 12px; }
.holds { --tone: var(--holds); }
.passed { --tone: var(--fg-muted); }
.violated { --tone: var(--violated); }
.incomplete { --tone: var(--warning); }
.violation { color: var(--violated); font-weight: 600; }
.warning, .error { color: var(--warning); }
.tabs, .controls { display: none; grid-column: 1 / -1; gap: 8px; align-items: center; flex-wrap: wrap; }
.live .tabs, .live .controls { display: flex; }
.controls input { flex: 1; max-width: 420px; }
.stepper { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 8px 16px; }
.timeline, .state { height: 80vh; overflow: auto; border: 1px solid var(--border); border-radius: 4px; }
.state { padding: 0 14px 10px; font-size: 13px; }
.state .pane:first-child { min-height: 130px; }
.live .timeline svg * { pointer-events: none; }
.live .timeline svg [data-step] { pointer-events: all; cursor: pointer; }
.timeline .now { fill: var(--accent-soft); stroke: var(--accent); }
pre .now { background: var(--accent-soft); }
pre .later { display: none; }
.diff span { display: block; min-height: 1.5em; }
.diff .added { background: #dff5e3; }
.diff .removed { background: var(--violated-soft); }
.diff { tab-size: 4; }
.diff em { float: right; padding-left: 12px; font: 11px/18px var(--font-ui); }
.lead { font-size: 15px; }
blockquote { margin: 4px 0 8px; padding-left: 12px; border-left: 3px solid var(--fg-muted); font-size: 15px; }
.live .story [data-step] { cursor: pointer; }
.diff .hunk { color: var(--accent); }
@media (max-width: 900px) { body { padding: 12px; } .stepper { grid-template-columns: minmax(0, 1fr); } .timeline { height: 50vh; } .state { height: auto; } }
@media print { .stepper { display: block; } .timeline, .state { height: auto; } .live .controls, .live .tabs { display: none; } }
`;
