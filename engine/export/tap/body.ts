import { refuse } from "../../core/diagnostics";
import { effectsOf, perform } from "../../scenario/effects";
import { countsDecodedRows } from "./checks";
import { Clients } from "./clients";
import { Holds } from "./holds";
import { call, nodeVariable, ownSql, perlString } from "./perl";
import type { Assertion, Plan } from "./plan";
import type { AddedPoint } from "./points";
import { Script } from "./script";
import { Sessions } from "./sessions";
import { Settler } from "./settle";
import { IN_A_TEST, type Context } from "./steps";

export interface Body {
  lines: string[];
  points: AddedPoint[];
  /** Those that were written. A test ends at one after which a faulty server cannot go on. */
  assertions: Assertion[];
}

/** A query of a node that is down, or a wait for one, dies. */
function assertStaysUp(
  { script, settler, upstreams, before, now }: Context,
  node: string,
  label: string,
): void {
  const upstream = upstreams.get(node);
  const correct = (stage: Context["now"]): Context["now"] => ({
    ...stage,
    moments: stage.moments.slice(1),
  });
  const waits = script.capture(() => {
    if (now.moments.length > 1) settler.settle(correct(before), correct(now));
    else if (upstream)
      script.add(`${nodeVariable(upstream)}->wait_for_replay_catchup(${nodeVariable(node)});`);
    script.add(`${nodeVariable(node)}->safe_psql('postgres', 'SELECT 1');`);
  });
  script.add(
    "my $is_up = eval {",
    ...waits.map((line) => `\t${line}`),
    "};",
    call("ok", ["$is_up", label]),
  );
}

function assertFinished({ script, sessions, settler }: Context, assertions: Assertion[]): void {
  const lines = assertions.flatMap(({ finishes = [], catches }) =>
    finishes.map(({ node, session }) => {
      const psql = sessions.find(node, session)!;
      const { functions, tag } = psql.queue.at(-1)!;
      const poll = call(
        `${nodeVariable(node)}->poll_query_until`,
        ["'postgres'", ownSql(settler.finishedQuery(psql))],
        "",
      );
      return call("ok", [poll, perlString(`${catches}: ${functions[0]?.name ?? tag} finishes`)]);
    }),
  );
  script.add(...new Set(lines));
}

function refuseUnaskedStop({ plan, now, stopped }: Context): void {
  const gone = plan.scenario.nodes.find(
    ({ name }) =>
      !stopped.has(name) && now.moments.some(({ nodes }) => nodes[name].state === "down"),
  );
  if (gone)
    refuse(
      plan.scenario.steps[now.step].range,
      `${gone.name} goes down here by itself, and a test cannot go on from that`,
    );
}

/** The steps of a script as Perl. `pointsDatabase` has the injection_points extension. */
export function writeBody(plan: Plan, assertions: Assertion[], pointsDatabase: string): Body {
  const { scenario, stages } = plan;
  const script = new Script(countsDecodedRows(assertions) ? "template1" : "postgres");
  const sessions = new Sessions(plan, script, assertions);
  const holds = new Holds(plan, script, pointsDatabase);
  const clients = new Clients(plan, script);
  const upstreams = new Map(
    scenario.nodes.flatMap(({ name, follows }) => (follows ? [[name, follows] as const] : [])),
  );
  const settler = new Settler(plan, script, sessions, holds, upstreams);
  const parts = {
    plan,
    script,
    sessions,
    holds,
    clients,
    settler,
    upstreams,
    stopped: new Set<string>(),
  };
  const written: Assertion[] = [];
  script.paragraph();
  for (const [index, now] of stages.entries()) {
    const due = assertions.filter(({ stage }) => stage === index);
    const life = due.find(({ lifeOf }) => lifeOf !== undefined);
    const lifeLabel = life
      ? perlString(
          `${life.catches}: ${life.lifeOf} ${life.catches === "server-stays-up" ? "stays up" : "shuts down"}`,
        )
      : null;
    const context: Context = { ...parts, before: stages[index - 1] ?? now, now, lifeLabel };
    const effects = index === 0 ? [] : effectsOf(scenario.steps[now.step]);
    for (const effect of effects) perform(IN_A_TEST, effect, context);
    if (life) {
      const isAsserted = effects.some(
        ({ kind, node }) => node === life.lifeOf && (kind === "startup" || kind === "shutdown"),
      );
      if (!isAsserted) assertStaysUp(context, life.lifeOf!, lifeLabel!);
      written.push(life);
      break;
    }
    refuseUnaskedStop(context);
    settler.settle(context.before, now);
    const hasGrown = ({ name }: { name: string }): boolean =>
      context.before.moments[0].nodes[name].wal_end_lsn !== now.moments[0].nodes[name].wal_end_lsn;
    if (scenario.nodes.some(hasGrown)) clients.catchUpAll(now);
    if (due.length > 0) script.paragraph();
    assertFinished(context, due);
    script.add(...new Set(due.flatMap(({ lines }) => lines)));
    written.push(...due);
    if (due.some(({ finishes }) => finishes)) break;
    script.add(
      ...new Set(assertions.flatMap(({ note }) => (note?.stage === index ? note.line : []))),
    );
    // What is left would assert nothing.
    if (assertions.every(({ stage }) => stage <= index)) break;
    if (due.length > 0) script.paragraph();
  }
  script.paragraph();
  holds.thawAll();
  if (!written.some(({ lifeOf }) => lifeOf)) sessions.quit();
  const lines = script.finish().filter((line, n, all) => line !== "" || all[n - 1] !== "");
  return { lines, points: holds.points.added, assertions: written };
}
