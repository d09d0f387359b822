// The review as its readers get it.
import { diffBuilds } from "../../builds/diff";
import { PATCH_EXTENSION } from "../../builds/name";
import { infoOf } from "../../builds/resolve";
import { CHANGES } from "../../builds/changes";
import type { Build } from "../../core/build";
import { groupBy } from "../../core/collections";
import { counted, listed } from "../../core/words";
import type { HuntLockEdge, Shard } from "../hunt/types";
import { withoutModelLines } from "../trace/words";
import type { Changes, Side } from "./changes";
import type { Entry, Ledger } from "./ledger";
import { openQuestions } from "./open";
import { hasRace, titleOfSubject, type Subject } from "./subject";
import { summaryOf } from "./summary";
import type { Switch } from "./switches";
import type {
  BehaviourChange,
  LockOrderChange,
  ReviewedPatch,
  ReviewFinding,
  ReviewResult,
} from "./types";
import { isComplete, otherSide, type Outcome } from "./verdict";

/** What is known before anything runs. */
export interface Matter extends Pick<ReviewResult, "base" | "patched" | "patches" | "diff"> {
  changes: Changes;
  switches: Switch[];
  shard: Shard;
}

/** What a reviewer would want to hear of first. */
const BEHAVIOUR_ORDER: BehaviourChange["kind"][] = [
  "wal",
  "error",
  "wait",
  "column",
  "slot",
  "result",
  "log",
  "warning",
  "schedule",
];
const MOST_GAPS = 3;

function patchesOf(base: Build, patched: Build): ReviewedPatch[] {
  const files = patched.provenance
    .filter(
      ({ kind, name }) => kind === "patch" && !base.provenance.some((part) => part.name === name),
    )
    .map(({ name, note }) => {
      const file = name.replace(/^.*[/\\]/, "");
      return {
        name: /\.\w+$/.test(file) ? file : file + PATCH_EXTENSION,
        subject: note.replace(/\.$/, ""),
      };
    });
  const commit = patched.tree?.commit;
  if (patched.tree || base.tree)
    return commit && commit.id !== base.tree?.commit?.id
      ? [{ name: `commit ${commit.id.slice(0, 11)}`, subject: commit.subject }, ...files]
      : files;
  const upstream = CHANGES.filter(
    ({ name }) => patched.changes.includes(name) && !base.changes.includes(name),
  );
  return [
    ...upstream.map(({ name, summary }) => ({ name, subject: summary.replace(/\.$/, "") })),
    ...files,
  ];
}

export function headOf(
  base: Build,
  patched: Build,
): Pick<Matter, "base" | "patched" | "patches" | "diff"> {
  return {
    base: infoOf(base),
    patched: infoOf(patched),
    patches: patchesOf(base, patched),
    diff:
      patched.c || base.c
        ? null
        : diffBuilds(base, patched)
            .map(({ unified }) => unified)
            .join(""),
  };
}

function findingsOf({ dossiers }: Ledger, wanted: Outcome): ReviewFinding[] {
  return [...dossiers.values()].flatMap(({ outcome, finding, claims, shown }) => {
    if (outcome !== wanted || !finding) return [];
    const titles = new Set(
      claims.filter((claim) => claim !== shown).map(({ subject }) => titleOfSubject(subject)),
    );
    titles.delete(finding.title);
    return { ...finding, alsoIn: [...titles] };
  });
}

/** What one schedule shows is old news once a race has shown it of all. */
function behaviourOf({ behaviour, dossiers }: Ledger): BehaviourChange[] {
  const told = [...dossiers.values()].filter(({ outcome }) => outcome !== "unchanged");
  return [...behaviour].flatMap(([key, change]) =>
    told.some(({ invariant }) => key === `schedule ${invariant}`) ? [] : change,
  );
}

function lockOrderOf({ locks, comparableEdges }: Ledger): ReviewResult["lockOrder"] {
  const only = (side: Side): HuntLockEdge[] =>
    comparableEdges[side].all.filter((edge) => !locks[otherSide(side)].has(edge));
  const shown = ({ held, wanted, witness, race }: HuntLockEdge): LockOrderChange => ({
    held,
    wanted,
    function: witness.stack.at(-1)?.function ?? "",
    race,
  });
  const added = only("patched");
  const { edges, cycles } = added.length > 0 ? locks.patched.describe() : { edges: [], cycles: [] };
  const isNew = (edge: HuntLockEdge): boolean =>
    comparableEdges.patched.has(edge) && !locks.base.has(edge);
  return {
    added: added.map(shown),
    removed: only("base").map(shown),
    cycles: cycles
      .map((ring) => ring.map((index) => edges[index]))
      .filter((ring) => ring.some(isNew))
      .map((ring) => ring.map(shown)),
  };
}

