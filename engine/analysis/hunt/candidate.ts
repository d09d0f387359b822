import { capitalized, listed } from "../../core/words";
import {
  parseScenario,
  type Scenario,
  type ScenarioDocument,
  type WrittenStep,
} from "../../scenario";
import type { NodeSetting } from "./fixtures";

/** A scenario, in the parts that can be taken away from it. It is plain data. */
export interface Candidate {
  /** Composed ones are named after their parts. */
  title?: string;
  nodes: NonNullable<ScenarioDocument["nodes"]>;
  settings: NodeSetting[];
  before: WrittenStep[];
  lanes: Lane[];
  /** Whether the lanes run one after the other, and not as a race. */
  inTurn?: boolean;
  faults: Fault[];
  after: WrittenStep[];
}

export interface Lane {
  name: string;
  title: string;
  steps: WrittenStep[];
}

export type Fault = "save" | "crash";

const FAULT_TITLES: Record<Fault, string> = { save: "a failed save", crash: "a crash" };

/** Whether a race has all the lanes, faults and settings of another. */
export function contains(race: Candidate, other: Candidate): boolean {
  return (
    other.settings.every(({ name }) => race.settings.some((each) => each.name === name)) &&
    other.faults.every((fault) => race.faults.includes(fault)) &&
    other.lanes.every(({ name }) => race.lanes.some((lane) => lane.name === name))
  );
}

export function titleOf({ title, lanes, inTurn, faults, settings }: Candidate): string {
  if (title !== undefined) return title;
  const extras = [
    ...settings.flatMap((setting) => setting.title ?? []),
    ...faults.map((kind) => FAULT_TITLES[kind]),
  ];
  const text = lanes.map((lane) => lane.title).join(inTurn ? "; " : " | ") || "the set-up alone";
  return capitalized(extras.length > 0 ? `${text}, with ${listed(extras)}` : text);
}

/** A lane's SQL runs in the session of its name, in a script as in a race. */
export function stepsInTurn({ name, steps }: Lane): WrittenStep[] {
  return steps.map((step) => {
    if (typeof step === "string") return { sql: step, session: name };
    return "sql" in step && !("session" in step) ? { ...step, session: name } : step;
  });
}

export function documentOf(candidate: Candidate): ScenarioDocument {
  const { settings, before, lanes, inTurn, faults, after } = candidate;
  const nodes: Candidate["nodes"] = { ...candidate.nodes };
  for (const { node, name, value } of settings) nodes[node] = { ...nodes[node], [name]: value };
  const race = {
    race: Object.fromEntries(lanes.map(({ name, steps }) => [name, steps])),
    ...(faults.length > 0 && { faults: Object.fromEntries(faults.map((kind) => [kind, 1])) }),
  };
  const middle = inTurn || lanes.length === 0 ? lanes.flatMap(stepsInTurn) : [race];
  return {
    title: titleOf(candidate),
    ...(JSON.stringify(nodes) !== '{"primary":{}}' && { nodes }),
    steps: [...before, ...middle, ...after].map((step) =>
      typeof step === "string" ? { sql: step } : step,
    ),
  };
}

const parsed = new Map<string, Promise<Scenario>>();
const KEPT_SCENARIOS = 256;

/** Throws InputError. A document is read as JSON, which is YAML and takes no time to print. */
export function parseDocument(document: ScenarioDocument | string): Promise<Scenario> {
  const text = typeof document === "string" ? document : JSON.stringify(document);
  if (!parsed.has(text)) {
    if (parsed.size >= KEPT_SCENARIOS) parsed.delete(parsed.keys().next().value!);
    parsed.set(text, parseScenario(text, "scenario.yaml"));
  }
  return parsed.get(text)!;
}
