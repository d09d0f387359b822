import { refuse, reject, shorten } from "../core/diagnostics";
import { noteDatabase } from "./databases";
import { noteSubscription } from "./subscriptions";
import type { SymbolTable } from "./symbol-table";
import { readCheck } from "./check/read-check";
import { keysOf, stepSchema } from "./schema/json-schema";
import { LIMITS, pastLimit } from "./limits";
import { plainName, slotName } from "./names";
import type { Problems } from "./problems";
import { parseQuantity } from "./quantity";
import { readClientAction, readConnect } from "./read-clients";
import { readHold, readMove } from "./read-holds";
import { readSettings, readUpstream } from "./read-nodes";
import { readStatements, refuseSplitSql } from "./read-statements";
import {
  QUIT,
  type LaneStep,
  type Named,
  type RaceStep,
  type SqlStep,
  type Step,
} from "./scenario";
import { LANE_STEPS, STEPS, type StepKind } from "./schema/steps";
import { unknownKey, validate } from "./schema/validate";
import type { Field } from "./yaml/field";

export interface Reading {
  symbols: SymbolTable;
  problems: Problems;
  /** The builds that the file names. */
  builds: string[];
}

/** Where a step stands: at the top, or in a lane. */
interface Place {
  node: string;
  lane: Named | null;
  earlier: Step[];
}

export type Common = Pick<Step, "node" | "range" | "text">;

const KINDS = Object.keys(STEPS) as StepKind[];

export function readSteps(fields: Field[], reading: Reading): Step[] {
  const steps: Step[] = [];
  reading.problems.each(fields, (field, index) => {
    const step = readStep(
      field,
      { node: reading.symbols.nodes[0], lane: null, earlier: steps },
      reading,
    );
    if (step.kind === "schedule" && !fields[index + 1]?.children.has("race")) {
      refuse(field.at("schedule").keyRange, "a schedule must stand directly before a race");
    }
    steps.push(step);
  });
  return steps;
}

function kindOf(field: Field): StepKind {
  if (!field.isMapping)
    refuse(field.range, "a step must be SQL, or a mapping such as `sql: CHECKPOINT`");
  const entries = [...field.children.values()];
  const [kind, second] = [...field.children.keys()].filter((key): key is StepKind =>
    Object.hasOwn(STEPS, key),
  );
  if (second)
    refuse(
      field.at(second).keyRange,
      `one step cannot be both ${kind} and ${second}; start a new one with "- "`,
    );
  if (kind) return kind;
  const options = KINDS.flatMap((each) => keysOf(stepSchema(each)).map(([name]) => name));
  const stranger = entries.find(({ key }) => !options.includes(key!.text));
  if (stranger) reject(unknownKey("step", stranger.key!, KINDS));
  refuse(
    field.range,
    `this step does not say what to do; if it belongs to the step above, remove its "-"`,
  );
}

/** `crash:primary` and `crash primary` are plain text to YAML, and would be taken for SQL. */
function refuseStepAsText(field: Field): void {
  const [lead, word] = /^(\w+)(?::| +)/.exec(field.text) ?? [""];
  const isSql = /^(?:set|start) (?:transaction|\w+ *(?:=|to\b))/i.test(field.text);
  if (!KINDS.includes(word as StepKind) || isSql) return;
  refuse(field.slice(0, lead.length), `a colon and a space must follow ${word}`, `${word}: `);
}

