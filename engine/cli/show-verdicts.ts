import { indent } from "../core/words";
import { compareVerdicts, type Breach } from "../analysis/compare/verdicts";
import { groupBy } from "../core/collections";
import type { RunResult } from "../core/result";
import { wrap } from "../export/text/layout";
import { say, terminalWidth, type Style } from "./terminal";

const LABEL_WIDTH = 12;

function sayRows(label: string, texts: string[], style?: Style): void {
  const lines = texts.flatMap((text, n) =>
    wrap(text, terminalWidth() - 2, (n ? "" : label).padEnd(LABEL_WIDTH)),
  );
  for (const line of indent(lines)) say(line, style);
}

/** Whether each invariant is broken, undecided or kept. */
export function showInvariants({ invariants }: RunResult): void {
  if (!invariants) return;
  const names = (entries: { invariant: string }[]): string =>
    entries.map(({ invariant }) => invariant).join(", ");
  const broken = invariants.flatMap((entry) => {
    if (entry.status !== "broken") return [];
    const after = entry.after.length > 0 ? ` (after ${entry.after.join(", ")})` : "";
    return `${entry.invariant}${after}: ${entry.message}`;
  });
  const undecided = invariants.flatMap((entry) => (entry.status === "undecided" ? entry : []));
  const reasons = [...groupBy(undecided, ({ reason }) => reason)];
  say();
  say("Invariants, over all schedules", "bold");
  sayRows("broken", broken, "red");
  sayRows(
    "undecided",
    reasons.map(([reason, alike]) => `${names(alike)}: ${reason}`),
    "yellow",
  );
  const kept = invariants.filter(({ status }) => status === "kept");
  sayRows("kept", kept.length > 0 ? [names(kept)] : []);
}

/** What each build fixes, introduces and leaves as it is. */
export function showChanges(results: RunResult[]): void {
  for (const { base, other, exhaustive, open, ...sorts } of compareVerdicts(results)) {
    const scope = exhaustive ? "over all schedules" : "in this one schedule";
    const row = (sort: keyof typeof sorts, style?: Style): void => {
      const texts = sorts[sort].map(({ invariant, message }: Breach) => `${invariant}: ${message}`);
      if (texts.length > 0) sayRows(sort, texts, style);
      else sayRows(sort, ["none"], "dim");
    };
    say();
    say(`${results[other].build} against ${results[base].build}, ${scope}`, "bold");
    row("fixed", "green");
    row("introduced", "red");
    row("unchanged");
    sayRows(
      "open",
      open.map(({ invariants, reason }) => `${invariants.join(", ") || "all else"}: ${reason}`),
      "yellow",
    );
  }
}
