import type { Site } from "../compiler/graph";
import { LW_SHARED } from "../compiler/vocabulary";
import type { LockUse, ProcessStatus } from "../../core/result";
import type { Frame } from "../../core/trace";
import type { Location } from "./address-map";
import { BRIDGE } from "../compiler/model";
import type { Machine } from "./machine";

export function locate(
  m: Machine,
  address: number,
  wanted?: Location["type"],
): Location | undefined {
  return m.map.locate(address, (at) => m.nameOf(m.state[at]), wanted);
}

export function lockUse(m: Machine, address: number, mode: number): LockUse {
  return {
    lock: locate(m, address)?.name ?? "a private lock",
    node: m.program.nodes[m.map.nodeOf(address)] ?? "",
    mode: mode === LW_SHARED ? "shared" : "exclusive",
  };
}

export function statusOf(m: Machine, process: number): ProcessStatus {
  const { name, node } = m.program.processes[process];
  const status: ProcessStatus = {
    node: m.program.nodes[node],
    name,
    state: "runnable",
    waitEvent: null,
    awaits: null,
    blockedBy: [],
    holds: m.locks.heldBy(process).map(({ address, mode }) => lockUse(m, address, mode)),
  };
  if (m.siteOf(process) < 0) return { ...status, state: "finished" };
  if (m.awaitsFault(process)) return { ...status, state: "idle" };
  m.describeWait(0, 0);
  m.describing = true;
  const ready = m.canMove(process);
  m.describing = false;
  if (ready) return status;
  status.waitEvent = m.nameOf(m.waitEvent) || null;
  if (m.traps.isHeld(process)) return { ...status, state: "held" };
  const { awaited, awaitedMode } = m.locks;
  if (awaited !== 0) {
    status.waitEvent = `LWLock:${locate(m, awaited)?.waitEvent ?? ""}`;
    status.awaits = lockUse(m, awaited, awaitedMode);
    status.blockedBy = m.program.processes.flatMap((_, other) =>
      m.locks.holds(other, awaited) ? [other] : [],
    );
  } else if (m.waitBlocker > 0 && m.procNumberOf(m.waitBlocker) < m.program.processes.length) {
    status.blockedBy = [m.procNumberOf(m.waitBlocker)];
  }
  return {
    ...status,
    state: m.model.sites[m.siteOf(process)].kind === "idle" ? "idle" : "blocked",
  };
}

export function statusOfAll(m: Machine): ProcessStatus[] {
  return m.program.processes.map((_, process) => statusOf(m, process));
}

/** A process as messages name it. */
export function processName(m: Machine, process: number): string {
  const { name, node } = m.program.processes[process];
  return m.program.nodes.length > 1 ? `${name} on ${m.program.nodes[node]}` : name;
}

/** A stack as users see it, without the lab's own functions. */
export function framesOf(sites: Site[]): Frame[] {
  return sites.flatMap(({ function: name, file, line }) =>
    file && !name.startsWith(BRIDGE) ? [{ function: name, file, line }] : [],
  );
}
