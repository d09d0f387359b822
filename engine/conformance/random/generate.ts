import { Draft, type ScenarioDocument } from "./draft";
import { HOLD_MOVES, releaseAll } from "./hold-moves";
import * as moves from "./moves";
import * as recipes from "./recipe-moves";
import { Random } from "./random";
import { SIGNAL_MOVES } from "./signal-moves";
import { promote, STANDBY, STANDBY_MOVES, sync } from "./standby-moves";
import { CONFLICT_MOVES, lowerWalLevel, TOPOLOGY_MOVES } from "./trouble-moves";

function play(draft: Draft, table: moves.Moves, least: number): void {
  const end = draft.steps.length + least + draft.random.below(least);
  while (draft.steps.length < end) draft.random.weighted(table)(draft);
}

function slots(draft: Draft): void {
  moves.create(draft.random.pick(["physical", "physical", "logical"] as const))(draft);
  play(draft, moves.SLOT_MOVES, 9);
}

function decoding(draft: Draft): void {
  if (draft.random.percent(20)) moves.transaction(draft);
  moves.create("logical")(draft);
  play(draft, moves.DECODING_MOVES, 10);
  moves.decode(draft);
}

function holds(draft: Draft): void {
  moves.create(draft.random.pick(["physical", "logical"] as const))(draft);
  play(draft, HOLD_MOVES, 8);
  if (draft.random.percent(25)) draft.steps.push({ crash: "primary" });
  releaseAll(draft);
  if (draft.random.percent(50)) moves.checkpoint(draft);
}

function standby(draft: Draft): void {
  moves.create("logical", true)(draft);
  if (draft.random.percent(60)) sync(draft);
  play(draft, STANDBY_MOVES, 9);
  releaseAll(draft);
  if (draft.random.percent(50)) sync(draft);
  if (draft.random.percent(45)) {
    promote(draft);
    play(draft, moves.DECODING_MOVES, 2);
    moves.decode(draft);
  }
}

function streaming(draft: Draft): void {
  const { random } = draft;
  let connected = false;
  const toggle = (): void => {
    draft.add(connected ? { disconnect: "app" } : { connect: "app", slot: draft.slot("primary") });
    connected = !connected;
  };
  moves.create(random.pick(["physical", "logical", "logical"] as const))(draft);
  toggle();
  const acknowledge = (): void => (connected ? draft.add({ ack: "app" }) : toggle());
  const goDown = (): void => {
    moves.goDown(draft);
    connected = false;
  };
  const others = [...moves.SLOT_MOVES, ...moves.DECODING_MOVES];
  const quiet = others.filter(([, move]) => move !== moves.goDown);
  play(draft, [[45, acknowledge], [15, toggle], [10, goDown], ...quiet], 9);
}

function signals(draft: Draft): void {
  moves.create(draft.random.pick(["physical", "logical"] as const))(draft);
  play(draft, [...SIGNAL_MOVES, ...HOLD_MOVES], 9);
  releaseAll(draft);
  moves.checkpoint(draft);
}

/** Restartpoints, replay and slot sync get in each other's way. */
function conflicts(draft: Draft): void {
  const { random } = draft;
  const failover = random.percent(75);
  if (failover) moves.create("logical", true)(draft);
  if (failover && random.percent(50)) draft.add({ set: { sync_replication_slots: "on" } }, STANDBY);
  else if (failover && random.percent(60)) sync(draft);
  play(draft, CONFLICT_MOVES, 8);
  if (random.percent(failover ? 10 : 70)) lowerWalLevel(draft);
  if (random.percent(20)) moves.goDown(draft, STANDBY);
  releaseAll(draft);
  if (random.percent(50)) sync(draft);
}

function topology(draft: Draft): void {
  moves.create("logical", true)(draft);
  sync(draft);
  play(draft, TOPOLOGY_MOVES, 9);
  if (draft.random.percent(50)) {
    promote(draft);
    moves.decode(draft);
  }
}

function tables(draft: Draft): void {
  draft.sql(recipes.TABLE);
  moves.create("logical")(draft);
  play(draft, recipes.TABLE_MOVES, 10);
  moves.decode(draft);
}

function subscription(draft: Draft): void {
  const options = draft.random.pick(["", " WITH (failover)", " WITH (enabled = false)"]);
  for (const node of ["primary", recipes.SUBSCRIBER]) draft.sql(recipes.TABLE, node);
  draft.sql("CREATE PUBLICATION pub FOR TABLE k");
  draft.sql(
    `CREATE SUBSCRIPTION sub CONNECTION 'host=primary' PUBLICATION pub${options}`,
    recipes.SUBSCRIBER,
  );
  play(draft, recipes.SUBSCRIPTION_MOVES, 10);
  recipes.readSubscriber(draft);
}

const ON_ONE_NODE = [slots, decoding, holds, holds, streaming, signals];
const WITH_STANDBY = [standby, standby, conflicts, conflicts, conflicts, topology];
const FAMILIES = [
  ...ON_ONE_NODE.flatMap((family, index) => [family, WITH_STANDBY[index]]),
  ...[tables, subscription, tables],
];

/** This many seeds in a row cover every family of scenarios. */
export const ROUND = FAMILIES.length;

export function generateScenario(seed: number): ScenarioDocument {
  const draft = new Draft(new Random(seed));
  const family = FAMILIES[seed % ROUND];
  const hasStandby = WITH_STANDBY.includes(family);
  const limit = draft.random.percent(hasStandby ? 10 : 35)
    ? { max_slot_wal_keep_size: draft.random.pick(["1MB", "2MB", "3MB"]) }
    : {};
  family(draft);
  return {
    title: `Random scenario ${seed} (${family.name})`,
    nodes: {
      primary: { ...limit, ...(family === tables && { max_prepared_transactions: 2 }) },
      ...(hasStandby && { standby: { follows: "primary" } }),
      ...(family === subscription && { [recipes.SUBSCRIBER]: {} }),
    },
    steps: draft.steps,
  };
}
