// Waiting for what background processes do by themselves: replay, feedback and slot sync.
import { sqlString } from "../../core/words";
import { call, nodeVariable, perlString, query, regex, slotValue } from "./perl";
import { waitUntil } from "./processes";
import { slotOf, type Moment } from "./timeline";

/** Who follows whom at the moment. */
export type Upstreams = ReadonlyMap<string, string>;

function slotCondition(name: string, condition: string): string {
  return `SELECT count(*) = 1 FROM pg_replication_slots WHERE slot_name = ${sqlString(name)} AND ${condition}`;
}

/** Waits until a column of a slot on `node` has the value of a Perl expression. */
function awaitCopy(node: string, slot: string, column: string, value: string): string {
  const sql = `SELECT ${column} FROM pg_replication_slots WHERE slot_name = ${sqlString(slot)}`;
  const args = ["'postgres'", perlString(sql), value];
  return call(
    `${nodeVariable(node)}->poll_query_until`,
    args,
    `\n  or die 'timed out waiting for ${column}';`,
  );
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
      slot.confirmed_flush_lsn !== slotOf(before, node, slot.slot_name)?.confirmed_flush_lsn;
    if (
      moved &&
      slot.confirmed_flush_lsn === slotOf(now, upstream, slot.slot_name)?.confirmed_flush_lsn
    ) {
      const theirs = slotValue(upstream, slot.slot_name, "'confirmed_flush_lsn'");
      waits.push(awaitCopy(node, slot.slot_name, "confirmed_flush_lsn", theirs));
    }
  }
  const feedback = slotOf(now, upstream, node)?.catalog_xmin;
  if (feedback === slotOf(before, upstream, node)?.catalog_xmin || feedback === undefined)
    return waits;
  if (feedback === null)
    return [...waits, waitUntil(upstream, slotCondition(node, "catalog_xmin IS NULL"))];
  const oldest =
    "SELECT min(catalog_xmin::text::bigint) FROM pg_replication_slots WHERE invalidation_reason IS NULL";
  return [...waits, awaitCopy(upstream, node, "catalog_xmin", query(node, oldest))];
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
    .filter((slot) => now.nodes[node].state === "standby" && !slotOf(before, node, slot.slot_name))
    .map((slot) => waitUntil(node, slotCondition(slot.slot_name, "catalog_xmin IS NOT NULL")));
}

/** What the sync worker logs is the only sign of a cycle that changes nothing. */
function workerWaits(before: Moment, { run, end }: Moment): string[] {
  const patterns = run.log.flatMap(({ node, process, message, step }) => {
    const start = /^.*?slot "\w*"/.exec(message)?.[0].replace(/\b[0-9A-F]+\/.*/, "");
    const isNew = step !== null && before.end <= step && step < end;
    return isNew && process === "slotsync worker" && start
      ? `${nodeVariable(node)}->wait_for_log(qr/${regex(start)}/);`
      : [];
  });
  return [...new Set(patterns)];
}

/** Events to wait for, where the model's background processes did something that takes time. */
export function backgroundWaits(upstreams: Upstreams, before: Moment, now: Moment): string[] {
  return [
    ...[...upstreams].flatMap(([node, upstream]) => followerWaits(node, upstream, before, now)),
    ...Object.keys(now.nodes).flatMap((node) => reservationWaits(node, before, now)),
    ...workerWaits(before, now),
  ];
}