function readStep(field: Field, place: Place, reading: Reading): Step {
  const { symbols, problems } = reading;
  const range = field.source.range(field.start, field.end);
  problems.count("steps", 1, range);
  if (typeof field.value === "string") {
    refuseStepAsText(field);
    return readSql(field, field, { node: place.node, range, text: "" }, place, reading);
  }
  const kind = kindOf(field);
  const subject = field.at(kind);
  if (place.lane && !Object.hasOwn(LANE_STEPS, kind)) {
    refuse(
      subject.keyRange,
      `a ${kind} step cannot stand in a lane, where the search chooses the order`,
    );
  }
  if (
    subject.value === null &&
    ["race", "check", "set"].includes(kind) &&
    field.children.size > 1
  ) {
    refuse(
      subject.keyRange,
      `nothing is inside ${kind}; indent what belongs to it further than the word "${kind}"`,
    );
  }
  validate(STEPS[kind], field);
  const option = (key: string): Field | undefined => field.children.get(key);
  const given = option("node") && symbols.node(field.at("node").named);
  const text = typeof subject.value === "object" ? kind : `${kind}: ${subject.text}`;
  const common: Common = { node: given ?? place.node, range, text };

  switch (kind) {
    case "sql":
      return readSql(subject, field, common, place, reading);
    case "write_wal":
      problems.count("walSegments", Number(subject.value), subject.range);
      return { kind, ...common, segments: Number(subject.value) };
    case "set": {
      const settings = readSettings(subject, problems);
      return {
        kind,
        ...common,
        settings,
        text: `set: ${settings.map(({ name, text }) => `${name} = ${text}`).join(", ")}`,
      };
    }
    case "pass_time": {
      const seconds = parseQuantity(subject.text, "s")?.value ?? 0;
      if (seconds < 1)
        refuse(subject.range, "pass_time takes a second or more, as in 90, 90s, 5min, 2h or 1d");
      problems.count("seconds", seconds, subject.range);
      return { kind, ...common, seconds };
    }
    case "crash":
    case "restart":
    case "stop":
    case "start":
    case "partition":
    case "heal": {
      const node = symbols.node(subject.named);
      if (given && given !== node)
        refuse(field.at("node").range, `this step is about "${node}", so it needs no other node`);
      if (kind !== "start") return { kind, ...common, node };
      const upstream = option("follows");
      if (upstream) slotName(subject.named, "follower, whose slot bears its name");
      return {
        kind,
        ...common,
        node,
        follows: upstream ? readUpstream(upstream, node, symbols.nodes) : null,
      };
    }
    case "fail_saves":
    case "allow_saves":
      return { kind, ...common, slot: symbols.expectSlot(subject.named) };
    case "connect":
      return readConnect(field, common, symbols);
    case "ack":
    case "disconnect":
    case "pause":
    case "resume":
      return readClientAction(kind, field, common, symbols);
    case "hold":
    case "fail":
    case "release": {
      const step: Step =
        kind === "release"
          ? { kind, ...common, who: subject.named }
          : readHold(kind, field, common, symbols);
      symbols.expectProcess(subject.named, step, given !== undefined);
      return step;
    }
    case "check":
      return {
        kind,
        ...common,
        ...readCheck(subject, given ?? null, place.earlier, reading),
      };
    case "schedule":
      return {
        kind,
        ...common,
        moves: subject.items.map((move) => readMove(move, common.node, symbols)),
      };
    case "race":
      return readRace(field, common, reading);
  }
}

function readSql(
  sql: Field,
  step: Field,
  common: Common,
  { lane }: Place,
  reading: Reading,
): SqlStep {
  const written = step.children.get("session")?.named;
  if (lane && written && written.name !== lane.name) {
    refuse(written.range, `a lane's SQL runs in the session of the lane's name, "${lane.name}"`);
  }
  const named = written ?? lane ?? { name: "main", range: common.range };
  const session = reading.symbols.session(common.node, named, step.children.get("database")?.named);
  const { name, database } = session;
  const statements = readStatements(sql, reading);
  for (const statement of statements) {
    noteSubscription(statement, session, reading.symbols);
    noteDatabase(statement, session, reading.symbols);
  }
  session.replication ||= statements.some(({ tree, tag }) => tree === null && tag !== QUIT);
  const text = shorten(statements.map((statement) => statement.text).join("; "));
  return { kind: "sql", ...common, text, session: name, database, statements };
}

function readRace(field: Field, common: Common, reading: Reading): RaceStep {
  const { problems } = reading;
  const entries = [...field.at("race").children.values()];
  if (entries.length === 0) refuse(field.at("race").keyRange, "a race needs a lane");
  if (entries.length > LIMITS.lanes) refuse(field.at("race").keyRange, pastLimit("lanes"));
  const lanes = problems.each(entries, (entry) => {
    const lane = entry.key!.named;
    plainName("lane", lane);
    if (entry.value === null)
      refuse(
        lane.range,
        `the lane "${lane.name}" is empty; if it is a key of the step, indent it less`,
      );
    if (lane.name === "faults" && entry.isMapping)
      refuse(lane.range, "faults belongs beside race, not inside it; indent it less");
    refuseSplitSql(entry);
    const place = { node: common.node, lane, earlier: [] };
    return {
      ...lane,
      steps: problems.each(entry.items, (item) => readStep(item, place, reading) as LaneStep),
    };
  });
  const most = (kind: string): number =>
    Number(field.children.get("faults")?.children.get(kind)?.value ?? 0);
  const faults = { crash: most("crash"), save: most("save") };
  return {
    kind: "race",
    ...common,
    text: `race: ${lanes.map(({ name }) => name).join(", ")}`,
    lanes,
    faults,
  };
}
