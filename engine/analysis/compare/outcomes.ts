import { nodeNames, nodesAfter, type TracedRun } from "../trace/traced-run";
import { withoutLsnPadding } from "../../core/lsn";
import { groupBy } from "../../core/collections";
import type { NodeView, StatementResult } from "../../core/result";
import { counted } from "../../core/words";

export interface Outcome {
  subject: string;
  /** One for each run. */
  values: string[];
}

/** The statements, nodes and slots that do not end alike in all the runs. */
export function differingOutcomes(runs: TracedRun[]): Outcome[] {
  // A node that is down cannot be asked for its slots.
  const isUp = (node: string): boolean =>
    runs.every((run) => lastNodes(run)[node]?.state !== "down");
  const outcomes = runs.map((run) => outcomesOf(run, isUp));
  return [...new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))]
    .map((subject) => {
      const absent = subject.startsWith("slot ") ? "does not exist" : "no result";
      return { subject, values: outcomes.map((outcome) => outcome.get(subject) ?? absent) };
    })
    .filter(({ values }) => new Set(values.map(withoutLsnPadding)).size > 1);
}

/** The same, less the slots that merely stand elsewhere. */
export function notableOutcomes(runs: TracedRun[]): Outcome[] {
  const withoutPosition = (value: string): string => value.replace(/restart_lsn \S+/, "");
  return differingOutcomes(runs).filter(
    ({ values }) => new Set(values.map(withoutPosition)).size > 1,
  );
}

/** How `run` leaves the slots that `failing` harms and the nodes that it loses, if that differs. */
export function slotFates(run: TracedRun, failing: TracedRun): string[] {
  const harm = failing.violations.map(({ message }) => message).join();
  return differingOutcomes([run, failing]).flatMap(({ subject, values: [own, other] }) => {
    if (subject.startsWith("node ") && other === "down") return `${subject} is up`;
    const slot = /^slot ("[^"]*")/.exec(subject)?.[1];
    if (!slot || !harm.includes(slot)) return [];
    return `${subject} ${own === "does not exist" ? own : `is ${own}`}`;
  });
}

function lastNodes({ trace }: TracedRun): Record<string, NodeView> {
  return nodesAfter(trace, trace.steps.length - 1);
}

function outcomesOf(run: TracedRun, isUp: (node: string) => boolean): Map<string, string> {
  const on = (node: string): string => (nodeNames(run.trace).length > 1 ? ` on ${node}` : "");
  const outcomes = new Map<string, string>();
  for (const [subject, repeats] of groupBy(
    run.results,
    (r) => `${r.session}${on(r.node)}: ${r.sql}`,
  ))
    repeats.forEach((result, n) =>
      outcomes.set(n ? `${subject} (#${n + 1})` : subject, inBrief(result)),
    );
  for (const [node, { state, slots }] of Object.entries(lastNodes(run))) {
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
  const shown = rows.slice(0, SHOWN_ROWS).map((row) => row.join("|"));
  if (rows.length === 1) return shown[0] || "succeeds";
  return [counted(rows.length, "row"), ...shown, ...(rows.length > SHOWN_ROWS ? ["..."] : [])].join(
    "; ",
  );
}
