import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { segmentOf } from "../../core/lsn";
import type { ProcessStatus, SlotView } from "../../core/result";
import { BACKGROUND_PROCESSES } from "../../scenario/scenario";
import { PG_CTL } from "../../scenario/bind/process-table";
import { isBlocked, readActivity } from "./activity";
import type { Cluster } from "./cluster";
import { lsnText, segmentOfFile } from "./lsn";
import type { Server } from "./server";
import type { RealNode } from "../report";

/** Offsets in a slot's state file. They are the same in releases 17 and 18. */
const STATE_FILE = { persistency: 84, restartLsn: 96, invalidated: 104 };
const CAUSES = ["wal_removed", "rows_removed", "wal_level_insufficient", "idle_timeout"];

function diskImage(
  server: Server,
  slot: SlotView,
  major: number,
): Pick<SlotView, "disk_restart_lsn" | "disk_invalidation_reason"> {
  const file = join(server.folder, "pg_replslot", slot.slot_name, "state");
  if (!existsSync(file)) return { disk_restart_lsn: null, disk_invalidation_reason: null };
  const state = readFileSync(file);
  const lsn = Number(state.readBigUInt64LE(STATE_FILE.restartLsn));
  const cause = state.readUInt32LE(STATE_FILE.invalidated);
  // Start-up discards the file of a slot that is not persistent.
  const survives = state.readUInt32LE(STATE_FILE.persistency) === 0;
  return {
    disk_restart_lsn: lsn === 0 || !survives ? null : lsnText(lsn),
    // The causes became bits in 18. One that a patch adds can only be the one in memory.
    disk_invalidation_reason:
      cause === 0
        ? null
        : (CAUSES[major >= 18 ? Math.log2(cause) : cause - 1] ?? String(slot.invalidation_reason)),
  };
}

const POSITIONS = `
SELECT CASE WHEN pg_is_in_recovery() THEN greatest(pg_last_wal_receive_lsn(), pg_last_wal_replay_lsn())
  ELSE pg_current_wal_flush_lsn() END, CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() END`;

export async function observeNode(cluster: Cluster, server: Server): Promise<RealNode> {
  const segments = readdirSync(join(server.folder, "pg_wal")).flatMap(
    (name) => segmentOfFile(name) ?? [],
  );
  const oldest_segment = Math.min(...segments);
  const [wal_end_lsn = null, replay_lsn = null] = (await server.ask(POSITIONS))?.rows[0] ?? [];
  const view = await server.ask("SELECT to_json(s) FROM pg_replication_slots s ORDER BY slot_name");
  const slots = view?.rows.map(([json]): SlotView => {
    const slot = JSON.parse(json ?? "{}") as SlotView;
    const segment = segmentOf(slot.restart_lsn);
    return {
      ...slot,
      // Just after a switch, a slot can stand in a segment whose file is yet to be made.
      wal_present: slot.restart_lsn === null ? null : segment >= oldest_segment,
      ...diskImage(server, slot, cluster.lab.installation.major),
    };
  });
  const control = readFileSync(join(server.folder, "global/pg_control"));
  const isDown = server.pid === null;
  const watched = cluster.scenario.watchedClients;
  return {
    ...(watched.length > 0 && {
      received: Object.fromEntries(
        watched.map((name) => [name, [...cluster.client(name).changes]]),
      ),
    }),
    state: isDown ? "down" : server.isStandby ? "standby" : "primary",
    wal_end_lsn,
    replay_lsn,
    // pg_control_checkpoint() would wait for ControlFileLock.
    redo_lsn: lsnText(Number(control.readBigUInt64LE(40))),
    oldest_segment,
    slots: slots ?? (isDown ? [] : null),
  };
}

export async function observeProcesses(cluster: Cluster, server: Server): Promise<ProcessStatus[]> {
  const backends = (await readActivity(server))?.backends ?? [];
  const sessions = cluster.sessions.filter((session) => session.server === server);
  const names = [
    ...sessions.map(({ name }) => name),
    ...cluster.clients.filter((client) => client.server === server).map(({ name }) => name),
    ...BACKGROUND_PROCESSES,
  ];
  const unknown = { node: server.name, awaits: null, blockedBy: [], holds: [] };
  const statuses: ProcessStatus[] =
    server.afterStop === null
      ? []
      : [{ ...unknown, name: PG_CTL, state: "blocked", waitEvent: null }];
  for (const name of names) {
    const session = cluster.session(server, name);
    const pid = session ? session.pid : await cluster.pidOf(server, name);
    const backend = backends.find((row) => row.pid === pid);
    const held = cluster.holds.isHeld(server, name, pid);
    statuses.push({
      ...unknown,
      name,
      state: held ? "held" : session?.busy || isBlocked(backend) ? "blocked" : "idle",
      waitEvent: backend?.waitEvent ? `${backend.waitType}:${backend.waitEvent}` : null,
    });
  }
  return statuses;
}
