// The built-in model of a release and the C of that release must do the same. Where they do not,
// one of them is wrong.
import type { RunResult } from "../../core/result";

/** The LWLocks that order the slot code. A checkpoint takes others, for what the model leaves out. */
const SLOT_LOCKS = /^ReplicationSlot|^replication_slots|^ProcArrayLock|^LogicalDecodingControlLock/;

function lockEvents({ trace }: RunResult): string[] {
  const byProcess = trace.processes.map((): string[] => []);
  for (const { process, locks } of trace.steps) {
    for (const { action, lock, mode } of locks) {
      // The C also reads whether decoding is enabled for its Asserts.
      if (lock === "LogicalDecodingControlLock" && mode === "shared") continue;
      if (SLOT_LOCKS.test(lock))
        byProcess[process].push(`${action} ${lock.replace(/\[.*\]/, "[]")} ${mode}`);
    }
  }
  return byProcess.flatMap((events, i) =>
    events.map((event) => `${trace.processes[i].node}/${trace.processes[i].name}: ${event}`),
  );
}

/** What can be compared of a scripted run, each as lines of text. */
export function conductOf(result: RunResult): Record<string, string[]> {
  return {
    verdict: [
      result.verdict,
      ...(result.gaps ?? []),
      ...result.violations.map(({ invariant }) => invariant),
    ],
    results: result.results.map(({ node, session, sql, columns, rows, error }) =>
      JSON.stringify([node, session, sql, error ?? [columns, rows]]),
    ),
    log: result.log.map(({ node, process, level, message, detail, hint }) =>
      [`${node}/${process}`, level, message, detail, hint].filter(Boolean).join(" | "),
    ),
    nodes: Object.entries(result.nodes).map((entry) => JSON.stringify(entry)),
    locks: lockEvents(result),
  };
}

/** For each part that differs, the first line that does. */
export function differences(model: RunResult, tree: RunResult): string[] {
  const [ours, theirs] = [conductOf(model), conductOf(tree)];
  return Object.keys(ours).flatMap((part) => {
    const [a, b] = [ours[part], theirs[part]];
    const at = Array.from({ length: Math.max(a.length, b.length) }).findIndex(
      (_, i) => a[i] !== b[i],
    );
    return at < 0
      ? []
      : `${part} ${at + 1}:\n  model: ${a[at] ?? "nothing more"}\n  tree:  ${b[at] ?? "nothing more"}`;
  });
}
