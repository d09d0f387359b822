import { groupBy } from "../../core/collections";
import type { RunResult } from "../../core/result";

type Judged = Pick<
  RunResult,
  "build" | "mode" | "verdict" | "violations" | "scope" | "invariants" | "gaps" | "changedLines"
>;

export interface Breach {
  invariant: string;
  message: string;
}

/** What one build changes of another's verdicts, invariant by invariant. */
export interface VerdictChange {
  /** Indexes of the results. */
  base: number;
  other: number;
  /** False if this speaks for one schedule. */
  exhaustive: boolean;
  fixed: Breach[];
  introduced: Breach[];
  /** Broken on both. */
  unchanged: Breach[];
  /** Undecided on either build. No invariant is named if that goes for all of them. */
  open: {
    invariants: string[];
    reason: string;
    /** Index of the result that leaves them undecided, and why it does. */
    undecidedOn: number;
    why: string;
    /** If the other of the two breaks them. */
    breaches: Breach[];
  }[];
}

interface Standing {
  status: "broken" | "kept" | "undecided";
  /** The violation, or why it is undecided. */
  text: string;
}

const IDLE: Standing = { status: "undecided", text: "None of the lines that it adds ran." };

function standingOf(result: Judged, invariant: string): Standing {
  const { invariants, violations, verdict, mode, gaps = [], scope } = result;
  const entry = invariants?.find((other) => other.invariant === invariant);
  const violation = violations.find((other) => other.invariant === invariant);
  if (entry?.status === "broken") return { status: "broken", text: entry.message };
  if (violation) return { status: "broken", text: violation.message };
  if (entry?.status === "undecided") return { status: "undecided", text: entry.reason };
  if (invariants && !entry) return { status: "undecided", text: "The build does not check it." };
  if (entry || verdict === "holds" || (mode === "run" && verdict === "violated" && !gaps.length))
    return { status: "kept", text: "" };
  const stopped = "The search ended at its first violation.";
  const reasons = mode === "run" && gaps.length > 0 ? gaps : scope;
  return {
    status: "undecided",
    text: verdict === "violated" && mode === "explore" ? stopped : reasons.join(" "),
  };
}

/** A verdict on a series must not pass for one on a later patch, of which nothing ran. */
function addsOnlyIdleLines(base: Judged, other: Judged): boolean {
  if (!base.changedLines || !other.build.startsWith(`${base.build}+`)) return false;
  const shared = new Set(base.changedLines.map(({ patch }) => patch));
  return !other.changedLines?.some(({ patch, status }) => status === "ran" && !shared.has(patch));
}

/** The longest earlier build that this one only adds patches to, or else the first. */
export function baseOf(builds: string[], index: number): number {
  const beneath = builds.slice(0, index).filter((name) => builds[index].startsWith(`${name}+`));
  return Math.max(0, builds.indexOf(beneath.sort((a, b) => b.length - a.length)[0]));
}

/** One entry for each result after the first. */
export function compareVerdicts(results: Judged[]): VerdictChange[] {
  const builds = results.map(({ build }) => build);
  return results.slice(1).map((_, n): VerdictChange => {
    const [base, other] = [baseOf(builds, n + 1), n + 1];
    const pair = [results[base], results[other]];
    const named = pair.flatMap(({ violations, invariants = [] }) => [...violations, ...invariants]);
    // Without a list of all invariants, the nameless one stands for those that nothing broke.
    const names = new Set(named.map(({ invariant }) => invariant));
    if (pair.every(({ invariants }) => !invariants)) names.add("");
    const rows = [...names].map((invariant) => {
      const [before, after] = pair.map((result) => standingOf(result, invariant));
      const isIdle = after.status === "kept" && addsOnlyIdleLines(pair[0], pair[1]);
      return { invariant, before, after: isIdle ? IDLE : after };
    });
    const going = (from: Standing["status"], to: Standing["status"]): Breach[] =>
      rows
        .filter(({ before, after }) => before.status === from && after.status === to)
        .map(({ invariant, before, after }) => ({ invariant, message: after.text || before.text }));
    const doubts = rows.flatMap(({ invariant, before, after }) => {
      const side = after.status === "undecided" ? 1 : before.status === "undecided" ? 0 : null;
      if (side === null) return [];
      const [doubt, known] = side ? [after, before] : [before, after];
      const broken = known.status === "broken" ? `Broken on ${pair[1 - side].build}. ` : "";
      return {
        invariant,
        reason: `${broken}Undecided on ${pair[side].build}. ${doubt.text}`,
        undecidedOn: side ? other : base,
        why: doubt.text,
        breaches: broken ? [{ invariant, message: known.text }] : [],
      };
    });
    return {
      base,
      other,
      exhaustive: pair.every(({ mode }) => mode === "explore"),
      fixed: going("broken", "kept"),
      introduced: going("kept", "broken"),
      unchanged: going("broken", "broken"),
      open: [...groupBy(doubts, ({ reason }) => reason)].map(([reason, alike]) => ({
        invariants: alike.flatMap(({ invariant }) => invariant || []),
        reason,
        undecidedOn: alike[0].undecidedOn,
        why: alike[0].why,
        breaches: alike.flatMap(({ breaches }) => breaches),
      })),
    };
  });
}

/**
 * The failure that a comparison tells: one that is introduced, else one that is fixed, else the first.
 * So a bug that every build has does not hide the answer. The script is null unless a search found it.
 */
export function leadOf(results: RunResult[]): { index: number; counterexample: string | null } {
  const changes = compareVerdicts(results);
  const [news] = [
    ...changes.flatMap(({ other, introduced }) =>
      introduced.map((it) => ({ ...it, index: other })),
    ),
    ...changes.flatMap(({ base, fixed }) => fixed.map((it) => ({ ...it, index: base }))),
  ];
  const index =
    news?.index ??
    Math.max(
      0,
      results.findIndex(({ verdict }) => verdict === "violated"),
    );
  const { invariants, counterexample } = results[index];
  const entry = invariants?.find(({ invariant }) => invariant === news?.invariant);
  return {
    index,
    counterexample: (entry?.status === "broken" && entry.counterexample) || counterexample,
  };
}
