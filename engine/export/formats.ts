import { verdictLines } from "./text/summary";
import type { ExportedFile, ExportFormat, ExportParams } from "./types";
import { lockGraphSvg, openingStep, rulerSvg, storySvg, timelineSvg } from "../view";
import { writeHtml } from "./html/page";
import { writeMail } from "./mail/mail";
import { writePerfetto } from "./perfetto";
import { leadIndex, takesSameSchedule, type Report } from "./report";
import { withoutAccents } from "./text/ascii";
import { writeTraceFile } from "./trace-file";

type ReportFormat = Exclude<ExportFormat, "tap">;
type ViewOptions = Pick<ExportParams, "view" | "step">;

interface Format {
  ending: string;
  mediaType: string;
  write(report: Report, options: ViewOptions): string;
}

const FORMATS: Record<ReportFormat, Format> = {
  mail: { ending: ".txt", mediaType: "text/plain", write: writeMail },
  html: { ending: ".html", mediaType: "text/html", write: writeHtml },
  svg: { ending: ".svg", mediaType: "image/svg+xml", write: writeSvg },
  perfetto: { ending: ".perfetto.json", mediaType: "application/json", write: writePerfetto },
  json: { ending: ".slotlab.json", mediaType: "application/json", write: writeTraceFile },
};

/** Where nothing fails there is no story, and the timeline stands in for it. */
function writeSvg(report: Report, { view = "timeline", step }: ViewOptions): string {
  const { results, runs } = report;
  const notes = verdictLines(report);
  const alike = runs.filter((_, n) => takesSameSchedule(report, n));
  const story = view === "story" ? storySvg(alike, { notes }) : null;
  if (view === "story" || view === "timeline") return story ?? timelineSvg(runs, { notes });
  const run = runs[leadIndex(results)];
  const shown = Math.min(step ?? openingStep(run), run.trace.steps.length - 1);
  return (view === "locks" ? lockGraphSvg : rulerSvg)(run, shown, notes);
}

const LONGEST_SLUG = 60;

/** cfbot takes an attachment for a thread's new patch set unless its name starts with `nocfbot`. */
export function exportName(title: string, ending: string): string {
  const words = withoutAccents(title)
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["slotlab"];
  const slug = words.join("-");
  const cut =
    slug.length > LONGEST_SLUG ? slug.slice(0, LONGEST_SLUG + 1).replace(/-[^-]*$/, "") : slug;
  return `nocfbot-${cut}${ending}`;
}

export function writeExport(
  report: Report,
  format: ReportFormat,
  options: ViewOptions = {},
): ExportedFile {
  const { ending, mediaType, write } = FORMATS[format];
  const view = format === "svg" ? `-${options.view ?? "timeline"}` : "";
  return {
    name: exportName(report.scenario.title, view + ending),
    mediaType,
    text: write(report, options),
  };
}
