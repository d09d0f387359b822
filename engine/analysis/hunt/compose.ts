import type { ScenarioDocument, WrittenStep } from "../../scenario";
import { documentOf, type Candidate, type Fault, type Lane } from "./candidate";
import {
  advance,
  decode,
  FIXTURES,
  onStandby,
  PROMOTE,
  shortLivedTable,
  SNAPSHOT,
  VACUUM,
  type Fixture,
  type FixtureName,
  type NodeSetting,
} from "./fixtures";
import type { Operation } from "./operations";

/** The operations of a race, and what else it has. */
export interface Ingredients {
  group: Operation[];
  faults: Fault[];
  /** Whether max_slot_wal_keep_size is so low that the lagging slots are past it. */
  walLimit: boolean;
}

const CLUSTERS = {
  alone: { primary: {} },
  pair: { primary: {}, standby: { follows: "primary" } },
};

const LOGICAL_SLOTS: FixtureName[] = ["logical", "failover", "local"];
const SLOTS: FixtureName[] = ["physical", ...LOGICAL_SLOTS];

/** How many of the fixtures' slots the operations use. */
export function slotsOf({ group }: Ingredients): number {
  return SLOTS.filter((slot) => group.some(({ needs }) => needs.includes(slot))).length;
}

function createsSlot(steps: WrittenStep[]): boolean {
  return /pg_(create|copy)_/.test(JSON.stringify(steps));
}

/** Whether the operations' race has a slot at any time. A standby always streams from one. */
export function hasSlot(group: Operation[], walLimit: boolean): boolean {
  const { before, lanes } = compose({ group, faults: [], walLimit });
  return (
    group[0].cluster === "pair" || createsSlot([...before, ...lanes.flatMap(({ steps }) => steps)])
  );
}

/** Whether the operations can be the lanes of one race. */
export function canRace(group: Operation[]): boolean {
  const needs = new Set(group.flatMap((operation) => operation.needs));
  return (
    group.every(({ cluster, rank }) => cluster === group[0].cluster && rank !== "solo") &&
    group.every((operation, index) => !operation.drives || group.indexOf(operation) === index) &&
    // With one entry, a fixture's slot would leave nothing to compete for.
    (!needs.has("one_entry") ||
      (needs.size === 1 && group.every(({ steps }) => createsSlot(steps("")))))
  );
}

/** The WAL limits that make a difference to these operations. */
export function walLimitsFor(group: Operation[]): boolean[] {
  const enforced = group.some(({ removes }) => removes === "wal");
  const given = group.some(({ needs }) => needs.includes("small_limit"));
  return enforced && !given ? [false, true] : [false];
}

export function compose({ group, faults, walLimit }: Ingredients): Candidate {
  const { cluster } = group[0];
  const standby = cluster === "pair";
  const needs = new Set(group.flatMap((operation) => operation.needs));
  // A limit needs a slot to act on.
  if (walLimit && !SLOTS.some((slot) => needs.has(slot))) needs.add(standby ? "local" : "physical");
  // Both begin a transaction in one session.
  if (needs.has("overlapping_transactions")) needs.delete("open_transaction");
  const fixtures = (Object.keys(FIXTURES) as FixtureName[])
    .filter((name) => needs.has(name))
    .map((name): Fixture => FIXTURES[name]);
  const limit: NodeSetting = {
    node: standby ? "standby" : "primary",
    name: "max_slot_wal_keep_size",
    value: "1MB",
    title: "a WAL limit",
  };
  const naming = group.map(
    ({ steps }) => JSON.stringify(steps("a")) !== JSON.stringify(steps("b")),
  );
  const fresh = (index: number): string =>
    `new${naming.filter(Boolean).length > 1 ? naming.slice(0, index + 1).filter(Boolean).length : ""}`;
  const lanes = group.map((operation, index): Lane => {
    const twins = group.slice(0, index).filter((other) => other === operation).length;
    const name = (operation.session ?? operation.name) + (twins > 0 ? `_${twins + 1}` : "");
    return { name, title: operation.title, steps: operation.steps(fresh(index)) };
  });
  const created = group.flatMap(({ createsLogical }, index) =>
    createsLogical ? fresh(index) : [],
  );
  return {
    nodes: CLUSTERS[cluster],
    settings: [...fixtures.flatMap(({ settings }) => settings ?? []), ...(walLimit ? [limit] : [])],
    before: setUp(fixtures, needs, standby),
    lanes,
    // A lane has one session, so a story with more is a script.
    ...(lanes.some(({ steps }) =>
      steps.some((step) => typeof step === "object" && "session" in step),
    ) && { inTurn: true }),
    faults,
    after: [
      ...fixtures.flatMap(({ close }) => close ?? []),
      ...(standby
        ? standbyAftermath(needs)
        : aftermath([...created, ...(needs.has("logical") ? ["logical"] : [])])),
    ],
  };
}

