import { parsePatch } from "diff";
import type {
  BehaviourChange,
  ReviewedLine,
  ReviewFinding,
  ReviewResult,
} from "../../analysis/review/types";
import { counted, indent } from "../../core/words";
import { hunkLines } from "../mail/comparison";
import { bullets, finishMail, INDENTED, introduced, prose } from "../mail/format";
import { ABSTRACTIONS } from "../report";
import { asciiCopy } from "../text/ascii";
import { dedented, type ShownHunk } from "../text/hunks";
import { paragraphs, wrap } from "../text/layout";
import {
  HEADINGS,
  reviewTitle,
  tellBuilds,
  tellCause,
  tellCost,
  tellHarm,
  tellLockOrder,
  tellOpen,
  tellReach,
  tellScope,
} from "./words";

const MOST_RECIPES = 2;
const MOST_LISTED = 8;
const MOST_QUOTED = 10;

/** A reply to the patch's thread: the result first, then what a reader needs to check it. */
export function writeReviewMail(original: ReviewResult): string {
  const review = asciiCopy(original);
  const { unchanged, open, behaviour, costs } = review;
  const how = review.patched.tree
    ? "I ran it through slotlab, which compiles the slot code from the C and explores its interleavings against a model of the rest of the server. No real server was run."
    : "I ran it through slotlab's model of the slot code, not on a real server.";
  return finishMail(
    `Re: ${reviewTitle(review)}`,
    prose(review.summary),
    prose(`${tellBuilds(review)} ${how}`),
    ...(["introduced", "fixed"] as const).map((outcome) => findings(review, outcome)),
    introduced(`${HEADINGS.behaviour}:`, paragraphs(...someOf(behaviour.map(change)))),
    introduced(
      `${HEADINGS.lockOrder}:`,
      someOf(tellLockOrder(review).map((line) => bullets([line]))).flat(),
    ),
    introduced(`${HEADINGS.costs}:`, bullets(costs.map(tellCost))),
    introduced(
      `${HEADINGS.unchanged}:`,
      bullets(
        unchanged.map((it) => `${it.invariant}: ${tellHarm(it)} ${tellReach(it, "unchanged")}`),
      ),
    ),
    introduced("Open:", bullets(open.map(tellOpen))),
    introduced(
      "The patch as the model has it. This is not C, but it has PostgreSQL's names:",
      hunkLines(hunksOfModel(review)),
    ),
    introduced(`${HEADINGS.scope}:`, bullets([...tellScope(review), ABSTRACTIONS])),
  );
}

function hunksOfModel({ diff, lines }: ReviewResult): ShownHunk[] {
  return (diff ? parsePatch(diff) : []).flatMap(({ newFileName, hunks }) =>
    hunks.map((hunk) => {
      const within = ({ side, file, line }: ReviewedLine): boolean => {
        const [start, count] =
          side === "base" ? [hunk.oldStart, hunk.oldLines] : [hunk.newStart, hunk.newLines];
        return `b/${file}` === newFileName && start <= line && line < start + count;
      };
      const name = lines.find((line) => within(line) && line.function)?.function ?? null;
      return {
        function: name,
        place: name ? `${name}()` : "the declarations",
        lines: dedented(hunk.lines),
      };
    }),
  );
}

function someOf(items: string[][]): string[][] {
  const more = items.length - MOST_LISTED;
  return more > 1 ? [...items.slice(0, MOST_LISTED), bullets([`And ${more} more.`])] : items;
}

function change({ subject, before, after, title }: BehaviourChange): string[] {
  return [
    ...bullets([`${subject}, in "${title}":`]),
    ...indent([...wrap(before, INDENTED, "before: "), ...wrap(after, INDENTED, "after:  ")]),
  ];
}

function numbered(steps: string[]): string[] {
  const width = `${steps.length}. `.length;
  return paragraphs(
    ...steps.map((step, index) =>
      step.split("\n").map((line, n) => (n === 0 ? `${index + 1}. ` : "").padStart(width) + line),
    ),
  );
}

/** Of a C patch. A model patch's whole diff comes at the end. */
function quotedLines({ lines }: ReviewFinding): string[] {
  if (lines.length > MOST_QUOTED || lines.some(({ file }) => file.endsWith(".ts"))) return [];
  const signed = lines.map(({ side, text }) => `${side === "base" ? "-" : "+"} ${text.trim()}`);
  return introduced("The changed lines there:", indent(signed));
}

function findings(review: ReviewResult, outcome: "introduced" | "fixed"): string[] {
  const told: ReviewFinding[] = [];
  return paragraphs(
    ...review[outcome].map((finding) => {
      const { invariant, alsoIn, steps, title } = finding;
      const isTold = told.length < MOST_RECIPES && told.every((other) => other.title !== title);
      if (isTold) told.push(finding);
      const also =
        alsoIn.length > 0 ? ` The same goes for ${counted(alsoIn.length, "other scenario")}.` : "";
      return paragraphs(
        prose(`${HEADINGS[outcome]}: ${invariant}`),
        indent(wrap(tellHarm(finding), INDENTED)),
        prose(tellReach(finding, outcome) + also),
        isTold
          ? introduced(
              `To see it ${outcome === "fixed" ? "without" : "with"} the patch:`,
              numbered(steps),
            )
          : [],
        isTold && tellCause(finding) ? prose(tellCause(finding)) : [],
        isTold ? quotedLines(finding) : [],
      );
    }),
  );
}
