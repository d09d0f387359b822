import { withoutLsnPadding } from "../../core/lsn";
import { groupBy } from "../../core/collections";
import type { RunResult, StatementResult } from "../../core/result";
import { counted } from "../../core/words";
import { isCluster } from "./findings";
import { cell } from "./server-output";

export interface Outcome {
  subject: string;
  /** One for each run. */
  values: string[];
}

/** The statements, nodes and slots that do not end alike in all the runs. */
export function differingOutcomes(runs: RunResult[]): Outcome[] {
  // A node that is down cannot be asked for its slots.
  const isUp = (node: string): boolean => runs.every(({ nodes }) => nodes[node]?.state !== "down");
  const outcomes = runs.map((run) => outcomesOf(run, isUp));
  return [...new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))]
    .map((subject) => {
      const absent = subject.startsWith("slot ") ? "does not exist" : "no result";
      return { subject, values: outcomes.map((outcome) => outcome.get(subject) ?? absent) };
    })
    .filter(({ values }) => new Set(values.map(withoutLsnPadding)).size > 1);
}

function outcomesOf(run: RunResult, isUp: (node: string) => boolean): Map<string, string> {
  const on = (node: string): string => (isCluster(run) ? ` on ${node}` : "");
  const outcomes = new Map<string, string>();
  for (const [subject, repeats] of groupBy(
    run.results,
    (r) => `${r.session}${on(r.node)}: ${r.sql}`,
  ))
    repeats.forEach((result, n) =>
      outcomes.set(n ? `${subject} (#${n + 1})` : subject, inBrief(result)),
    );
  for (const [node, { state, slots }] of Object.entries(run.nodes)) {
    outcomes.set(`node ${node}`, state);
    for (const slot of isUp(node) ? slots : []) {
      const facts = [
        slot.invalidation_reason ? `invalid (${slot.invalidation_reason})` : "valid",
        slot.restart_lsn && `restart_lsn ${slot.restart_lsn}`,
        slot.wal_present === false && "its WAL is gone",
        slot.temporary && "temporary",
        slot.active && "active",
      ];
      outcomes.set(`slot "${slot.slot_name}"${on(node)}`, facts.filter(Boolean).join(", "));
    }
  }
  return outcomes;
}

const SHOWN_ROWS = 12;

function inBrief({ rows, columns, error }: StatementResult): string {
  if (error) return `ERROR ${error.code}: ${error.message}`;
  if (columns.length === 0) return "succeeds";
  const shown = rows.slice(0, SHOWN_ROWS).map((row) => row.map(cell).join("|"));
  if (rows.length === 1) return shown[0] || "succeeds";
  return [counted(rows.length, "row"), ...shown, ...(rows.length > SHOWN_ROWS ? ["..."] : [])].join(
    "; ",
  );
}
