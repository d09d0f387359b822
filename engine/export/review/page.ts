import type { ReviewFinding, ReviewResult } from "../../analysis/review/types";
import { groupBy } from "../../core/collections";
import { counted } from "../../core/words";
import { htmlPage, listing } from "../html/frame";
import { bulleted, markup, table, type Markup } from "../html/markup";
import { ABSTRACTIONS, DISCLAIMER } from "../report";
import {
  HEADINGS,
  reviewTitle,
  someTitles,
  tellBuilds,
  tellCause,
  tellCost,
  tellHarm,
  tellLockOrder,
  tellReach,
  tellScope,
  type Outcome,
} from "./words";

const TONES = {
  introduced: "violated",
  fixed: "holds",
  unchanged: "passed",
  open: "incomplete",
  clean: "holds",
};

function section(title: string, count: number, body: Markup | Markup[]): Markup {
  return count > 0 ? markup`<h2>${title}</h2>${body}` : markup``;
}

function finding(it: ReviewFinding, outcome: Outcome): Markup {
  const steps = markup`<ol>${it.steps.map((step) => markup`<li><pre>${step}</pre></li>`)}</ol>`;
  return markup`<div class="verdict ${TONES[outcome]}" style="margin: 12px 0">
<h2><span>${it.invariant}</span></h2>
<p>${tellHarm(it)}</p>
<p>${tellReach(it, outcome)} ${tellCause(it)}</p>
<details${outcome === "introduced" && markup` open`}><summary>Steps, ${outcome === "fixed" ? "without" : "with"} the patch</summary>${steps}</details>
${listing("As a scenario", it.scenario)}
${it.alsoIn.length > 0 && listing(`The same in ${counted(it.alsoIn.length, "other scenario")}`, it.alsoIn.join("\n"))}
</div>`;
}

function changedLines({ lines }: ReviewResult): Markup[] {
  const place = ({ file, function: name }: ReviewResult["lines"][number]): string =>
    [name && `${name}()`, !file.endsWith(".ts") && file].filter(Boolean).join(" in ") ||
    "Declarations";
  return [...groupBy(lines, place)].map(([title, own]) => {
    const rows = own.map(({ side, file, line, text, status }) => {
      const mark = markup`<em class="${status === "ran" ? "muted" : "warning"}">${status === "outside" ? "not translated" : status}</em>`;
      const number = file.endsWith(".ts") ? "" : `${line}`.padStart(5);
      return markup`<span class="${side === "base" ? "removed" : "added"}">${mark}${number} ${side === "base" ? "-" : "+"} ${text}</span>`;
    });
    return markup`<h3>${title}</h3><pre class="diff">${rows}</pre>`;
  });
}

export function writeReviewPage(review: ReviewResult): string {
  const { behaviour, open, costs, lines, diff } = review;
  const title = `Review: ${reviewTitle(review)}`;
  const findings = (outcome: Outcome): Markup =>
    section(
      HEADINGS[outcome],
      review[outcome].length,
      review[outcome].map((it) => finding(it, outcome)),
    );
  const changes = behaviour.map(
    ({ subject, before, after, title: where, scenario }) =>
      markup`<h3>${subject}</h3>${table(
        [],
        [
          ["before", before],
          ["after", after],
        ],
      )}${listing(`Seen in "${where}"`, scenario)}`,
  );
  const locks = tellLockOrder(review);
  return htmlPage(
    title,
    markup`<main style="max-width: 110ch; margin: auto">
<h1>${title}</h1>
<div class="verdict ${TONES[review.verdict]}"><p class="lead">${review.summary}</p></div>
<p class="muted">${tellBuilds(review)} ${DISCLAIMER}</p>
${findings("introduced")}
${findings("fixed")}
${section("Open", open.length, bulleted(open.map(({ reason, races }) => markup`${reason} <span class="muted">${someTitles(races)}</span>`)))}
${section(HEADINGS.behaviour, changes.length, changes)}
${section(HEADINGS.lockOrder, locks.length, bulleted(locks))}
${section(HEADINGS.costs, costs.length, bulleted(costs.map(tellCost)))}
${findings("unchanged")}
${section("Changed lines of code", lines.length, changedLines(review))}
${diff && listing("The patch as the model has it", diff)}
<h2>${HEADINGS.scope}</h2>
${bulleted([...tellScope(review), ABSTRACTIONS])}
</main>`,
  );
}
