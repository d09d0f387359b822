import type { NodeView, RunResult, SlotView } from "../../core/result";
import { call, nodeVariable, perlString, sqlString } from "./perl";
import { loggedBetween, type Moment } from "./timeline";

/** Who follows whom at the moment. */
export type Upstreams = ReadonlyMap<string, string>;

export function awaitSql(node: string, sql: string): string {
  return call("await", [nodeVariable(node), perlString(sql)]);
}

function slotOf(view: NodeView, name: string): SlotView | undefined {
  return view.slots.find((slot) => slot.slot_name === name);
}

function slotCondition(name: string, condition: string): string {
  return `SELECT count(*) = 1 FROM pg_replication_slots WHERE slot_name = ${sqlString(name)} AND ${condition}`;
}

/** Waits until a column of a slot on `node` has the value that `source` gives on `other`. */
function awaitCopy(
  node: string,
  slot: string,
  column: string,
  other: string,
  source: string,
): string {
  const value = `ask(${nodeVariable(other)}, ${perlString(`SELECT quote_nullable((${source})::text)`)})`;
  const condition = perlString(slotCondition(slot, `${column}::text IS NOT DISTINCT FROM `));
  return `await(${nodeVariable(node)},\n\t${condition}\n\t  . ${value});`;
}

function followerWaits(node: string, upstream: string, before: Moment, now: Moment): string[] {
  const [own, theirs] = [now.nodes[node], now.nodes[upstream]];
  if (own.state !== "standby" || theirs.state === "down") return [];
  const waits: string[] = [];
  if (own.replay_lsn === theirs.wal_end_lsn && own.replay_lsn !== before.nodes[node].replay_lsn) {
    const end = theirs.state === "standby" ? "replay" : "flush";
    const [from, to] = [nodeVariable(upstream), nodeVariable(node)];
    waits.push(call(`${from}->wait_for_catchup`, [to, "'replay'", `${from}->lsn('${end}')`]));
  }
  for (const slot of own.slots.filter(({ synced, active }) => synced && !active)) {
    const moved =
      slot.confirmed_flush_lsn !== slotOf(before.nodes[node], slot.slot_name)?.confirmed_flush_lsn;
    if (moved && slot.confirmed_flush_lsn === slotOf(theirs, slot.slot_name)?.confirmed_flush_lsn) {
      const source = `SELECT confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = ${sqlString(slot.slot_name)}`;
      waits.push(awaitCopy(node, slot.slot_name, "confirmed_flush_lsn", upstream, source));
    }
  }
  const feedback = slotOf(theirs, node)?.catalog_xmin;
  if (feedback === slotOf(before.nodes[upstream], node)?.catalog_xmin || feedback === undefined)
    return waits;
  if (feedback === null)
    return [...waits, awaitSql(upstream, slotCondition(node, "catalog_xmin IS NULL"))];
  const oldest =
    "SELECT min(catalog_xmin::text::bigint) FROM pg_replication_slots WHERE invalidation_reason IS NULL";
  return [...waits, awaitCopy(upstream, node, "catalog_xmin", node, oldest)];
}

/** A session that waits for WAL shows no wait event; its slot shows that it has got that far. */
function reservationWaits(node: string, before: Moment, now: Moment): string[] {
  return now.nodes[node].slots
    .filter(
      (slot) =>
        slot.active &&
        slot.restart_lsn &&
        !slot.confirmed_flush_lsn &&
        slot.slot_type === "logical",
    )
    .filter(
      (slot) => now.nodes[node].state === "standby" && !slotOf(before.nodes[node], slot.slot_name),
    )
    .map((slot) => awaitSql(node, slotCondition(slot.slot_name, "catalog_xmin IS NOT NULL")));
}

/** What the sync worker logs is the only sign of a cycle that changes nothing. */
function workerWaits(run: RunResult, before: Moment, now: Moment): string[] {
  const fresh = loggedBetween(run, before, now).filter(
    (line) => line.process === "slotsync worker" && line.message.includes('slot "'),
  );
  const patterns = fresh.map(({ node, message }) => {
    const start = perlString(
      /^.*?slot "\w*"/.exec(message)?.[0].replace(/\b[0-9A-F]+\/.*/, "") ?? "",
    );
    return `${nodeVariable(node)}->wait_for_log(quotemeta ${start});`;
  });
  return [...new Set(patterns)];
}

/** Events to wait for, where the model's background processes did something that takes time. */
export function backgroundWaits(
  run: RunResult,
  upstreams: Upstreams,
  before: Moment,
  now: Moment,
): string[] {
  return [
    ...[...upstreams].flatMap(([node, upstream]) => followerWaits(node, upstream, before, now)),
    ...Object.keys(now.nodes).flatMap((node) => reservationWaits(node, before, now)),
    ...workerWaits(run, before, now),
  ];
}
