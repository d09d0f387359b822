import type { Call, Command } from "../../core/program";
import { effectsOf, perform, type Effect, type Performer } from "../effects";
import type { LaneStep, Scenario, ScenarioNode, Step } from "../scenario";
import {
  followerSettings,
  standbySlotName,
  valueOf,
  writeCalls,
  writeUpstream,
} from "../settings/node-settings";
import { call } from "./calls";
import type { ProcessTable } from "./process-table";
import { housekeeping } from "./setup";
import { statementCommand } from "./statement";
import type { Survey } from "./survey";

/** The runner itself performs the others. */
type Commanded = Exclude<
  Effect["kind"],
  "hold" | "fail" | "release" | "check" | "schedule" | "race"
>;

/** Null for a scripted step. */
type Lane = string | null;

/** Turns the steps that can stand in a lane into commands. Give it the steps in order. */
export class Actions {
  /** Clients whose last walsender may outlive their connection. */
  private readonly lingering = new Set<string>();

  constructor(
    private readonly scenario: Scenario,
    private readonly processes: ProcessTable,
    private readonly surveyed: Survey,
  ) {}

  commands(step: LaneStep, lane: Lane): Command[] {
    const effects = effectsOf(step) as (Effect & { kind: Commanded })[];
    const commands = effects.flatMap((effect) => perform(this.performer, effect, lane));
    if (effects.length === 1) return commands;
    // A step is one command, whatever its effects.
    const own = commands.filter(({ text }) => text !== null);
    return [
      ...commands.filter(({ text }) => text === null),
      { ...own[0], calls: own.flatMap(({ calls }) => calls) },
    ];
  }

  /** For a scripted step, where a checkpoint may start between two segments. */
  segmentBySegment(step: Step & { kind: "write_wal" }): Command[] {
    const writer = this.processes.walWriter(step.node, null);
    const write = call("WriteSegmentAlone");
    return Array.from({ length: step.segments }).flatMap((_, index) => [
      ...(index === 0 ? by(step, writer, write) : [housekeeping(writer, write)]),
      housekeeping(writer, call("RequestCheckpointForSegment")),
    ]);
  }

  private readonly performer: Performer<Lane, Command[], Commanded> = {
    sql: ({ node, session, statements }) => {
      const process = this.processes.session(node, session);
      const { replication } = this.scenario.sessions.find(
        (each) => each.node === node && each.name === session,
      )!;
      return statements.map((statement) =>
        statementCommand(statement, process, this.surveyed, replication),
      );
    },
    write_wal: (effect, lane) =>
      by(effect, this.processes.walWriter(effect.node, lane), call("WriteWal", effect.segments)),
    set: (effect, lane) =>
      this.control(
        effect,
        lane,
        ...writeCalls(effect.settings.map((setting) => valueOf(setting, this.surveyed.catalog))),
        call("process_pm_reload_request"),
      ),
    pass_time: (effect, lane) =>
      this.control(effect, lane, call("PassTime", effect.seconds), ...this.alarms()),
    shutdown: (effect, lane) => this.control(effect, lane, call(`pg_ctl_stop_${effect.mode}`)),
    startup: (effect, lane) => this.control(effect, lane, call("pg_ctl_start")),
    follow: (effect, lane) => {
      const node = this.node(effect.node);
      const slot = standbySlotName(node);
      const upstream = (): number => this.processes.pgCtl(effect.upstream, lane);
      return [
        ...(slot ? [housekeeping(upstream(), call("ProvideStandbySlot", slot))] : []),
        ...this.control(
          effect,
          lane,
          ...writeCalls(followerSettings(node, this.surveyed.catalog)),
          writeUpstream(this.processes.nodeIndex(effect.upstream)),
          call("WriteStandbySignal"),
        ),
      ];
    },
    link: (effect, lane) => this.control(effect, lane, call("SetPartitioned", !effect.up)),
    saves: (effect, lane) =>
      this.control(effect, lane, call("SetSavesFailing", effect.slot, effect.failing)),
    connect: (effect) => {
      const { node, client, slot, database, from, stream } = effect;
      const kind = `STREAM_${stream?.toUpperCase() ?? "OF_SLOT"}`;
      const inbox = this.scenario.watchedClients.indexOf(client) + 1;
      const options = effect.optionArguments.map((args) => call("SetDecodingOption", ...args));
      if (this.lingering.delete(client)) this.processes.abandonConnection(client);
      return this.asClient(
        effect,
        (index, connection) => {
          this.processes.clientWalSender(node, client);
          const server = this.processes.nodeIndex(node);
          return call(
            "ClientConnect",
            index,
            connection,
            server,
            slot,
            database,
            from === "stored",
            kind,
            inbox,
            client,
          );
        },
        options,
      );
    },
    ack: (effect) => {
      const { position, store } = effect;
      const [word, lsn] = typeof position === "number" ? [null, position] : [position, 0];
      return this.asClient(effect, (index, connection) =>
        call("ClientAcknowledge", index, connection, word, lsn, store),
      );
    },
    reading: (effect) =>
      this.asClient(effect, (_, connection) => call("ClientPause", connection, effect.paused)),
    disconnect: (effect, lane) => {
      if (effect.silently || lane !== null) this.lingering.add(effect.client);
      return this.asClient(effect, (_, connection) =>
        call("ClientDisconnect", connection, effect.silently),
      );
    },
  };

  private alarms(): Call[] {
    const timeouts = ["lock_timeout", "statement_timeout"];
    if (!this.surveyed.settings.some(({ name }) => timeouts.includes(name))) return [];
    return this.scenario.nodes.map((_, node) => call("handle_sig_alarm", node));
  }

  private node(name: string): ScenarioNode {
    return this.scenario.nodes[this.processes.nodeIndex(name)];
  }

  private control(effect: Effect, lane: Lane, ...calls: Call[]): Command[] {
    return by(effect, this.processes.pgCtl(effect.node, lane), ...calls);
  }

  private asClient(
    effect: Effect & { client: string },
    callOf: (index: number, connection: number) => Call,
    before: Call[] = [],
  ): Command[] {
    const { node, client } = effect;
    const process = this.processes.client(node, client);
    const index = this.scenario.clients.indexOf(client);
    return by(effect, process, ...before, callOf(index, this.processes.connectionOf(client)));
  }
}

function by({ text, range }: Effect, process: number, ...calls: Call[]): Command[] {
  return [{ process, calls, text, range }];
}
