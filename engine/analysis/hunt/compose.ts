import type { ScenarioDocument, WrittenStep } from "../../scenario";
import { capitalized, listed } from "../../core/words";
import { advance, decode, FIXTURES, onStandby, type Fixture, type Operation } from "./operations";

/** A scenario with one race, in the parts that can be taken away from it. */
export interface Candidate {
  standby: boolean;
  /** Whether max_slot_wal_keep_size is so low that the lagging slots are past it. */
  walLimit: boolean;
  before: WrittenStep[];
  lanes: Lane[];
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

/**
 * Every race of `size` operations, the cheapest first. A lone operation meets both faults at once;
 * with more, that would multiply a search that is large already.
 */
export function candidatesOfSize(size: number, operations: Operation[]): Candidate[] {
  const faultSets: Fault[][] = size === 1 ? [["save", "crash"]] : [[], ["save"], ["crash"]];
  const repeats = (group: Operation[]): number => group.length - new Set(group).size;
  const groups = (["alone", "pair"] as const)
    .flatMap((cluster) =>
      choices(
        operations.filter((operation) => operation.cluster === cluster),
        size,
      ),
    )
    .sort((a, b) => repeats(a) - repeats(b));
  return faultSets.flatMap((faults) =>
    groups.flatMap((group) =>
      (group.some(({ removesWal }) => removesWal) ? [false, true] : [false]).map((walLimit) =>
        compose(group, faults, walLimit),
      ),
    ),
  );
}

/** A few races that between them have nearly every process and statement of those of this size. */
export function samplers(size: number, operations: Operation[]): Candidate[] {
  return operations.map((operation) =>
    compose(Array<Operation>(size).fill(operation), ["crash"], true),
  );
}

/** Whether a race has all the lanes and faults of another, and its limit if it has one. */
export function contains(race: Candidate, other: Candidate): boolean {
  return (
    (race.walLimit || !other.walLimit) &&
    other.faults.every((fault) => race.faults.includes(fault)) &&
    other.lanes.every(({ name }) => race.lanes.some((lane) => lane.name === name))
  );
}

/** Unordered, with repetition. */
function choices<T>(items: T[], count: number): T[][] {
  if (count === 0) return [[]];
  return items.flatMap((item, index) =>
    choices(items.slice(index), count - 1).map((rest) => [item, ...rest]),
  );
}

function compose(group: Operation[], faults: Fault[], walLimit: boolean): Candidate {
  const standby = group[0].cluster === "pair";
  const needs = new Set(group.flatMap((operation) => operation.needs ?? []));
  // A limit needs a slot to act on.
  if (walLimit && needs.size === 0) needs.add(standby ? "local" : "physical");
  const fresh = (index: number): string => `new${group.length > 1 ? index + 1 : ""}`;
  const lanes = group.map((operation, index): Lane => {
    const twins = group.slice(0, index).filter((other) => other === operation).length;
    const name = operation.name + (twins > 0 ? `_${twins + 1}` : "");
    return { name, title: operation.title, steps: operation.steps(fresh(index)) };
  });
  const created = group.flatMap(({ createsLogical }, index) =>
    createsLogical ? fresh(index) : [],
  );
  const logical = [...created, ...[...needs].filter((need) => /logical|failover/.test(need))];
  const after = standby ? standbyAftermath(needs) : aftermath(logical);
  return { standby, walLimit, before: setUp(needs, standby), lanes, faults, after };
}

/** The slots exist, are on disk, and have somewhere to advance to. */
function setUp(needs: Set<Fixture>, standby: boolean): WrittenStep[] {
  const fixtures = (Object.keys(FIXTURES) as Fixture[]).filter((name) => needs.has(name));
  const decodes = fixtures.some((name) => name !== "physical");
  const lagging = [
    ...(decodes ? ["INSERT INTO t VALUES (1)"] : []),
    { write_wal: 2 },
    ...(decodes ? ["SELECT pg_log_standby_snapshot()"] : []),
  ];
  const created = fixtures.flatMap((name): WrittenStep[] => FIXTURES[name]);
  if (standby) {
    const ahead = needs.has("synced") ? [advance("failover")] : [];
    return [...created, ...lagging, "CHECKPOINT", ...ahead];
  }
  // An advance takes a logical slot only to the first snapshot that it meets, such as a checkpoint's.
  const caughtUp = needs.has("logical") ? [advance("logical")] : [];
  return created.length > 0 ? [...created, "CHECKPOINT", ...caughtUp, ...lagging] : [];
}

/** Whatever is no longer protected is removed, and then asked for: latent damage becomes harm. */
function aftermath(logicalSlots: string[]): WrittenStep[] {
  const catalogChange = [
    "CREATE TABLE u (i int)",
    "INSERT INTO u VALUES (1)",
    "DROP TABLE u",
    "VACUUM pg_class",
  ];
  return [
    ...(logicalSlots.length > 0 ? catalogChange : []),
    { write_wal: 2 },
    // WAL that a slot has let go of may outlast one checkpoint.
    "CHECKPOINT",
    "CHECKPOINT",
    ...logicalSlots.map(decode),
  ];
}

function standbyAftermath(needs: Set<Fixture>): WrittenStep[] {
  return [
    { write_wal: 2 },
    "CHECKPOINT",
    onStandby("CHECKPOINT"),
    ...(needs.has("local") ? [onStandby(decode("local"))] : []),
    ...(needs.has("failover")
      ? [onStandby("SELECT pg_promote()"), onStandby(decode("failover"))]
      : []),
  ];
}

export function titleOf({ lanes, faults, walLimit }: Candidate): string {
  const extras = [
    ...(walLimit ? ["a WAL limit"] : []),
    ...faults.map((kind) => FAULT_TITLES[kind]),
  ];
  const text = lanes.map(({ title }) => title).join(" | ");
  return capitalized(extras.length > 0 ? `${text}, with ${listed(extras)}` : text);
}

export function documentOf(candidate: Candidate): ScenarioDocument {
  const { standby, walLimit, before, lanes, faults, after } = candidate;
  const limit = walLimit ? { max_slot_wal_keep_size: "1MB" } : {};
  const nodes: ScenarioDocument["nodes"] = standby
    ? { primary: {}, standby: { follows: "primary", ...limit } }
    : { primary: limit };
  const race = {
    race: Object.fromEntries(lanes.map(({ name, steps }) => [name, steps])),
    ...(faults.length > 0 && { faults: Object.fromEntries(faults.map((kind) => [kind, 1])) }),
  };
  const spelt = (step: WrittenStep): WrittenStep =>
    typeof step === "string" ? { sql: step } : step;
  return {
    title: titleOf(candidate),
    ...((standby || walLimit) && { nodes }),
    steps: [...before.map(spelt), race, ...after.map(spelt)],
  };
}
