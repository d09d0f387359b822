import { groupBy } from "../../core/collections";
import type { RunResult } from "../../core/result";

type Judged = Pick<
  RunResult,
  "build" | "mode" | "verdict" | "violations" | "scope" | "invariants" | "gaps"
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
  open: { invariants: string[]; reason: string }[];
}

interface Standing {
  status: "broken" | "kept" | "undecided";
  /** The violation, or why it is undecided. */
  text: string;
}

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
      return { invariant, before, after };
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
      return { invariant, reason: `${broken}Undecided on ${pair[side].build}. ${doubt.text}` };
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
      })),
    };
  });
}
