import { sqlString } from "../../core/words";
import type { AckStep, ConnectStep, DisconnectStep } from "../../scenario/scenario";
import { call, nodeVariable, perlString, slotValue } from "./perl";
import type { Plan } from "./plan";
import { waitUntil } from "./processes";
import type { Script } from "./script";
import { slotOf, statusOf, type Stage } from "./timeline";

export function clientVariable({ scenario }: Plan, name: string): string {
  return /^\w+$/.test(name) ? `$client_${name}` : `$client${scenario.clients.indexOf(name) + 1}`;
}

/** Whether its walsender is held or blocked in some run, and so may not answer. */
function isDeaf({ moments }: Stage, node: string, client: string): boolean {
  return moments.some((moment) => {
    const status = statusOf(moment, node, client);
    return (
      status?.state === "held" || /^(LWLock|Lock|IPC)|WaitForStandby/.test(status?.waitEvent ?? "")
    );
  });
}

/** Streaming clients, which read and acknowledge only when the scenario says so. */
export class Clients {
  private readonly declared = new Set<string>();
  private readonly connected = new Map<string, { node: string; paused: boolean }>();

  constructor(
    private readonly plan: Plan,
    private readonly script: Script,
  ) {}

  connect(step: ConnectStep, before: Stage, now: Stage): void {
    const { client, node, slot, database, from } = step;
    const variable = clientVariable(this.plan, client);
    if (!this.declared.has(client))
      this.script.add(`my ${variable} = { name => ${perlString(client)} };`);
    const isLogical = slotOf(before.moments[0], node, slot)?.slot_type === "logical";
    const own = "q{coalesce(restart_lsn, pg_last_wal_replay_lsn(), pg_current_wal_flush_lsn())}";
    const atSlot = isLogical ? "'0/0'" : `(${slotValue(node, slot, own)} || '0/0')`;
    const stored = `${variable}->{stored}`;
    const resumes = from === "stored" && this.declared.has(client);
    const start = resumes ? `(${stored} ? sprintf('0/%X', ${stored}) : ${atSlot})` : atSlot;
    const command = `START_REPLICATION SLOT "${slot}" ${isLogical ? "LOGICAL" : "PHYSICAL"} `;
    const text =
      start === "'0/0'" ? perlString(`${command}0/0`) : `${perlString(command)}\n\t  . ${start}`;
    this.script.add(
      call("start_streaming", [variable, nodeVariable(node), perlString(database), text]),
    );
    this.declared.add(client);
    this.connected.set(client, { node, paused: false });
    this.catchUp(client, now);
  }

  acknowledge({ client, node, position, store }: AckStep, before: Stage): void {
    const variable = clientVariable(this.plan, client);
    const lsn =
      typeof position === "number" ? position : `${variable}->{${position.replace("-", "_")}}`;
    this.catchUp(client, before);
    this.script.add(
      `acknowledge(${variable}, ${lsn});`,
      ...(store && this.resumes(client)
        ? [`${variable}->{stored} = ${variable}->{acknowledged};`]
        : []),
      ...(isDeaf(before, node, client) ? [] : [`wait_for_feedback(${variable});`]),
    );
  }

  setPaused(client: string, paused: boolean, now: Stage): void {
    const state = this.connected.get(client);
    if (paused) this.catchUp(client, now);
    if (state) state.paused = paused;
  }

  disconnect({ client, node, silently }: DisconnectStep, now: Stage): void {
    const variable = clientVariable(this.plan, client);
    this.connected.delete(client);
    if (silently)
      return this.script.add(`push @{ ${variable}->{abandoned} }, ${variable}->{socket};`);
    this.script.add(`close ${variable}->{socket};`);
    const rows = `FROM pg_stat_activity WHERE application_name = ${sqlString(client)}`;
    if (!isDeaf(now, node, client)) this.script.add(waitUntil(node, `SELECT count(*) = 0 ${rows}`));
  }

  /** Nothing would answer a walsender while the test waits for its node to stop. */
  forget(node: string): void {
    for (const [client] of [...this.connected].filter(([, state]) => state.node === node)) {
      this.connected.delete(client);
      this.script.add(`close ${clientVariable(this.plan, client)}->{socket};`);
    }
  }

  catchUp(client: string, stage: Stage): void {
    const state = this.connected.get(client);
    if (state && !state.paused && !isDeaf(stage, state.node, client))
      this.script.add(`catch_up(${clientVariable(this.plan, client)});`);
  }

  /** The model's clients have always read all that there is. */
  catchUpAll(stage: Stage): void {
    for (const client of this.connected.keys()) this.catchUp(client, stage);
  }

  private resumes(client: string): boolean {
    const steps = this.plan.scenario.steps.filter(
      (step) => "client" in step && step.client === client,
    );
    return (
      steps.filter(({ kind }) => kind === "connect").length > 1 ||
      steps.some((step) => step.kind === "ack" && step.position === "stored")
    );
  }
}
