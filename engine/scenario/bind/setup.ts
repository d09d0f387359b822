import type { Call, Command } from "../../core/program";
import type { Resolution } from "../resolve";
import type { ScenarioNode } from "../scenario";
import {
  initialSettings,
  standbySlotName,
  writeCall,
  writeUpstream,
} from "../settings/node-settings";
import { call } from "./calls";
import type { ProcessTable } from "./process-table";

export function housekeeping(process: number, ...calls: Call[]): Command {
  return { process, calls, text: null, range: null };
}

/** Brings each node to just after a checkpoint, and each follower to streaming. */
export function setupCommands(
  { scenario, catalog }: Resolution,
  slots: string[],
  processes: ProcessTable,
): Command[] {
  const names = [
    ...slots.map((name, index) => call("DeclareSlotName", index, name, /^[a-z0-9_]+$/.test(name))),
    ...scenario.databases.map((name, index) => call("DeclareDatabase", index, name)),
  ];

  function createNode(node: ScenarioNode): Command[] {
    const pgCtl = processes.pgCtl(node.name, null);
    const upstream = node.follows === null ? null : processes.nodeIndex(node.follows);
    const data =
      upstream === null
        ? [call("BootStrapXLOG")]
        : [writeUpstream(upstream), call("TakeBaseBackup", upstream)];
    // The file starts as zeros.
    const settings = [...initialSettings(node, catalog).values()]
      .flatMap(({ writes }) => writes)
      .filter(({ number, text }) => number !== 0 || text !== "")
      .map(writeCall);
    const followerSlots = scenario.nodes
      .filter(({ follows }) => follows === node.name)
      .map(standbySlotName);
    return [
      ...[...names, ...settings, ...data, call("pg_ctl_start")],
      ...followerSlots.filter(Boolean).map((slot) => call("ProvideStandbySlot", slot)),
      ...(upstream === null ? [call("TakeFirstCheckpoint")] : []),
    ].map((each) => housekeeping(pgCtl, each));
  }

  return scenario.nodes.flatMap(createNode);
}
