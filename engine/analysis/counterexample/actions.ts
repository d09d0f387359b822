import { segmentOf } from "../../core/lsn";
import type { SourceRange } from "../../core/diagnostics";
import type { Trace, TraceStep } from "../../core/trace";
import type { LaneStep, RaceStep, Scenario } from "../../scenario/scenario";

export type Written = Record<string, unknown>;

/** A step of the script, and the trace step at which the race did that. */
export interface Action {
  time: number;
  written: Written;
}

const NAMES_ITS_NODE = ["crash", "restart", "stop", "start", "partition", "heal", "pass_time"];

export function onNode(scenario: Scenario, node: string, written: Written): Written {
  const [[key, value], ...rest] = Object.entries(written);
  return node === scenario.nodes[0].name
    ? written
    : { [key]: value, node, ...Object.fromEntries(rest) };
}

export function samePlace(a: SourceRange | null | undefined, b: SourceRange): boolean {
  return a?.line === b.line && a.column === b.column;
}

function segmentAt(trace: Trace, time: number, node: string): number {
  return segmentOf(trace.nodeStates[trace.steps[time]?.nodes ?? 0][node].wal_end_lsn);
}

/** Others may run between the segments of one write_wal, so each is placed by itself. */
function walActions(trace: Trace, times: number[], step: LaneStep): Action[] {
  return times
    .filter((time) => samePlace(trace.steps[time].range, step.range))
    .map((time) => ({
      time,
      segments: segmentAt(trace, time, step.node) - segmentAt(trace, time - 1, step.node),
    }))
    .filter(({ segments }) => segments > 0)
    .map(({ time, segments }) => ({ time, written: { write_wal: segments } }));
}

function laneActions(trace: Trace, times: number[], step: LaneStep, asWritten: Written): Action[] {
  const begun = (range: SourceRange, written: Written): Action[] => {
    const begins = ({ marks }: TraceStep): boolean =>
      marks.some((mark) => mark.kind === "command" && samePlace(mark.range, range));
    const time = times.find((each) => begins(trace.steps[each]));
    return time === undefined ? [] : [{ time, written }];
  };
  if (step.kind === "write_wal") return walActions(trace, times, step);
  if (step.kind !== "sql") return begun(step.range, asWritten);
  const database = step.database === "postgres" ? {} : { database: step.database };
  return step.statements.flatMap(({ range, text }) =>
    begun(range, { session: step.session, ...database, sql: text }),
  );
}

function savesSlot({ points }: TraceStep): boolean {
  return points.includes("SaveSlotToPath");
}

/** A failed save becomes an obstacle that is there from the start of that save to the next one. */
function faultActions(scenario: Scenario, trace: Trace, times: number[]): Action[] {
  return times.flatMap((time): Action[] => {
    const { marks, process } = trace.steps[time];
    const fault = marks.find(({ kind }) => kind === "fault");
    const { node } = trace.processes[process];
    if (fault === undefined) return [];
    if (fault.text.includes("crash")) return [{ time, written: { crash: node } }];
    const slot = trace.steps
      .slice(0, time + 1)
      .flatMap((step) => (step.process === process ? step.locks : []))
      .map(({ lock }) => /\["(\w+)"\]\.io_in_progress_lock/.exec(lock)?.[1])
      .findLast(Boolean);
    const next = times.find((each) => each > time && savesSlot(trace.steps[each]));
    return [
      { time, written: onNode(scenario, node, { fail_saves: slot }) },
      {
        time: next === undefined ? Infinity : next + 1,
        written: onNode(scenario, node, { allow_saves: slot }),
      },
    ];
  });
}

/** What the lanes and the faults did, in order. `lanes` is the race as its file has it. */
export function actionsOf(
  scenario: Scenario,
  race: RaceStep,
  lanes: Record<string, unknown>,
  trace: Trace,
  times: number[],
): Action[] {
  const ofLanes = race.lanes.flatMap(({ name, steps }) =>
    steps.flatMap((step, index) =>
      laneActions(trace, times, step, [lanes[name]].flat()[index] as Written).map(
        ({ time, written }) => ({
          time,
          written: NAMES_ITS_NODE.includes(step.kind)
            ? written
            : onNode(scenario, step.node, written),
        }),
      ),
    ),
  );
  return [...ofLanes, ...faultActions(scenario, trace, times)].sort((a, b) => a.time - b.time);
}
