import { summarize } from "../text/summary";
import { capitalized } from "../../core/words";
import { sentence } from "../text/layout";
import { diffBlock, htmlPage, listing } from "./frame";
import type { RunResult } from "../../core/result";
import {
  causeTitle,
  explainCause,
  findDifferences,
  qualifiersOf,
  storySvg,
  timelineSvg,
} from "../../view";
import { ABSTRACTIONS, disclaimerOf, takesSameSchedule, type Report } from "../report";
import { leadOf } from "../../analysis/compare/verdicts";
import { differingOutcomes } from "../../analysis/compare/outcomes";
import {
  costRows,
  describeBuild,
  describeCaveats,
  describeFindings,
  describeScope,
  outcomeOf,
} from "../text/findings";
import { tellSteps } from "../text/steps";
import { bulleted, Markup, markup, table } from "./markup";
import { SCRIPT } from "./script";
import { Panes, stepper } from "./stepper";

const STEPS_WIDTH = 110;

export function writeHtml(report: Report): string {
  const { scenario, results, runs, file } = report;
  const { index: lead, counterexample } = leadOf(results);
  const panes = new Panes();
  const tabs = runs.map(
    ({ build }, n) =>
      markup`<button type="button" data-build aria-pressed="${String(n === lead)}">${build}</button>`,
  );
  const builds = runs.map(
    (run) =>
      markup`<section class="build"><h3>${run.build}: ${outcomeOf({ ...run, mode: "run", invariants: undefined })}</h3>${stepper(run, panes)}</section>`,
  );
  const story = storySvg(
    runs.filter((_, n) => takesSameSchedule(report, n)),
    { captioned: false },
  );
  const body = markup`<main>
<h1>${scenario.title}</h1>
${summarize(report).map(({ text, quoted }) => markup`<p class="lead">${text}</p>${quoted.map((harm) => markup`<blockquote>${harm}</blockquote>`)}`)}
<div class="verdicts">${results.map(verdict)}${report.missing.map(absent)}</div>
<p class="muted">${disclaimerOf(results.map(({ buildInfo }) => buildInfo))} ${ABSTRACTIONS}</p>
${story && markup`<h2>The story</h2><div class="story">${new Markup(story)}</div>`}
${cause(runs[lead])}
<h2 id="steps">Step by step</h2>
<div class="tabs">${tabs}</div>
${builds}
${comparison(runs.filter((_, n) => takesSameSchedule(report, n)))}
<h2>${runs[lead].verdict === "violated" ? "How to reproduce it" : "The steps of this schedule"} on ${runs[lead].build}</h2>
<pre>${tellSteps(runs[lead], STEPS_WIDTH).lines.join("\n")}</pre>
${report.diffs.map((diff) => sourceDiff(diff, results))}
<h2>Scenario</h2>
${scenario.about?.split(/\n\s*\n/).map((paragraph) => markup`<p>${paragraph}</p>`)}
${scenario.source && markup`<p class="muted">Source: ${scenario.source}</p>`}
${listing("The scenario's text", file.text)}
${counterexample && listing("The counterexample as a script", counterexample)}
${report.patches.map(({ name, text }) => listing(`The patch ${name}`, text))}
</main>
${panes.templates()}`;
  return htmlPage(scenario.title, body, SCRIPT);
}

function verdict(result: RunResult): Markup {
  const caveats = [...qualifiersOf(result), ...describeCaveats(result)].map(
    (text) => markup`<span class="warning">${text}</span>`,
  );
  // Only a finished search may be green.
  const tone = result.verdict === "holds" && result.mode === "run" ? "passed" : result.verdict;
  const { modelHash } = result.buildInfo;
  return markup`<section class="verdict ${tone}">
<h2>${result.build}: <span>${outcomeOf(result)}</span></h2>
${bulleted([...describeFindings(result), ...caveats])}
<p>${describeScope(result)}</p>
<div class="muted">${describeBuild(result.buildInfo).map((line) => markup`<div>${line}</div>`)}model ${modelHash}</div>
</section>`;
}

function absent({ build, reason }: Report["missing"][number]): Markup {
  return markup`<section class="verdict incomplete"><h2>${build}: <span>no result</span></h2><p>${sentence(capitalized(reason))}</p></section>`;
}

function cause(run: RunResult): Markup {
  const found = explainCause(run);
  const warnings = run.warnings.map(({ name, message }) => `${name}: ${message}`);
  const warned = warnings.length > 0 && markup`<h3>Warnings</h3>${bulleted(warnings)}`;
  if (!found) return markup`${warned}`;
  const { summary, window, conditions } = found;
  const timing =
    conditions.length > 0 &&
    markup`<details><summary>The window, and what must coincide</summary>
${window && markup`<p>${linked(window.text)}</p>`}${bulleted(conditions.map(linked))}</details>`;
  return markup`<h2>${causeTitle(found)} on ${run.build}</h2><p>${linked(summary)}</p>${timing}${warned}`;
}

/** Each `step 12` leads to that step of the failing build. */
function linked(text: string): Markup {
  const parts = text
    .split(/\bstep (\d+)/)
    .map((part, n) =>
      n % 2 ? markup`<a href="#steps" data-go="${Number(part) - 1}">step ${part}</a>` : part,
    );
  return markup`${parts}`;
}

function comparison(runs: RunResult[]): Markup {
  if (runs.length < 2) return markup``;
  const builds = runs.map(({ build }) => build);
  const divergences = findDifferences(runs).flatMap(
    ({ behaviour, code }) => (behaviour ?? code)?.text ?? [],
  );
  const outcomes = differingOutcomes(runs).map(({ subject, values }) => [subject, ...values]);
  const costs = costRows(runs);
  return markup`<h2>One schedule on each build</h2>
${bulleted(divergences)}
${outcomes.length > 0 && markup`<h3>Outcomes that differ</h3>${table(["", ...builds], outcomes)}`}
${costs.length > 0 && markup`<h3>Costs</h3>${table(["", ...builds], costs)}`}
<details><summary>The timelines side by side</summary>${new Markup(timelineSvg(runs))}</details>`;
}

function sourceDiff(
  { from, to, inC, files }: Report["diffs"][number],
  results: RunResult[],
): Markup {
  const outcomes = results.find(({ build }) => build === to)?.changedLines ?? [];
  const diffs = files.map(({ file, unified }) => {
    const own = outcomes.filter((line) => line.file === file);
    return markup`<h3>${file}</h3>${diffBlock(unified, own)}`;
  });
  return markup`<h2>${inC ? "The C" : "The model's"} source, from ${from} to ${to}</h2>${diffs}`;
}
