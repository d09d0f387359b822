// What keeps a review from saying that nothing is introduced.
import { groupBy } from "../../core/collections";
import { counted, listed } from "../../core/words";
import { printScenario } from "../../scenario";
import { withoutModelLines } from "../trace/words";
import type { Changes } from "./changes";
import type { Entry, Ledger } from "./ledger";
import { forcesOrder, hasRace, titleOfSubject, writtenFor, type Subject } from "./subject";
import { injectsError } from "./switches";
import type { OpenQuestion, ReviewedLine } from "./types";
import { outcomesOf, ownDoubts } from "./verdict";

type Doubt = [kind: OpenQuestion["kind"], reason: string];

const MOST_PLACES = 6;

export function sentence(text: string): string {
  return withoutModelLines(text).replace(/\.?$/, ".");
}

/** In C by file and line. A reader does not have the model, so there by function. */
export function placesOf(lines: ReviewedLine[]): string {
  const places = [...groupBy(lines, (line) => line.function ?? line.file).values()].map(
    ([first]) => {
      const cited = first.file.endsWith(".ts")
        ? null
        : `${first.file.replace(/^.*\//, "")}:${first.line}`;
      return (
        [first.function && `${first.function}()`, cited].filter(Boolean).join(" at ") ||
        "declarations"
      );
    },
  );
  const distinct = [...new Set(places)];
  const more = distinct.length - MOST_PLACES;
  return listed(more > 1 ? [...distinct.slice(0, MOST_PLACES), `${more} more places`] : distinct);
}

function ofLines({ lines }: Changes, { ran, judged }: Ledger): OpenQuestion[] {
  const question = (
    kind: OpenQuestion["kind"],
    wanted: (index: number) => boolean,
    what: string,
  ): OpenQuestion[] => {
    const own = lines.filter((_, index) => wanted(index)).map(({ line }) => line);
    const reason = `${counted(own.length, "changed line")} ${what}, in ${placesOf(own)}.`;
    return own.length > 0 ? [{ kind, reason, races: [], lines: own, scenario: null }] : [];
  };
  const isSeen = (index: number): boolean => lines[index].witnesses !== null;
  return [
    ...question("never-ran", (index) => isSeen(index) && !ran.has(index), "never ran"),
    ...question(
      "stopped-early",
      (index) => ran.has(index) && !judged.has(index),
      "ran only in runs that stopped early",
    ),
    ...question(
      "unseen",
      (index) => !isSeen(index),
      "lay outside the code that the lab translates",
    ),
  ];
}

function doubtsOf({ subject, required, awaited, verdicts }: Entry): Doubt[] {
  if (!verdicts)
    return required || awaited
      ? [
          [
            "not-tried",
            "The review ended before it had tried every scenario that a clean result needs.",
          ],
        ]
      : [];
  const { base, patched } = verdicts;
  const isOwn = subject.origin === "own";
  if (patched.refusal !== null) {
    const matters = isOwn || (base.refusal === null && !subject.switch && !forcesOrder(subject));
    return matters
      ? [
          [
            "not-judged",
            `The patched build cannot run some scenarios: ${sentence(patched.refusal)}`,
          ],
        ]
      : [];
  }
  // What both builds do in the same way, far from the changes, is no question about the patch.
  if (!required && !base.relevant && !patched.relevant) return [];
  const matters = required || base.refusal === null;
  const gaps = patched.gaps.filter(
    (gap) => required || (matters && !base.gaps.map(withoutLines).includes(withoutLines(gap))),
  );
  const doubts = gaps.map((gap): Doubt => [
    "stopped-early",
    `With the patch, some runs stopped early: ${sentence(gap)}`,
  ]);
  for (const [invariant, why] of Object.entries(patched.unjudged))
    if (base.refusal === null && !Object.hasOwn(base.unjudged, invariant))
      doubts.push(["not-judged", `With the patch, ${invariant} was not judged: ${sentence(why)}`]);
  if (injectsError(subject.switch) || (forcesOrder(subject) && !required)) return doubts;
  for (const [invariant, outcome] of outcomesOf(verdicts)) {
    if (outcome === "introduced" && forcesOrder(subject))
      doubts.push([
        "not-judged",
        `A script with holds breaks ${invariant} only with the patch. Other schedules may break it on the base.`,
      ]);
    if (outcome !== null || !patched.broken.includes(invariant) || !matters) continue;
    const why =
      base.refusal ??
      base.gaps.at(0) ??
      base.unjudged[invariant] ??
      ownDoubts(verdicts, "base").at(0);
    const reason = `With the patch ${invariant} is broken, and the base has no verdict to compare: ${why ?? "its search did not finish"}`;
    doubts.push([why === undefined ? "unfinished" : "not-judged", sentence(reason)]);
  }
  if (required && (base.cutShort || patched.cutShort))
    doubts.push([
      "unfinished",
      "Some of the races that come nearest to the changes were searched only in part.",
    ]);
  if (required && hasRace(subject) && patched.broken.length === 0 && base.refusal === null)
    for (const doubt of ownDoubts(verdicts, "patched"))
      doubts.push(["not-judged", `Only with the patch: ${sentence(doubt)}`]);
  return doubts;
}

/** `builds`: the names of the base and the patched build. */
export function openQuestions(
  changes: Changes,
  ledger: Ledger,
  builds: string[],
  untried: Subject[],
): OpenQuestion[] {
  const entries = [
    ...ledger.entries,
    ...untried.map((subject) => ({ subject, required: true, verdicts: null, given: 0 })),
  ];
  const unwritten = [...ledger.dossiers.values()]
    .filter(({ outcome, finding }) => outcome === "introduced" && !finding)
    .flatMap(({ invariant, claims }) =>
      claims.map(({ subject }) => ({
        subject,
        doubt: [
          "unfinished",
          `The patch breaks ${invariant} where the base keeps it, but there is no script for that yet.`,
        ] as Doubt,
      })),
    );
  const doubted = entries.flatMap((entry) =>
    doubtsOf(entry).map((doubt) => ({ subject: entry.subject, doubt })),
  );
  const ofRaces = [...groupBy([...unwritten, ...doubted], ({ doubt }) => doubt[1]).values()].map(
    (alike): OpenQuestion => {
      const [{ subject, doubt }] = alike;
      return {
        kind: doubt[0],
        reason: doubt[1],
        races: [...new Set(alike.map((each) => titleOfSubject(each.subject)))],
        lines: [],
        scenario: printScenario(writtenFor(subject, "patched", builds)),
      };
    },
  );
  const nothing: OpenQuestion = {
    kind: "unseen",
    reason:
      "The two builds differ in no line of the server's code, so there was nothing to examine.",
    races: [],
    lines: [],
    scenario: null,
  };
  return [...ofRaces, ...(changes.lines.length > 0 ? ofLines(changes, ledger) : [nothing])];
}

/** A patch moves the lines below it. */
function withoutLines(gap: string): string {
  return gap.replace(/:\d+/g, "");
}
