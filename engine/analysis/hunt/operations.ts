// The vocabulary of the hunt: what people and tools do to slots, each with what must be there first.
// It says nothing of which combinations are dangerous.
import type { WrittenStep } from "../../scenario";

/** Something that a race starts from. They are set up in this order. */
export const FIXTURES = {
  physical: ["SELECT pg_create_physical_replication_slot('physical', true)"],
  logical: ["SELECT pg_create_logical_replication_slot('logical', 'test_decoding')"],
  failover: [
    "SELECT pg_create_logical_replication_slot('failover', 'test_decoding', failover => true)",
  ],
  synced: [onStandby("SELECT pg_sync_replication_slots()")],
  local: [
    {
      ...onStandby("SELECT pg_create_logical_replication_slot('local', 'test_decoding')"),
      session: "creator",
    },
    "SELECT pg_log_standby_snapshot()",
  ],
} satisfies Record<string, WrittenStep[]>;

export type Fixture = keyof typeof FIXTURES;

export interface Operation {
  /** Also its lane's name. */
  name: string;
  title: string;
  /** `alone`: on a lone primary. `pair`: on a primary or its standby. */
  cluster: "alone" | "pair";
  needs?: Fixture[];
  /** It leaves a logical slot of the fresh name. */
  createsLogical?: boolean;
  /** It enforces max_slot_wal_keep_size. */
  removesWal?: boolean;
  /** `fresh` is a name that nothing else in the race uses. */
  steps(fresh: string): WrittenStep[];
}

export function onStandby(sql: string): { node: string; sql: string } {
  return { node: "standby", sql };
}

export function decode(slot: string): string {
  return `SELECT data FROM pg_logical_slot_get_changes('${slot}', NULL, NULL)`;
}

export function advance(slot: string, to: string = "pg_current_wal_lsn()"): string {
  return `SELECT pg_replication_slot_advance('${slot}', ${to})`;
}

function drop(slot: string): string {
  return `SELECT pg_drop_replication_slot('${slot}')`;
}

function onEitherKind(kind: "physical" | "logical"): Operation[] {
  const on = { cluster: "alone" as const, needs: [kind] };
  const createsLogical = kind === "logical";
  return [
    {
      name: `create_${kind}`,
      title: `create a ${kind} slot`,
      cluster: "alone",
      createsLogical,
      steps: (fresh) => [
        `SELECT pg_create_${kind}_replication_slot('${fresh}', ${createsLogical ? "'test_decoding'" : "true"})`,
      ],
    },
    {
      name: `advance_${kind}`,
      title: `advance a ${kind} slot`,
      ...on,
      steps: () => [advance(kind)],
    },
    { name: `drop_${kind}`, title: `drop a ${kind} slot`, ...on, steps: () => [drop(kind)] },
    {
      name: `copy_${kind}`,
      title: `copy a ${kind} slot`,
      ...on,
      createsLogical,
      steps: (fresh) => [`SELECT pg_copy_${kind}_replication_slot('${kind}', '${fresh}')`],
    },
    {
      name: `stream_${kind}`,
      title: `stream from a ${kind} slot`,
      ...on,
      steps: (fresh) => [
        { connect: `${fresh}_client`, slot: kind },
        { ack: `${fresh}_client` },
        { disconnect: `${fresh}_client` },
      ],
    },
  ];
}

export const OPERATIONS: Operation[] = [
  {
    name: "checkpoint",
    title: "checkpoint",
    cluster: "alone",
    removesWal: true,
    steps: () => [{ write_wal: 2 }, "CHECKPOINT"],
  },
  ...onEitherKind("physical"),
  ...onEitherKind("logical"),
  {
    name: "decode",
    title: "decode changes",
    cluster: "alone",
    needs: ["logical"],
    steps: () => [decode("logical")],
  },
  {
    name: "vacuum",
    title: "vacuum the catalog",
    cluster: "alone",
    steps: (fresh) => [`CREATE TABLE ${fresh} (i int)`, `DROP TABLE ${fresh}`, "VACUUM pg_class"],
  },
  {
    name: "restartpoint",
    title: "restartpoint",
    cluster: "pair",
    removesWal: true,
    steps: () => [onStandby("CHECKPOINT")],
  },
  {
    name: "first_sync",
    title: "sync a new slot",
    cluster: "pair",
    needs: ["failover"],
    steps: () => FIXTURES.synced,
  },
  {
    name: "sync",
    title: "sync a slot again",
    cluster: "pair",
    needs: ["failover", "synced"],
    steps: () => FIXTURES.synced,
  },
  {
    name: "advance_failover",
    title: "advance a failover slot",
    cluster: "pair",
    needs: ["failover"],
    steps: () => [advance("failover")],
  },
  {
    name: "recreate_failover",
    title: "drop and recreate a failover slot",
    cluster: "pair",
    needs: ["failover"],
    steps: () => [drop("failover"), ...FIXTURES.failover],
  },
  {
    name: "create_on_standby",
    title: "create a physical slot on the standby",
    cluster: "pair",
    steps: (fresh) => [onStandby(`SELECT pg_create_physical_replication_slot('${fresh}', true)`)],
  },
  {
    name: "advance_on_standby",
    title: "advance a standby's logical slot",
    cluster: "pair",
    needs: ["local"],
    steps: () => [onStandby(advance("local", "pg_last_wal_replay_lsn()"))],
  },
  {
    name: "drop_on_standby",
    title: "drop a standby's logical slot",
    cluster: "pair",
    needs: ["local"],
    steps: () => [onStandby(drop("local"))],
  },
  {
    name: "promote",
    title: "promote the standby",
    cluster: "pair",
    steps: () => [onStandby("SELECT pg_promote()")],
  },
];
