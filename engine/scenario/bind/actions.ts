import type { Call, Command } from "../../core/program";
import type {
  AckStep,
  ConnectStep,
  DisconnectStep,
  LaneStep,
  PauseStep,
  Scenario,
  ScenarioNode,
  StartStep,
} from "../scenario";
import { call } from "./calls";
import type { ProcessTable } from "./process-table";
import { followerSettings, standbySlotName, writeSetting, writeUpstream } from "./settings";
import { housekeeping } from "./setup";
import { statementCommand } from "./statement";

type ClientStep = ConnectStep | AckStep | DisconnectStep | PauseStep;

/** Turns the steps that can stand in a lane into commands. Give it the steps in order. */
export class Actions {
  /** Clients whose last walsender may outlive their connection. */
  private readonly lingering = new Set<string>();

  constructor(
    private readonly scenario: Scenario,
    private readonly processes: ProcessTable,
    private readonly snapshots: boolean,
  ) {}

  /** `lane` is null for a scripted step. */
  commands(step: LaneStep, lane: string | null): Command[] {
    const { processes } = this;
    const by = (process: number, ...calls: Call[]): Command[] => [
      { process, calls, text: step.text, range: step.range },
    ];
    const control = (...calls: Call[]): Command[] => by(processes.pgCtl(step.node, lane), ...calls);

    switch (step.kind) {
      case "sql": {
        const session = processes.session(step.node, step.session);
        return step.statements.map((statement) =>
          statementCommand(statement, session, this.node(step.node), this.snapshots),
        );
      }
      case "write_wal":
        return by(processes.walWriter(step.node, lane), call("WriteWal", step.segments));
      case "set":
        return control(...step.settings.flatMap(writeSetting), call("process_pm_reload_request"));
      case "crash":
        return control(call("pg_ctl_stop_immediate"), call("pg_ctl_start"));
      case "restart":
        return control(call("pg_ctl_stop_fast"), call("pg_ctl_start"));
      case "stop":
        return control(call("pg_ctl_stop_fast"));
      case "start":
        return [
          ...this.slotForRejoin(step, lane),
          ...control(...this.rejoinCalls(step), call("pg_ctl_start")),
        ];
      case "partition":
      case "heal":
        return control(call("SetPartitioned", step.kind === "partition"));
      case "fail_saves":
      case "allow_saves":
        return control(call("SetSavesFailing", step.slot, step.kind === "fail_saves"));
      case "pass_time":
        return control(call("PassTime", step.seconds));
      default:
        return by(processes.client(step.node, step.client), this.clientCall(step, lane));
    }
  }

  private node(name: string): ScenarioNode {
    return this.scenario.nodes[this.processes.nodeIndex(name)];
  }

  private slotForRejoin({ node, follows }: StartStep, lane: string | null): Command[] {
    const slot = standbySlotName(this.node(node));
    return follows !== null && slot
      ? [housekeeping(this.processes.pgCtl(follows, lane), call("ProvideStandbySlot", slot))]
      : [];
  }

  private rejoinCalls({ node, follows }: StartStep): Call[] {
    if (follows === null) return [];
    return [
      call("pg_ctl_stop_fast"),
      ...followerSettings(this.node(node)).flatMap(writeSetting),
      writeUpstream(this.processes.nodeIndex(follows)),
      call("WriteStandbySignal"),
    ];
  }

  private clientCall(step: ClientStep, lane: string | null): Call {
    const { processes, lingering } = this;
    const client = this.scenario.clients.indexOf(step.client);
    if (step.kind === "connect" && lingering.delete(step.client))
      processes.abandonConnection(step.client);
    const connection = processes.connectionOf(step.client);

    switch (step.kind) {
      case "connect":
        processes.clientWalSender(step.node, step.client);
        return call(
          "ClientConnect",
          client,
          connection,
          processes.nodeIndex(step.node),
          step.slot,
          step.database,
          step.from === "stored",
        );
      case "ack": {
        const [word, lsn] =
          typeof step.position === "number" ? [null, step.position] : [step.position, 0];
        return call("ClientAcknowledge", client, connection, word, lsn, step.store);
      }
      case "disconnect":
        if (step.silently || lane !== null) lingering.add(step.client);
        return call("ClientDisconnect", connection, step.silently);
      default:
        return call("ClientPause", connection, step.kind === "pause");
    }
  }
}
