import type { Machine } from "../machine/machine";
import { framesOf, processName, statusOf } from "../machine/status";
import { passedPoints } from "./holds";
import type { Move } from "../../core/program";
import type { ProcessStatus } from "../../core/result";
import type { StepOption, Steppable } from "./stepping-types";

const stepsToLookAhead = 400;

function steps(process: number, count: number | null, choice: number = 0): Move {
  return { process, to: null, hit: 1, steps: count, choice };
}

/** Runs `look`, then takes back all that it did. */
function tentatively<T>(m: Machine, look: (faults: string[]) => T): T {
  const faults: string[] = [];
  return m.tentatively(() => look(faults), {
    mark: (kind, text) => kind === "fault" && faults.push(text),
  });
}

function decisions(m: Machine, process: number): StepOption[] {
  const node = m.program.nodes[m.program.processes[process].node];
  const options: StepOption[] = [];
  for (let choice = 0, choices = 1; choice < choices; choice++) {
    tentatively(m, (faults) => {
      m.step(process, choice);
      choices = Math.max(choices, m.choices);
      const moves = [steps(process, 1, choice)];
      if (faults.length > 0)
        options.push({ kind: "fault", label: `Inject a ${faults[0]} fault on ${node}`, moves });
      else if (choice > 0) options.push({ kind: "choice", label: `Alternative ${choice}`, moves });
    });
  }
  return options;
}

/** The function boundaries, and the first fault of each kind, that the process would reach on its own. */
function destinations(m: Machine, process: number): StepOption[] {
  const found = new Map<string, StepOption>();
  for (let count = 1; count <= stepsToLookAhead; count++) {
    m.passed = [];
    if (m.awaitsFault(process) || !m.step(process, 0) || m.halted !== null) break;
    const site = m.model.sites.at(m.siteOf(process));
    const approach = steps(process, count);
    for (const label of passedPoints(m))
      if (!found.has(label)) found.set(label, { kind: "until", label, moves: [approach] });
    for (const { kind, label, moves } of site?.kind === "choice" ? decisions(m, process) : [])
      if (kind === "fault" && !found.has(label))
        found.set(label, { kind, label, moves: [approach, ...moves] });
  }
  return [...found.values()];
}

function optionsOf(m: Machine, process: number): StepOption[] {
  if (!m.canMove(process)) return [];
  if (m.awaitsFault(process)) return decisions(m, process);
  const here = decisions(m, process);
  const ahead = tentatively(m, () => destinations(m, process));
  return [
    { kind: "step", label: "One step", moves: [steps(process, 1)] },
    { kind: "finish", label: "Until it waits", moves: [steps(process, null)] },
    ...here,
    ...ahead.filter(({ label }) => !here.some((option) => option.label === label)),
  ];
}

function reasonOf(m: Machine, status: ProcessStatus): string | null {
  const others = status.blockedBy.map((other) => processName(m, other)).join(" and ");
  switch (status.state) {
    case "runnable":
      return null;
    case "finished":
      return "It has ended.";
    case "held":
      return "A hold of the scenario keeps it here.";
    case "idle":
      return "It has nothing to do.";
    case "blocked":
      return status.awaits
        ? `It wants ${status.awaits.lock} (${status.awaits.mode}), which is held by ${others}.`
        : `It waits on ${status.waitEvent ?? "an event"}${others && `, for ${others}`}.`;
  }
}

/** What a user who schedules by hand can do next. */
export function describeSteppables(m: Machine): Steppable[] {
  const { commands } = m.program;
  const unfinished = m.queues.unfinished().map((command) => commands[command]);
  return m.program.processes.map((_, process) => {
    const status = statusOf(m, process);
    return {
      process,
      status,
      stack: framesOf(m.sitesOf(process)),
      command:
        (commands[m.queues.running(process)] ?? unfinished.find((next) => next.process === process))
          ?.text ?? null,
      reason: reasonOf(m, status),
      options: optionsOf(m, process),
    };
  });
}
