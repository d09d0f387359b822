import { counted, listed } from "../../core/words";
import { sentence } from "./open";
import type { BehaviourChange, ReviewFinding, ReviewResult } from "./types";

type Findings = Pick<
  ReviewResult,
  "introduced" | "fixed" | "unchanged" | "open" | "behaviour" | "lockOrder" | "coverage"
>;

const LONGEST_CHANGE = 200;

function names(findings: ReviewFinding[]): string {
  return listed(findings.map(({ invariant }) => invariant));
}

/** Often it is the patch's whole point. */
function tellBehaviour(changes: BehaviourChange[]): string[] {
  if (changes.length === 0) return [];
  const [{ kind, subject, before, after, title }] = changes;
  const where = `In "${title}"`;
  const first =
    kind === "wal"
      ? `${where}, it keeps ${after} of WAL where the base keeps ${before}.`
      : `${where}, ${subject.replace(/^The /, "the ")} goes from [${before}] to [${after}].`;
  if (first.length > LONGEST_CHANGE)
    return [`It changes behaviour in ${counted(changes.length, "way")}.`];
  return [
    changes.length > 1
      ? `It changes behaviour in ${changes.length} ways.`
      : "It changes behaviour.",
    first,
  ];
}

/** The result, with what matters most first. */
export function summaryOf({
  introduced,
  fixed,
  unchanged,
  open,
  behaviour,
  lockOrder,
  coverage,
}: Findings): string {
  const isStill = ({ invariant }: ReviewFinding): boolean =>
    unchanged.some((it) => it.invariant === invariant);
  const [inPart, inFull] = [true, false].map((wanted) =>
    fixed.filter((it) => isStill(it) === wanted),
  );
  const deeds = [
    introduced.length > 0 ? `breaks ${names(introduced)}` : [],
    inFull.length > 0 ? `fixes ${names(inFull)}` : [],
    inPart.length > 0
      ? `${inFull.length > 0 ? "" : "fixes "}some but not all failures of ${names(inPart)}`
      : [],
  ].flat();
  const opening =
    coverage.ran === 0 && deeds.length === 0
      ? "This says nothing about the patch: none of its changed lines of code ran."
      : deeds.length > 0
        ? `The patch ${deeds.join(deeds.some((deed) => deed.includes(" and ")) ? ", and " : " and ")}.`
        : "In what was examined, the patch neither breaks nor fixes an invariant.";
  // An invariant's name means nothing to a reader of the list, so the harm itself comes next.
  const [harm] = [
    ...introduced.map(({ message }) => `With it: ${sentence(message)}`),
    ...fixed.map(({ message }) => `Without it: ${sentence(message)}`),
  ];
  return [
    opening,
    harm ?? [],
    introduced.length === 0 && fixed.length > 0 ? "It breaks nothing in what was examined." : [],
    introduced.length === 0 ? tellBehaviour(behaviour) : [],
    lockOrder.cycles.length > 0 ? "It adds a cycle to the order of locks." : [],
    coverage.ran > 0 && coverage.ran < coverage.changed
      ? `Only ${coverage.ran} of its ${coverage.changed} changed lines of code ran.`
      : [],
    open.length > 0
      ? `${counted(open.length, "question")} ${open.length > 1 ? "stay" : "stays"} open.`
      : [],
  ]
    .flat()
    .join(" ");
}
