// How a test performs each effect of the table of steps.
import { pointName } from "../../checker/run/holds";
import { refuse } from "../../core/diagnostics";
import { PG_CTL } from "../../scenario/bind/process-table";
import type { Effect, EffectOf, Performer } from "../../scenario/effects";
import type { Clients } from "./clients";
import type { Holds } from "./holds";
import { call, nodeVariable, perlString } from "./perl";
import type { Plan } from "./plan";
import type { Script } from "./script";
import type { Sessions } from "./sessions";
import type { Settler } from "./settle";
import { followLines, relayVariable, settingLines } from "./setup";
import { statusOf, type Stage } from "./timeline";

export interface Context {
  plan: Plan;
  script: Script;
  sessions: Sessions;
  holds: Holds;
  clients: Clients;
  settler: Settler;
  upstreams: Map<string, string>;
  /** The nodes that the test has stopped. */
  stopped: Set<string>;
  before: Stage;
  now: Stage;
  /** The name of the assertion that the effect's node is up or down after it, as Perl. */
  lifeLabel: string | null;
}

/** Within the time that a background psql is given by default. */
const LONGEST_WAIT_SECONDS = 150;
const WRITE_SEGMENT = "SELECT pg_logical_emit_message(false, '', ''), pg_switch_wal()";

function arm(step: EffectOf<"hold" | "fail">, { script, sessions, holds, now }: Context): void {
  const { kind, node, who, points } = step;
  const place = points
    .map(pointName)
    .join(", then ")
    .replace(/(^|then )(?!after )/g, "$1at ");
  script.paragraph(
    `${kind === "hold" ? "Hold" : "Raise an error in"} ${who.name} ${points.length > 0 ? place : "where it is"}.`,
  );
  const psql = points.length === 0 && sessions.find(node, who.name);
  if (psql) sessions.open(psql);
  holds.arm(step, now.step);
}

function inexpressible({ range }: Effect): never {
  refuse(
    range,
    "this schedule switches processes where no function begins or ends, so no injection point can stand there",
  );
}

export const IN_A_TEST: Performer<Context, void> = {
  sql(step, { plan, sessions, settler, before, now }) {
    const { tag, functions } = now.statement!;
    const takesLocks = tag === "CHECKPOINT" || functions.some(({ name }) => /slot/.test(name));
    const hasGoneWrong = plan.run.result.violations.some(
      (found) => (found.step ?? Infinity) < now.moments[0].end,
    );
    const mayBlock = takesLocks && settler.mayBlock(step.node, step.session, before);
    sessions.send(step, before, now, mayBlock, hasGoneWrong && !plan.fixIsKnown);
  },
  hold: arm,
  fail: arm,
  release({ node, who }, { script, holds }) {
    script.paragraph();
    holds.release(node, who.name);
  },
  write_wal({ node, segments }, { script }) {
    if (script.unflushed === node) script.unflushed = null;
    if (script.ownDatabase === "postgres")
      return script.add(`${nodeVariable(node)}->advance_wal(${segments});`);
    const args = [script.ownDatabase, WRITE_SEGMENT].map(perlString);
    script.add(call(`${nodeVariable(node)}->safe_psql`, args, ` foreach 1 .. ${segments};`));
  },
  set({ node, settings }, { plan, script, upstreams, stopped }) {
    script.add(
      ...settingLines(plan.scenario, node, upstreams.get(node), "postgresql.auto.conf", settings),
    );
    if (!stopped.has(node)) script.add(`${nodeVariable(node)}->reload;`);
  },
  pass_time({ seconds, range }, { plan, script }) {
    const total = plan.scenario.steps.reduce(
      (sum, step) => sum + ("seconds" in step ? step.seconds : 0),
      0,
    );
    if (total > LONGEST_WAIT_SECONDS)
      refuse(
        range,
        `a test would have to wait this out; use timeouts that need at most ${LONGEST_WAIT_SECONDS}s in all`,
      );
    script.add(`sleep ${Math.ceil(seconds)};`);
  },
  shutdown({ node, mode, range }, { script, holds, sessions, clients, stopped, now, lifeLabel }) {
    if (stopped.has(node)) return;
    const hangs = now.moments.map((moment) => statusOf(moment, node, PG_CTL)?.state === "blocked");
    if (hangs.slice(lifeLabel ? 1 : 0).includes(true))
      refuse(range, "this shutdown does not finish, and a test cannot go on while it waits");
    script.paragraph();
    holds.forget(node, mode);
    sessions.forget(node);
    if (mode === "fast" && !hangs[0]) clients.forget(node);
    const stop = `${nodeVariable(node)}->stop('${mode}'`;
    script.add(hangs[0] ? call("ok", [`${stop}, fail_ok => 1)`, lifeLabel!]) : `${stop});`);
    clients.forget(node);
    stopped.add(node);
  },
  startup({ node }, { script, stopped, now, lifeLabel }) {
    const fails = now.moments.map(({ nodes }) => nodes[node].state === "down");
    if (statusOf(now.moments[0], node, PG_CTL)?.state === "blocked" || !stopped.has(node)) return;
    const start = `${nodeVariable(node)}->start${fails.includes(true) ? "(fail_ok => 1)" : ""}`;
    script.add(lifeLabel ? call("ok", [start, lifeLabel]) : `${start};`);
    if (!fails[0]) stopped.delete(node);
  },
  follow({ node, upstream }, { plan, script, upstreams }) {
    upstreams.set(node, upstream);
    script.add(...followLines(plan.scenario, node, upstream));
  },
  link({ node, up }, { plan, script }) {
    if (!plan.scenario.steps.some((step) => step.kind === "partition" && step.node === node))
      return;
    script.paragraph(up ? `Connect ${node} again.` : `Cut ${node} off from its upstream.`);
    script.add(`kill '${up ? "CONT" : "STOP"}', ${relayVariable(node)}->{pid};`);
  },
  saves({ node, slot, failing, range }, { script }) {
    if (!/^\w+$/.test(slot)) refuse(range, `"${slot}" is no name of a slot`);
    const file = `${nodeVariable(node)}->data_dir . '/pg_replslot/${slot}/state.tmp'`;
    script.paragraph(failing ? `A stale state.tmp makes the saves of "${slot}" fail.` : undefined);
    script.add(failing ? call("append_to_file", [file, "''"]) : call("unlink", [file]));
  },
  connect: (step, { clients, before, now }) => clients.connect(step, before, now),
  ack: (step, { clients, before }) => clients.acknowledge(step, before),
  reading: ({ client, paused }, { clients, now }) => clients.setPaused(client, paused, now),
  disconnect: (step, { clients, now }) => clients.disconnect(step, now),
  // Its assertions are planned beforehand.
  check() {},
  race: inexpressible,
  schedule: inexpressible,
};