/** The slots exist, are on disk, and have somewhere to advance to. */
function setUp(fixtures: Fixture[], needs: Set<FixtureName>, standby: boolean): WrittenStep[] {
  const [create, prepare, ready] = (["create", "prepare", "ready"] as const).map((phase) =>
    fixtures.flatMap((fixture) => fixture[phase] ?? []),
  );
  const change = needs.has("ready_to_sync") ? [] : ["INSERT INTO t VALUES (1)"];
  const lagging = LOGICAL_SLOTS.some((slot) => needs.has(slot))
    ? [...change, { write_wal: 2 }, SNAPSHOT]
    : [{ write_wal: 2 }];
  if (standby) {
    const ahead = needs.has("synced") ? [advance("failover")] : [];
    return [...create, ...prepare, ...lagging, "CHECKPOINT", ...ahead, ...ready];
  }
  if (create.length === 0) return [...prepare, ...ready];
  return [...create, "CHECKPOINT", ...prepare, ...lagging, ...ready];
}

/** Whatever is no longer protected is removed, and then asked for: latent damage becomes harm. */
function aftermath(logicalSlots: string[]): WrittenStep[] {
  return [
    ...(logicalSlots.length > 0 ? [...shortLivedTable("u"), VACUUM] : []),
    { write_wal: 2 },
    // WAL that a slot has let go of may outlast one checkpoint.
    "CHECKPOINT",
    "CHECKPOINT",
    // What was never marked dirty is lost here.
    { restart: "primary" },
    ...logicalSlots.map((slot) => decode(slot)),
  ];
}

function standbyAftermath(needs: Set<FixtureName>): WrittenStep[] {
  return [
    { write_wal: 2 },
    "CHECKPOINT",
    onStandby("CHECKPOINT"),
    ...(needs.has("local") ? [onStandby(decode("local"))] : []),
    ...(needs.has("failover") ? [PROMOTE, onStandby(decode("failover"))] : []),
  ];
}

/** Between them they have every statement, fault and kind of process that the operations' races have. */
export function specimens(operations: Operation[]): ScenarioDocument[] {
  return Object.entries(CLUSTERS).flatMap(([cluster, nodes]) => {
    const seen = new Set<string>();
    const isNew = (step: WrittenStep): boolean => {
      const key = JSON.stringify(step).replace(/'\w*'|\d+|"session":"\w+"/g, "");
      return !seen.has(key) && Boolean(seen.add(key));
    };
    const singles = operations
      .filter((operation) => operation.cluster === cluster)
      .map((operation) => compose({ group: [operation], faults: [], walLimit: false }))
      .map((single) => documentOf({ ...single, inTurn: true }));
    const faulty = { race: { last: [{ write_wal: 1 }] }, faults: { save: 1, crash: 1 } };
    return [
      ...singles.filter(({ steps }) => steps.filter(isNew).length > 0),
      { nodes, steps: [faulty] },
    ];
  });
}