function isDecided({ verdicts }: Entry): boolean {
  return verdicts !== null && isComplete(verdicts.base) && isComplete(verdicts.patched);
}

function scopeOf({ shard }: Matter, ran: Entry[], relevant: Entry[], waiting: number): string[] {
  const [races, scripts] = [true, false].map((wanted) =>
    relevant.filter(({ subject }) => hasRace(subject) === wanted),
  );
  const decided = races.filter(isDecided).length;
  const verdicts = relevant.map((entry) => entry.verdicts!);
  const gaps = verdicts.flatMap(({ base, patched }) =>
    base.gaps.length > 0 ? (patched.gaps.at(0) ?? base.gaps[0]) : [],
  );
  const unjudged = new Map(verdicts.flatMap(({ base }) => Object.entries(base.unjudged)));
  return [
    ...(shard.count > 1 ? [`This is shard ${shard.index} of ${shard.count}.`] : []),
    `Of ${counted(ran.length, "scenario")}, ${relevant.length} reached a changed function.`,
    `${counted(decided, "race")} among them had every schedule searched on both builds` +
      (races.length > decided ? `, and ${races.length - decided} only some.` : "."),
    `${counted(scripts.length, "script")} ran in one schedule each.`,
    ...(waiting > 0 ? [`There was no time for ${counted(waiting, "further race")}.`] : []),
    ...[...groupBy(gaps, (gap) => gap)]
      .sort((a, b) => b[1].length - a[1].length)
      .slice(0, MOST_GAPS)
      .map(
        ([gap, { length }]) =>
          `In ${counted(length, "scenario")}, runs stopped early without the patch too: ${gap}.`,
      ),
    ...[...unjudged].map(([invariant, why]) => `On the base, ${invariant} was not judged: ${why}.`),
  ].map(withoutModelLines);
}

/** `waiting`: how many races are planned and not begun. `untried`: those of them that are required. */
export function resultOf(
  matter: Matter,
  ledger: Ledger,
  { seconds, waiting, untried }: { seconds: number; waiting: number; untried: Subject[] },
): ReviewResult {
  const { base, patched, patches, diff, changes } = matter;
  const lines = changes.lines.map(({ line, witnesses }, index): ReviewResult["lines"][number] => ({
    ...line,
    status: !witnesses ? "outside" : ledger.ran.has(index) ? "ran" : "never ran",
  }));
  const count = (wanted: string): number => lines.filter(({ status }) => status === wanted).length;
  const ran = ledger.entries.filter(
    ({ verdicts }) => verdicts !== null && verdicts.patched.refusal === null,
  );
  const relevant = ran.filter(
    ({ verdicts }) => verdicts!.base.relevant || verdicts!.patched.relevant,
  );
  const rank = ({ kind }: BehaviourChange): number => BEHAVIOUR_ORDER.indexOf(kind);
  const findings = {
    introduced: findingsOf(ledger, "introduced"),
    fixed: findingsOf(ledger, "fixed"),
    unchanged: findingsOf(ledger, "unchanged"),
    open: openQuestions(changes, ledger, [base.name, patched.name], untried),
    behaviour: behaviourOf(ledger).sort((a, b) => rank(a) - rank(b)),
    lockOrder: lockOrderOf(ledger),
    coverage: { changed: lines.length, ran: count("ran"), unseen: count("outside") },
  };
  const altered = patched.provenance.flatMap(({ altersChecks = [], name }) =>
    base.provenance.some((part) => part.name === name) ? [] : altersChecks,
  );
  if (altered.length > 0)
    findings.open.push({
      kind: "not-judged",
      reason: `The patch alters the checks in ${listed(altered)}, so the two builds are not judged alike.`,
      races: [],
      lines: [],
      scenario: null,
    });
  return {
    verdict:
      findings.introduced.length > 0 ? "introduced" : findings.open.length > 0 ? "open" : "clean",
    summary: summaryOf(findings),
    base,
    patched,
    patches,
    ...findings,
    costs: [...ledger.costs.values()],
    lines,
    switches: [...groupBy(matter.switches, (on) => `${on.kind} ${on.name}`).values()].map(
      (ways) => ({
        kind: ways[0].kind,
        name: ways[0].name,
        tried: [
          ...new Set(
            ways.filter(({ title }) => ledger.switchedOn.has(title)).map(({ value }) => value),
          ),
        ],
      }),
    ),
    races: {
      probed: ran.length,
      relevant: relevant.length,
      decided: relevant.filter(isDecided).length,
    },
    states: ledger.states,
    seconds,
    scope: scopeOf(matter, ran, relevant, waiting),
    diff,
  };
}
