import { verdictLines } from "./text/summary";
import { walPosition, SEGMENT_BYTES } from "../core/lsn";
import { groupBy } from "../core/collections";
import type { RunResult } from "../core/result";
import { describeStep, explainCause, lockName, lockSpans, waitSpans } from "../view";
import { nodeNames } from "../analysis/trace/traced-run";
import { DISCLAIMER, type Report } from "./report";
import { describeBuild, outcomeOf } from "./text/findings";

/** An event of the Chrome trace format. */
type TraceEvent = { ph: string; name: string } & Record<string, unknown>;

/** The model has no clock, so step N takes up the Nth millisecond. */
const STEP_MICROSECONDS = 1000;
const startOf = (step: number): number => (step + 1) * STEP_MICROSECONDS;

/** A process has a thread for its calls, one for its waits, and one for each lock held at once. */
const ROW = { calls: 0, waits: 1, firstLock: 2 };
const ROWS_PER_PROCESS = 100;

/** One Perfetto process for each node of each build. */
export function writePerfetto(report: Report): string {
  const { scenario, results, runs } = report;
  const ids = { next: 1 };
  const traceEvents = runs.flatMap((run) => new RunEvents(run, ids).all());
  const builds = results.map(
    (result) =>
      `${result.build}: ${outcomeOf(result)} [${describeBuild(result.buildInfo).join("; ")}]`,
  );
  const note = `${DISCLAIMER} Step N is drawn at N ms.`;
  const metadata = {
    title: scenario.title,
    note,
    builds: builds.join("\n"),
    verdicts: verdictLines(report).join("\n"),
  };
  const events = traceEvents.map((event) => JSON.stringify(event)).join(",\n");
  return `{"traceEvents":[\n${events}\n],\n"metadata":${JSON.stringify(metadata)}}\n`;
}

class RunEvents {
  private readonly pids: Map<string, number>;
  private readonly threads = new Map<string, TraceEvent[]>();

  constructor(
    private readonly run: RunResult,
    private readonly ids: { next: number },
  ) {
    this.pids = new Map(nodeNames(run.trace).map((node) => [node, ids.next++]));
  }

  all(): TraceEvent[] {
    const events = [
      ...this.calls(),
      ...this.steps(),
      ...this.spans(),
      ...this.flows(),
      ...this.counters(),
    ];
    const processes = [...this.pids].flatMap(([node, pid]): TraceEvent[] => [
      { ph: "M", name: "process_name", pid, args: { name: `${this.run.build}: ${node} (model)` } },
      { ph: "M", name: "process_sort_index", pid, args: { sort_index: pid } },
    ]);
    return [...processes, ...[...this.threads.values()].flat(), ...events];
  }

  /** Names the thread on its first use. */
  private thread(process: number, row: number): { pid: number; tid: number } {
    const { name, node } = this.run.trace.processes[process];
    const key = `${process} ${row}`;
    const pid = this.pids.get(node)!;
    const tid = (pid * 1000 + process) * ROWS_PER_PROCESS + row;
    if (!this.threads.has(key)) {
      const label = row === ROW.calls ? name : `${name} ${row === ROW.waits ? "waits" : "holds"}`;
      this.threads.set(key, [
        { ph: "M", name: "thread_name", pid, tid, args: { name: label } },
        { ph: "M", name: "thread_sort_index", pid, tid, args: { sort_index: tid } },
      ]);
    }
    return { pid, tid };
  }

  private slice(name: string, cat: string, thread: object, from: number, to: number): TraceEvent {
    return { ph: "X", name, cat, ...thread, ts: startOf(from), dur: startOf(to) - startOf(from) };
  }

  /** The call stacks as a flame chart. */
  private calls(): TraceEvent[] {
    const events: TraceEvent[] = [];
    const open = this.run.trace.processes.map((): TraceEvent[] => []);
    this.run.trace.steps.forEach(({ process, stack, marks }, step) => {
      const calls = open[process];
      let shared = 0;
      while (shared < calls.length && calls[shared].name === stack[shared]?.function) shared++;
      calls.length = marks.some(({ kind }) => kind === "command") ? 0 : shared;
      for (const frame of stack.slice(calls.length)) {
        calls.push(this.slice(frame.function, "call", this.thread(process, ROW.calls), step, step));
        events.push(calls.at(-1)!);
      }
      for (const call of calls) call.dur = startOf(step + 1) - (call.ts as number);
    });
    return events;
  }

