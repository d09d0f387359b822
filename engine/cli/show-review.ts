import { counted, indent } from "../core/words";
import {
  HEADINGS,
  tellCause,
  tellCost,
  tellHarm,
  tellLockOrder,
  tellOpen,
  tellReach,
  tellScope,
  type Outcome,
} from "../export/review/words";
import { wrap } from "../export/text/layout";
import type { ReviewFinding, ReviewResult } from "../service/protocol";
import { bullets, say, section, terminalWidth, type Style } from "./terminal";

const STYLES: Record<Outcome | ReviewResult["verdict"], Style> = {
  introduced: "red",
  fixed: "green",
  unchanged: "bold",
  open: "yellow",
  clean: "green",
};

function filled(text: string, first: string = ""): string[] {
  return text ? wrap(text, terminalWidth() - 2, first) : [];
}

export function showFinding(
  finding: ReviewFinding,
  outcome: Outcome,
  path: string | undefined,
  again: boolean,
): void {
  const script =
    outcome === "introduced" ? ["", ...indent(finding.scenario.trimEnd().split("\n"))] : [];
  section(
    `${HEADINGS[outcome]}${again ? ", in a simpler scenario" : ""}: ${finding.invariant}`,
    [
      ...filled(`${tellHarm(finding)} ${tellReach(finding, outcome)}`),
      ...(outcome === "unchanged" ? [] : filled(tellCause(finding))),
      ...(path ? [`Saved as ${path}`] : script),
    ],
    STYLES[outcome],
  );
}

/** All but the findings, which were shown as they came. The result is last, where a terminal stops. */
export function showReview(review: ReviewResult, folder: string | undefined): void {
  const { behaviour, costs, open, summary, verdict, seconds, states } = review;
  section(
    HEADINGS.behaviour,
    behaviour.flatMap(({ subject, before, after, title }, index) => [
      ...filled(`${subject}, in "${title}":`, `${index + 1}. `),
      ...filled(before, "   before: "),
      ...filled(after, "   after:  "),
    ]),
  );
  section(HEADINGS.lockOrder, bullets(tellLockOrder(review)));
  section(HEADINGS.costs, bullets(costs.map(tellCost)));
  section(
    "Open",
    open.flatMap((question, index) => filled(tellOpen(question), `${index + 1}. `)),
    "yellow",
  );
  section(
    HEADINGS.scope,
    bullets([
      ...tellScope(review),
      `It took ${counted(states, "state")} and ${seconds.toFixed(0)} s.`,
    ]),
  );
  say();
  for (const line of wrap(summary, terminalWidth())) say(line, STYLES[verdict]);
  say(
    folder === undefined
      ? "Add --save DIR for the scenarios, and a mail to send."
      : `The scenarios, a mail and a page are in ${folder}.`,
    "dim",
  );
}
