// The model's naps and retry delays end only when a command says so, which keeps races free of
// cycles. These are those commands.

import type { Command } from "../../core/program";
import type { RaceStep, Scenario } from "../scenario";
import { call } from "./calls";
import type { ProcessTable } from "./process-table";
import { housekeeping } from "./setup";
import { type Survey, callsOf, countCalls, statementsOf, valuesOf } from "./survey";

const PHYSICAL_SLOT_MAKERS = [
  "pg_create_physical_replication_slot",
  "pg_copy_physical_replication_slot",
];

export class Timers {
  private readonly standbys: string[];
  private readonly syncers: string[];

  constructor(
    private readonly scenario: Scenario,
    private readonly surveyed: Survey,
    private readonly processes: ProcessTable,
  ) {
    this.standbys = [...new Set(surveyed.links.map((link) => link.standby))];
    this.syncers = [
      ...(valuesOf(surveyed, "sync_replication_slots").includes(true) ? ["B_SLOTSYNC_WORKER"] : []),
      ...(countCalls(surveyed.calls, "pg_sync_replication_slots") > 0 ? ["B_BACKEND"] : []),
    ];
  }

  /** Streaming catches up, slots are synced, and feedback travels up from the farthest standby. */
  afterStep(): Command[] {
    const { clients, subscriptions } = this.scenario;
    const streams = this.surveyed.links.length + clients.length + subscriptions.length > 0;
    const nodes = streams ? this.scenario.nodes.map(({ name }) => name) : [];
    return [
      ...this.expire(nodes, ["B_STARTUP", "B_WAL_SENDER"]),
      ...this.expire(this.standbys, this.syncers),
      ...this.poll(),
      ...this.naps(),
      ...this.feedback(),
    ];
  }

  /** Within a race a sync worker makes one cycle, at any time. So does feedback, where a VACUUM could tell. */
  duringRace(race: RaceStep): Command[] {
    const calls = callsOf(this.surveyed, statementsOf(race.lanes.flatMap((lane) => lane.steps)));
    return [
      ...this.expire(
        this.standbys,
        this.syncers.filter((type) => type === "B_SLOTSYNC_WORKER"),
      ),
      ...this.naps(),
      ...(countCalls(calls, "ExecVacuum") > 0 ? this.feedback() : []),
      // Nothing wakes those who wait for a listed slot when it comes into being.
      ...(countCalls(calls, ...PHYSICAL_SLOT_MAKERS) > 0 ? this.poll() : []),
    ];
  }

  /** A session that waits for synchronized_standby_slots looks again. On a standby it never waits. */
  private poll(): Command[] {
    if (valuesOf(this.surveyed, "synchronized_standby_slots").length === 0) return [];
    const calls = this.scenario.nodes.map((_, node) => call("ExpireStandbyPolls", node));
    return [housekeeping(this.processes.clock(), ...calls)];
  }

  /** Of apply workers, and of the processes whose tags ask for it. */
  private naps(): Command[] {
    const types = this.processes.types.flatMap(({ naps }) => naps ?? []);
    if (this.scenario.subscriptions.length > 0) types.push("B_BG_WORKER");
    const nodes = this.scenario.nodes.map(({ name }) => name);
    return this.expire(nodes, [...new Set(types)]);
  }

  private feedback(): Command[] {
    return [...this.standbys].reverse().flatMap((node) => this.expire([node], ["B_WAL_RECEIVER"]));
  }

  private expire(nodes: string[], types: string[]): Command[] {
    const calls = nodes.flatMap((node) =>
      types.map((type) => call("ExpireTimers", this.processes.nodeIndex(node), type)),
    );
    return calls.length > 0 ? [housekeeping(this.processes.clock(), ...calls)] : [];
  }
}
