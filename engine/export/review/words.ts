// What the mail, the page and the terminal say of a review alike.
import { placesOf } from "../../analysis/review/open";
import type {
  CostChange,
  LockOrderChange,
  OpenQuestion,
  ReviewFinding,
  ReviewResult,
} from "../../analysis/review/types";
import { lockName, withoutModelLines } from "../../analysis/trace/words";
import { capitalized, counted, listed } from "../../core/words";
import { sentence } from "../text/layout";
import { namesForList } from "../text/names";

export const OUTCOMES = ["introduced", "fixed", "unchanged"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const HEADINGS = {
  introduced: "Introduced",
  fixed: "Fixed",
  unchanged: "Broken with and without the patch",
  behaviour: "Changes in behaviour, each seen in one schedule",
  lockOrder: "The order of locks",
  costs: "Costs, as the model counts them",
  scope: "What was examined",
};

const MOST_PATCHES = 8;
const MOST_TITLES = 3;

export function buildNames({ base, patched }: ReviewResult): string[] {
  return namesForList([base, patched]);
}

export function reviewTitle(review: ReviewResult): string {
  const { patches } = review;
  const [base, patched] = buildNames(review);
  const subject = patches.at(0)?.subject || patches.at(0)?.name;
  return subject && (patches.length === 1 || patched.startsWith(base))
    ? subject
    : `${patched} against ${base}`;
}

/** What was compared with what. */
export function tellBuilds(review: ReviewResult): string {
  const { patches, base } = review;
  const [baseName, patchedName] = buildNames(review);
  const commit = base.tree?.commit;
  const on = base.tree
    ? `PostgreSQL ${base.tree.version}${commit ? ` at ${commit.id.slice(0, 11)}` : ""}`
    : baseName;
  const named = patches.map(({ name, subject }) => (subject ? `"${subject}" (${name})` : name));
  if (patches.length > 0 && review.patched.name.startsWith(`${base.name}+`))
    return `This is about ${listed(named)}, on top of ${on}.`;
  const adds = patches.length > MOST_PATCHES ? counted(patches.length, "change") : listed(named);
  return `This compares ${patchedName}, here called the patch, with ${on}${adds && `. It adds ${adds}`}.`;
}

export function someTitles(titles: string[]): string {
  const more = titles.length - MOST_TITLES;
  const quoted = titles.slice(0, MOST_TITLES).map((title) => `"${title}"`);
  return listed(more > 0 ? [...quoted, `${more} more`] : quoted);
}

export function tellOpen({ reason, races }: OpenQuestion): string {
  return races.length > 0 ? `${reason} (${someTitles(races)})` : reason;
}

export function tellHarm({ message }: ReviewFinding): string {
  return sentence(withoutModelLines(message));
}

/** How far the claim goes. One schedule must not pass for all. */
export function tellReach({ races, title }: ReviewFinding, outcome: Outcome): string {
  const [fails, holds] = outcome === "fixed" ? ["Without", "with"] : ["With", "without"];
  if (outcome === "unchanged") return `It shows in "${title}".`;
  return races
    ? `${fails} the patch, this happens in some interleavings of "${title}"; ${holds} it, in none.`
    : `${fails} the patch, this happens in "${title}"; ${holds} it, the same steps do no such harm. Only that one schedule was run.`;
}

export function tellCause({ cause, lines }: ReviewFinding): string {
  const changed = lines.length > 0 ? `The patch changes this run in ${placesOf(lines)}.` : "";
  return [cause && sentence(withoutModelLines(cause)), changed].filter(Boolean).join(" ");
}

function tellEdge({ held, wanted }: LockOrderChange): string {
  return `${lockName(wanted)} while ${lockName(held)} is held`;
}

export function tellLockOrder({ lockOrder: { added, removed, cycles } }: ReviewResult): string[] {
  return [
    ...cycles.map(
      (ring) =>
        `A new cycle: ${ring.map((edge) => `${edge.function}() takes ${tellEdge(edge)}`).join("; ")}.`,
    ),
    ...added.map((edge) => `${edge.function}() now takes ${tellEdge(edge)}.`),
    ...removed.map((edge) => `${edge.function}() no longer takes ${tellEdge(edge)}.`),
  ];
}

export function tellCost({ name, before, after, title, rises, falls }: CostChange): string {
  const others = [
    rises > 0 ? `more in ${counted(rises, "scenario")}` : [],
    falls > 0 ? `fewer in ${counted(falls, "scenario")}` : [],
  ].flat();
  return `${capitalized(name)}: from ${before} to ${after} in "${title}"${rises + falls > 1 ? ` (${listed(others)})` : ""}.`;
}

export function tellScope({ coverage, switches, scope }: ReviewResult): string[] {
  const { changed, ran, unseen } = coverage;
  return [
    `${ran} of ${counted(changed, "changed line")} of code ran${unseen > 0 ? `; ${unseen} lay outside the translated code` : ""}.`,
    ...switches.map(({ kind, name, tried }) =>
      tried.length > 0
        ? `The new ${kind} ${name} was tried ${kind === "function" ? "as" : "as it comes, and with"} ${listed(tried)}.`
        : `The new ${kind} ${name} was not tried.`,
    ),
    ...scope,
  ];
}