  /** A slice for each step, under its calls, and an instant for each thing worth finding. */
  private steps(): TraceEvent[] {
    const notable = ["violation", "warning", "error", "log", "command", "fault", "reset", "server"];
    return this.run.trace.steps.flatMap(({ process, stack }, step) => {
      const { events } = describeStep(this.run, step);
      const thread = this.thread(process, ROW.calls);
      const frame = stack.at(-1);
      const args = {
        step: step + 1,
        source: frame ? `${frame.file}:${frame.line}` : "",
        ...Object.fromEntries(
          [...groupBy(events, ({ kind }) => kind)].map(([kind, list]) => [
            kind,
            list.map(({ text }) => text).join("\n"),
          ]),
        ),
      };
      const instants = events
        .filter(({ kind }) => notable.includes(kind))
        .map(({ kind, text }): TraceEvent => {
          const s = kind === "violation" ? "p" : "t";
          return {
            ph: "i",
            name: text,
            cat: kind,
            s,
            ...thread,
            ts: startOf(step) + STEP_MICROSECONDS * 0.75,
          };
        });
      const name = events[0]?.text ?? `step ${step + 1}`;
      return [{ ...this.slice(name, "step", thread, step, step + 1), args }, ...instants];
    });
  }

  /** Lock holds need not nest, as slices of one thread must, so each depth has its own thread. */
  private spans(): TraceEvent[] {
    const { trace } = this.run;
    const holds = lockSpans(trace).map((span) => {
      const row = Math.min(ROW.firstLock + span.depth, ROWS_PER_PROCESS - 1);
      return this.slice(lockName(span), "lock", this.thread(span.process, row), span.from, span.to);
    });
    const waits = waitSpans(trace)
      .filter(({ from, to }) => from + 1 < to)
      .map(({ text, process, from, to }) =>
        this.slice(text, "wait", this.thread(process, ROW.waits), from + 1, to),
      );
    return [...holds, ...waits];
  }

  /** An arrow from each message to its receiver's next step, and along the links of the cause. */
  private flows(): TraceEvent[] {
    const { steps } = this.run.trace;
    const upcoming = new Map<number, number>();
    const arrows: [name: string, cat: string, from: number, to: number][] = [];
    for (let step = steps.length - 1; step >= 0; step--) {
      for (const { to, kind, text } of steps[step].messages)
        if (upcoming.has(to)) arrows.push([text, kind, step, upcoming.get(to)!]);
      upcoming.set(steps[step].process, step);
    }
    const links = explainCause(this.run)?.links ?? [];
    links.slice(1).forEach((link, n) => {
      if (links[n].step < link.step) arrows.push([link.text, "cause", links[n].step, link.step]);
    });
    return arrows.flatMap(([name, cat, from, to]) => {
      const id = this.ids.next++;
      const at = (step: number): object => ({
        ...this.thread(steps[step].process, ROW.calls),
        ts: startOf(step) + STEP_MICROSECONDS / 2,
      });
      return [
        { ph: "s", name, cat, id, ...at(from) },
        { ph: "f", bp: "e", name, cat, id, ...at(to) },
      ];
    });
  }

  /** Positions as segment numbers; 0 is unset. */
  private counters(): TraceEvent[] {
    const { steps, nodeStates } = this.run.trace;
    const segment = (lsn: unknown): number => Math.floor((walPosition(lsn) ?? 0) / SEGMENT_BYTES);
    const last = new Map<string, number>();
    return steps.flatMap(({ nodes }, step) => {
      if (nodes === steps[step - 1]?.nodes) return [];
      return [...this.pids].flatMap(([node, pid]) => {
        const view = nodeStates[nodes][node];
        const values: [string, number][] = [
          ["oldest kept", view.oldest_segment],
          ["redo", segment(view.redo_lsn)],
          ["replicationSlotMinLSN", segment(view.slot_minimum_lsn)],
          ...view.slots.map((slot): [string, number] => [
            `${slot.slot_name}.restart_lsn`,
            segment(slot.restart_lsn),
          ]),
        ];
        return values.flatMap(([name, value]): TraceEvent[] => {
          if (last.get(`${pid} ${name}`) === value) return [];
          last.set(`${pid} ${name}`, value);
          return [{ ph: "C", name, pid, ts: startOf(step), args: { segment: value } }];
        });
      });
    });
  }
}
