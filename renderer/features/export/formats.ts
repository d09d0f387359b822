import type { ExportFormat, ReviewFormat, SvgView } from "../../../engine/client";

export const FORMATS: Record<ExportFormat, { label: string; about: string }> = {
  mail: { label: "Mail", about: "Plain text for pgsql-hackers" },
  html: { label: "HTML report", about: "One file to step through offline" },
  svg: { label: "SVG picture", about: "Story, timeline, lock graph or WAL" },
  perfetto: { label: "Perfetto trace", about: "For ui.perfetto.dev" },
  json: { label: "JSON trace", about: "Reopens in the lab" },
  tap: { label: "TAP test", about: "For src/test/recovery" },
};

export const REVIEW_FORMATS: Record<ReviewFormat, { label: string; about: string }> = {
  mail: { label: "Mail", about: "A reply for pgsql-hackers" },
  html: { label: "HTML report", about: "One file to read offline" },
  json: { label: "JSON", about: "For scripts" },
};

export const SVG_LABELS: Record<SvgView, string> = {
  story: "Story",
  timeline: "Timeline",
  locks: "Lock graph",
  wal: "WAL ruler",
};
