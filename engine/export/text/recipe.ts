import type { RunResult } from "../../core/result";
import type { Message } from "../../core/trace";
import { pausePoint } from "../../analysis/trace/describe";
import { explainCause, statusesAfter } from "../../view";
import { describeWait } from "../../analysis/trace/spans";
import { nextOwnSteps } from "../../analysis/trace/traced-run";
import { factsAt, type Fact } from "./facts";

export interface Crossing extends Pick<Message, "kind" | "text"> {
  /** As in `primary -> standby`. */
  route: string;
}

/** One step of a recipe: someone is started or released, and things follow from that. */
export interface RecipeStep {
  /** The first trace step that it covers. */
  from: number;
  process: number;
  opening: "commands" | "release" | "none";
  commands: string[];
  facts: Fact[];
  /** What crossed between nodes meanwhile. */
  traffic: Crossing[];
}

/** Tells a trace as a person with a debugger would reproduce it. */
export function recipeOf(run: RunResult): RecipeStep[] {
  const { trace } = run;
  const stops = findStops(run);
  const recipe: RecipeStep[] = [];
  const stopped = new Set<number>();
  let lastCommand = 0;
  const open = (from: number, opening: RecipeStep["opening"]): void =>
    void recipe.push({
      from,
      process: trace.steps[from].process,
      opening,
      commands: [],
      facts: [],
      traffic: [],
    });

  trace.steps.slice(0, lastToldStep(run) + 1).forEach(({ process, marks, messages }, step) => {
    if (stopped.delete(process) || marks.some(({ kind }) => kind === "released"))
      open(step, "release");
    const { role, node } = trace.processes[process];
    const commands = marks.flatMap(({ kind, text }) => {
      if (kind === "fault" && role === "external") return `${text}: ${node}`;
      return kind === "command" ? text : [];
    });
    for (const text of commands) {
      const current = recipe.at(-1);
      if (current?.process !== process || current.facts.length > 0) open(step, "commands");
      recipe.at(-1)!.commands.push(text);
      lastCommand = step;
    }
    const facts = factsAt(run, step);
    const stop = stops.get(step);
    if (stop) facts.push({ process, ...stop });
    if (stop?.kind === "block") {
      stopped.add(process);
      // A block is set up before the statement that runs into it, and must not catch those before.
      const current = recipe.at(-1);
      if (current && current.commands.length > 1) {
        const { commands, facts } = current;
        const last = commands.splice(-1);
        recipe.push({
          ...current,
          from: lastCommand,
          opening: "commands",
          commands: last,
          facts: facts.splice(0),
          traffic: [],
        });
      }
    }
    if (facts.length > 0 && recipe.length === 0) open(step, "none");
    recipe.at(-1)?.facts.push(...facts);
    for (const { to, kind, text } of messages) {
      const target = trace.processes[to].node;
      if (target !== node && kind !== "wakeup")
        recipe.at(-1)?.traffic.push({ route: `${node} -> ${target}`, kind, text });
    }
  });
  return recipe;
}

/** A search's trace goes on until all is quiet, which adds nothing after the last violation. */
function lastToldStep({ mode, violations, trace }: RunResult): number {
  const harm = mode === "explore" ? violations.at(-1)?.step : null;
  return harm ?? trace.steps.length - 1;
}

/**
 * The pauses that a reader has to bring about or will notice: those across which someone else is
 * started or released, or something that the cause needs happens. The rest are the scheduler's.
 */
function findStops(run: RunResult): Map<number, Omit<Fact, "process">> {
  const { trace } = run;
  const next = nextOwnSteps(trace);
  const last = lastToldStep(run);
  const decisive = new Set(
    [...(explainCause(run)?.links ?? []), ...run.violations].map(({ step }) => step),
  );
  const turning = ["command", "released", "fault", "reset"];
  /** How many turning points come before each step. */
  const turns = [0];
  trace.steps.forEach(({ marks }, step) =>
    turns.push(turns[step] + Number(marks.some(({ kind }) => turning.includes(kind)))),
  );

  const stops = new Map<number, Omit<Fact, "process">>();
  trace.steps.slice(0, last + 1).forEach(({ process, preempted, marks }, step) => {
    const until = next[step] < 0 ? last + 1 : Math.min(next[step], last + 1);
    const overtaken = turns[until] > turns[step + 1];
    const overlaps = (): boolean =>
      [...decisive].some((at) => at !== null && step < at && at < until);
    const held = marks.find(({ kind }) => kind === "held");
    const status = statusesAfter(trace, step)[process];
    const isExternal = trace.processes[process].role === "external";
    if (held) stops.set(step, { kind: "block", text: describePoint(held.text) });
    else if (preempted && status.state === "runnable" && !isExternal && (overtaken || overlaps()))
      stops.set(step, { kind: "block", text: `${pausePoint(run, step)}()` });
    else if (status.state === "blocked" && overtaken && !isExternal) {
      // That CHECKPOINT waits for the checkpointer goes without saying.
      if (!status.waitEvent?.startsWith("IPC:Checkpoint"))
        stops.set(step, {
          kind: "does",
          text: status.waitEvent ? describeWait(trace, status) : "does not return yet",
        });
    }
  });
  return stops;
}

/** Injection points have dashes in their names, which functions cannot. */
function describePoint(point: string): string {
  if (point.includes("-")) return `at the injection point ${point}`;
  return point.startsWith("after ") ? `${point}()` : `before ${point}()`;
}
