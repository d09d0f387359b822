import { Draft, type ScenarioDocument } from "./draft";
import { HOLD_MOVES, releaseAll } from "./hold-moves";
import * as moves from "./moves";
import * as recipes from "./recipe-moves";
import { Random } from "./random";
import { SETTING_MOVES } from "./setting-moves";
import { SIGNAL_MOVES } from "./signal-moves";
import { promote, STANDBY, STANDBY_MOVES, sync } from "./standby-moves";
import { CONFLICT_MOVES, lowerWalLevel, TOPOLOGY_MOVES } from "./trouble-moves";
import * as wal from "./wal-moves";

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
  draft.configure("primary", { max_prepared_transactions: 2 });
  draft.sql(recipes.TABLE);
  moves.create("logical")(draft);
  play(draft, recipes.TABLE_MOVES, 10);
  moves.decode(draft);
}

function pgoutput(draft: Draft): void {
  draft.configure("primary", { max_prepared_transactions: 2 });
  draft.sql(recipes.TABLE);
  draft.sql("CREATE PUBLICATION pub FOR TABLE k");
  recipes.createPgoutputSlot(draft);
  play(draft, recipes.PGOUTPUT_MOVES, 10);
  recipes.decodeBinary(draft);
}

function subscribe(draft: Draft, options: string): void {
  draft.configure(recipes.SUBSCRIBER);
  for (const node of ["primary", recipes.SUBSCRIBER]) draft.sql(recipes.TABLE, node);
  draft.sql("CREATE PUBLICATION pub FOR TABLE k");
  draft.sql(
    `CREATE SUBSCRIPTION sub CONNECTION 'host=primary' PUBLICATION pub WITH (${options})`,
    recipes.SUBSCRIBER,
  );
}

function subscription(draft: Draft): void {
  const options = ["failover", "enabled = false", "two_phase", "two_phase", "origin = any"];
  for (const node of ["primary", recipes.SUBSCRIBER])
    draft.configure(node, { max_prepared_transactions: 2 });
  subscribe(draft, draft.random.pick(options));
  play(draft, recipes.SUBSCRIPTION_MOVES, 10);
  recipes.readSubscriber(draft);
}

function failover(draft: Draft): void {
  const { random } = draft;
  if (random.percent(70)) draft.configure("primary", { synchronized_standby_slots: STANDBY });
  if (random.percent(30)) draft.configure(STANDBY, { sync_replication_slots: "on" });
  subscribe(draft, "failover");
  play(draft, recipes.FAILOVER_MOVES, 5);
  recipes.failOver(draft);
  recipes.readSubscriber(draft);
}

function settings(draft: Draft): void {
  moves.create(draft.random.pick(["physical", "logical"] as const))(draft);
  play(draft, SETTING_MOVES, 14);
}

function synchronous(draft: Draft): void {
  const { random } = draft;
  for (const node of ["primary", STANDBY]) draft.configure(node, { max_prepared_transactions: 9 });
  draft.configure("primary", { synchronous_standby_names: random.pick(wal.STANDBY_NAMES) });
  moves.create(random.pick(["physical", "logical", "logical"] as const))(draft);
  play(draft, wal.SYNCHRONOUS_MOVES, 9);
}

function archiving(draft: Draft): void {
  const { random } = draft;
  draft.configure("primary", { archive_mode: "on", archive_command: wal.ARCHIVE });
  if (random.percent(75)) draft.configure(STANDBY, { restore_command: wal.RESTORE });
  if (random.percent(40)) draft.configure(STANDBY, { primary_slot_name: "" });
  if (random.percent(15)) draft.configure(STANDBY, { primary_conninfo: "" });
  moves.create("logical", true)(draft);
  play(draft, wal.ARCHIVE_MOVES, 9);
  if (random.percent(30)) promote(draft);
}

function walSize(draft: Draft): void {
  const { random } = draft;
  for (const node of ["primary", STANDBY])
    draft.configure(node, { max_wal_size: random.pick(wal.WAL_SIZES) });
  moves.create(random.pick(["physical", "logical"] as const))(draft);
  play(draft, wal.WAL_SIZE_MOVES, 7);
}

const ON_ONE_NODE = [slots, decoding, holds, holds, streaming, signals];
const WITH_STANDBY = [standby, standby, conflicts, conflicts, conflicts, topology];
const RECIPES = [tables, pgoutput, settings, subscription];
const RECIPES_WITH_STANDBY = [synchronous, archiving, walSize, failover];
const FAMILIES = [
  ...ON_ONE_NODE.flatMap((family, index) => [family, WITH_STANDBY[index]]),
  ...RECIPES.flatMap((family, index) => [family, RECIPES_WITH_STANDBY[index]]),
];

/** This many seeds in a row cover every family of scenarios. */
export const ROUND = FAMILIES.length;

export function familyOf(seed: number): string {
  return FAMILIES[seed % ROUND].name;
}

export function generateScenario(
  seed: number,
  offers: Draft["offers"] = (): boolean => true,
): ScenarioDocument {
  const draft = new Draft(new Random(seed), offers);
  const { random, nodes, steps } = draft;
  const family = FAMILIES[seed % ROUND];
  const hasStandby = [...WITH_STANDBY, ...RECIPES_WITH_STANDBY].includes(family);
  if (random.percent(hasStandby ? 10 : 35))
    draft.configure("primary", { max_slot_wal_keep_size: random.pick(["1MB", "2MB", "3MB"]) });
  if (hasStandby) draft.configure(STANDBY, { follows: "primary" });
  family(draft);
  return { title: `Random scenario ${seed} (${family.name})`, nodes, steps };
}
