import { findDifferences } from "../../analysis/compare/divergence";
import { notableOutcomes } from "../../analysis/compare/outcomes";
import { buildLabels, withoutStepNumbers } from "../../analysis/trace/words";
import { groupBy } from "../../core/collections";
import { counted, listed, indent } from "../../core/words";
import { leadIndex, takesSameSchedule, type Report } from "../report";
import { costRows } from "../text/findings";
import { hunksOf, lastHunksToRun, type ShownHunk } from "../text/hunks";
import { paragraphs, wrap } from "../text/layout";
import { buildTable, INDENTED, introduced, prose } from "./format";

const LONGEST_DIFF = 150;
const LONGEST_EXCERPT = 40;

/** What the other builds do in the schedule that the mail tells. */
export function comparison(report: Report): string[] {
  const lead = leadIndex(report.results);
  const alike = [...report.runs.keys()].filter((n) => takesSameSchedule(report, n));
  const runs = alike.map((n) => report.runs[n]);
  const apart = report.runs.filter((run) => !runs.includes(run)).map(({ build }) => build);
  const excused = apart.length > 0 ? prose(`These steps cannot be taken on ${listed(apart)}.`) : [];
  if (runs.length < 2) return excused;
  const stories = alike.filter((n) => n !== lead).map((n) => divergence(report, lead, n));
  const told = [...groupBy(stories, ({ story }) => story)].flatMap(([story, same]) => [
    prose(`With the same steps on ${listed(same.map(({ build }) => build))}, ${story}`),
    same[0].code,
  ]);
  const labels = buildLabels(runs.map(({ build }) => build));
  const outcomes = notableOutcomes(runs).map(({ subject, values }) => [
    ...wrap(subject, INDENTED),
    ...values.flatMap((value, n) => wrap(`${labels[n]}: ${value}`, INDENTED, "  ", "    ")),
  ]);
  return paragraphs(
    ...told,
    excused,
    introduced("What ends differently:", indent(paragraphs(...outcomes))),
    introduced("Costs of these steps, counted in the model:", buildTable(labels, costRows(runs))),
  );
}

function divergence(
  { runs, diffs }: Report,
  lead: number,
  other: number,
): { build: string; story: string; code: string[] } {
  const { build } = runs[other];
  const [{ behaviour }] = findDifferences([runs[lead], runs[other]]);
  if (!behaviour) return { build, story: "nothing changes.", code: [] };
  const story = withoutStepNumbers(behaviour.text.slice(`On ${build}, `.length));
  const pair = [runs[lead].build, build];
  const diff = diffs.find(({ from, to }) => pair.includes(from) && pair.includes(to));
  if (!diff) return { build, story, code: [] };
  const side = pair.indexOf(diff.to);
  const { trace } = runs[side ? other : lead];
  const hunks = lastHunksToRun(hunksOf(diff.files), trace, behaviour.steps[side]);
  if (hunks.length === 0) return { build, story, code: [] };
  const remark = `The last changed code to run before that is in ${hunks[0].place}`;
  // A model patch is shown whole further down.
  const quotes = diff.inC && hunks.flatMap(({ lines }) => lines).length <= LONGEST_EXCERPT;
  const excerpt = hunks.flatMap(({ lines }, n) => (n ? ["  ...", ...lines] : lines));
  return {
    build,
    story,
    code: quotes ? introduced(`${remark}:`, indent(excerpt)) : prose(`${remark}.`),
  };
}

/** Hunks under their functions' names, or, if they are too long for a mail, the names alone. */
export function hunkLines(hunks: ShownHunk[]): string[] {
  const places = [...groupBy(hunks, ({ place }) => place)];
  const lines = places.map(([place, own]) => [
    `In ${place}:`,
    ...indent(own.flatMap(({ lines }, n) => (n ? ["  ...", ...lines] : lines))),
  ]);
  if (lines.flat().length <= LONGEST_DIFF) return indent(paragraphs(...lines));
  const changed = hunks.flatMap(({ lines }) => lines).filter((line) => /^[+-]/.test(line));
  const where = listed(places.map(([place]) => place));
  return indent(
    wrap(`${counted(changed.length, "changed line")}, too many to show, in ${where}.`, INDENTED),
  );
}

/** Readers have a C patch, but not what was judged in its place. */
export function modelDiffs({ diffs }: Report): string[] {
  return paragraphs(
    ...diffs
      .filter(({ inC }) => !inC)
      .map(({ from, to, files }) =>
        introduced(
          `From ${from} to ${to}, the model changes as follows. It is not C, but it has PostgreSQL's names:`,
          hunkLines(hunksOf(files)),
        ),
      ),
  );
}
