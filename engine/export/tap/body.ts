import { refuse } from "../../core/diagnostics";
import type { RunResult } from "../../core/result";
import { decodedValues } from "../../scenario/check/judge";
import {
  BACKGROUND_PROCESSES,
  type CheckStep,
  type HoldStep,
  type NodeStep,
  type Scenario,
  type SqlStep,
  type StartStep,
  type Statement,
  type Step,
} from "../../scenario/scenario";
import { samePlace } from "../../analysis/counterexample/actions";
import { assertDecoded, finalAssertions, INVALID_SLOTS } from "./assertions";
import { checkLines } from "./checks";
import { call, comment, nodeVariable, perlString, sqlString } from "./perl";
import { PointPlan } from "./points";
import { followLines, settingLine } from "./setup";
import type { Part } from "./subroutines";
import {
  happened,
  isPolling,
  isSignalledWhileHeld,
  momentAfter,
  momentAt,
  statusOf,
  type Moment,
} from "./timeline";
import { awaitSql, backgroundWaits } from "./waits";

/** Within the time that poll_query_until allows by default. */
const LONGEST_WAIT_SECONDS = 170;

function commonTo(lines: string[], others: string[][]): string[] {
  return lines.filter((line) => others.every((other) => other.includes(line)));
}

/** The steps of a script as Perl. The model's run of it says which events to wait for. */
export class Body {
  readonly lines: string[] = [];
  readonly parts = new Set<Part>(["core"]);
  readonly plan = new PointPlan();
  comparesDecoding = false;
  private moment: Moment;
  private readonly upstreams = new Map<string, string>();
  private readonly stopped = new Set<string>();
  /** Holds in force, with how each keeps its process. */
  private holds: { node: string; who: string; by: "point" | "signal"; outlastsStop: boolean }[] =
    [];
  private readonly streaming = new Map<string, string>();
  private readonly variables = new Map<Statement, string>();
  private readonly wanted = new Set<Statement>();

  /** `references` are runs of the script in which nothing goes wrong. The test asks what all of them do. */
  constructor(
    private readonly scenario: Scenario,
    private readonly run: RunResult,
    private readonly references: RunResult[],
  ) {
    this.moment = momentAt(run, 0);
    for (const { name, follows } of scenario.nodes) if (follows) this.upstreams.set(name, follows);
    for (const step of scenario.steps) {
      for (const { subjects } of step.kind === "check" ? this.partsOf(step).flat() : []) {
        if (subjects.statement) this.wanted.add(subjects.statement);
      }
    }
    for (const [index, step] of scenario.steps.entries()) {
      this.lines.push("");
      if (step.kind !== "sql") this.lines.push(comment(step.text));
      this.add(step, index);
      this.reach(momentAfter(run, index), index);
    }
    this.finish();
  }

  /** The check as each correct build has it. */
  private partsOf(step: CheckStep): ReturnType<CheckStep["partsFor"]>[] {
    const runs = this.references.length > 0 ? this.references : [this.run];
    return runs.map(({ buildInfo }) => step.partsFor(buildInfo));
  }

  private addCheck(step: CheckStep): void {
    const [first, ...others] = this.partsOf(step).map((parts) =>
      parts.flatMap(({ expected, subjects }) => {
        const statement = subjects.statement && this.variables.get(subjects.statement);
        return checkLines(expected, subjects, statement ?? null, Object.keys(this.run.nodes));
      }),
    );
    this.lines.push(...commonTo(first, others));
  }

  private write(name: string, node: string, ...args: string[]): void {
    this.lines.push(call(name, [nodeVariable(node), ...args.map(perlString)]));
  }

  private add(step: Step, index: number): void {
    const node = nodeVariable(step.node);
    switch (step.kind) {
      case "sql":
        return this.addSql(step, index);
      case "hold":
      case "fail":
        return this.addHold(step, index);
      case "release":
        return this.release(step.node, step.who.name);
      case "write_wal":
        return void this.lines.push(`${node}->advance_wal(${step.segments});`);
      case "set":
        for (const setting of step.settings) {
          const line = settingLine(setting, this.upstreams.get(step.node));
          this.lines.push(call(`${node}->append_conf`, ["'postgresql.auto.conf'", line]));
        }
        if (this.stopped.has(step.node)) return;
        this.lines.push(
          `$loaded = ask(${node}, 'SELECT pg_conf_load_time()');`,
          `${node}->reload;`,
        );
        return void this.lines.push(`await(${node}, "SELECT pg_conf_load_time() > '$loaded'");`);
      case "crash":
      case "restart":
      case "stop":
        return this.addStop(step);
      case "start":
        return this.addStart(step);
      case "partition":
        return this.freeze(step.node, "walreceiver");
      case "heal":
        return this.release(step.node, "walreceiver");
      case "fail_saves":
      case "allow_saves": {
        const file = `${node}->data_dir . ${perlString(`/pg_replslot/${step.slot}/state.tmp`)}`;
        const fails = step.kind === "fail_saves";
        return void this.lines.push(
          fails ? call("append_to_file", [file, "''"]) : call("unlink", [file]),
        );
      }
      case "pass_time":
        if (step.seconds > LONGEST_WAIT_SECONDS) {
          refuse(
            step.range,
            `a test would have to wait this out; use timeouts that need at most ${LONGEST_WAIT_SECONDS}s`,
          );
        }
        this.lines.push(`$loaded = ask(${node}, 'SELECT now()');`);
        return void this.lines.push(
          `await(${node}, "SELECT now() - '$loaded' > '${step.seconds}s'");`,
        );
      case "connect":
        this.parts.add("clients");
        this.streaming.set(step.client, step.node);
        this.write("consume", step.node, step.client, step.slot, step.database, step.from);
        return void this.lines.push("settle();");
      case "ack": {
        const client = perlString(step.client);
        const isHeld = statusOf(this.moment, step.node, step.client)?.state === "held";
        if (!isHeld && this.streaming.has(step.client)) this.lines.push(`catch_up(${client});`);
        this.lines.push(
          call("acknowledge", [client, perlString(String(step.position)), step.store ? "1" : "0"]),
        );
        return void this.lines.push(`acknowledged(${client});`, "settle();");
      }
      case "pause":
        this.lines.push(`catch_up(${perlString(step.client)});`);
        return void this.streaming.delete(step.client);
      case "resume":
        return void this.streaming.set(step.client, step.node);
      case "disconnect":
        this.streaming.delete(step.client);
        if (step.silently) return;
        this.lines.push(`disconnect(${perlString(step.client)});`);
        if (statusOf(momentAfter(this.run, index), step.node, step.client)?.state === "held")
          return;
        return void this.lines.push(
          awaitSql(
            step.node,
            `SELECT count(*) = 0 FROM pg_stat_activity WHERE application_name = ${sqlString(step.client)}`,
          ),
        );
      case "check":
        return this.addCheck(step);
      case "race":
      case "schedule":
        refuse(
          step.range,
          "this schedule switches processes where no function begins or ends, so no injection point can stand there",
        );
    }
  }

  private addSql(step: SqlStep, index: number): void {
    for (const [position, statement] of step.statements.entries()) {
      for (const { name, args } of statement.functions) {
        if (name === "injection_points_attach") this.plan.noteNamed(String(args[0]));
      }
      const after = momentAfter(this.run, index, step.statements[position + 1]?.range);
      const status = statusOf(after, step.node, step.session);
      const args = [nodeVariable(step.node), perlString(step.session), perlString(statement.text)];
      if (step.database !== "postgres") args.push(`database => ${perlString(step.database)}`);
      if (isPolling(status)) {
        args.push("polls => 1");
      }
      const decodes =
        this.references.length > 0 &&
        statement.functions.some((each) => each.name.endsWith("_changes"));
      const variable =
        decodes || this.wanted.has(statement) ? `$statement${this.variables.size + 1}` : null;
      if (variable) this.variables.set(statement, variable);
      this.lines.push(call(variable ? `my ${variable} = run` : "run", args));
      this.reach(after, index);
    }
  }

  private addHold(step: HoldStep, index: number): void {
    const [node, who] = [step.node, step.who.name];
    if (step.points.length === 0) return this.freeze(node, who);
    const stop = this.run.holds.find(({ scenarioStep }) => scenarioStep === index)?.step;
    const locks =
      stop == null ? [] : (statusOf(momentAt(this.run, stop + 1), node, who)?.holds ?? []);
    if (
      step.kind === "hold" &&
      locks.some(({ lock, mode }) => lock === "ProcArrayLock" && mode === "exclusive")
    ) {
      refuse(
        step.range,
        `${who} would wait here holding ProcArrayLock, and then no session could run the SQL that wakes it`,
      );
    }
    this.parts.add("holds");
    const shielded = step.kind === "hold" && isSignalledWhileHeld(this.run, node, who);
    this.write(
      step.kind === "hold" ? "hold" : "fail_at",
      node,
      who,
      ...this.plan.routeOf(step, shielded),
    );
    if (step.kind === "fail") return;
    if (this.holds.some((held) => held.node === node && held.who === who && held.by === "signal")) {
      this.write("thaw", node, who);
    }
    this.holds = this.holds.filter((held) => held.node !== node || held.who !== who);
    this.holds.push({
      node,
      who,
      by: "point",
      outlastsStop: shielded || BACKGROUND_PROCESSES.includes(who),
    });
  }

  private freeze(node: string, who: string): void {
    this.parts.add("freezing");
    this.write("freeze", node, who);
    this.holds.push({ node, who, by: "signal", outlastsStop: true });
  }

  private release(node: string, who: string): void {
    for (const held of this.holds.filter((each) => each.node === node && each.who === who)) {
      this.write(held.by === "point" ? "release" : "thaw", node, who);
      if (held.by === "signal") this.lines.push("settle();");
      this.holds.splice(this.holds.indexOf(held), 1);
    }
    this.plan.release(node, who);
  }

  private addStop({ kind, node }: NodeStep): void {
    for (const { who, by, outlastsStop } of this.holds.filter((held) => held.node === node)) {
      if (by === "signal" || (kind !== "crash" && outlastsStop)) this.release(node, who);
      this.plan.release(node, who);
    }
    this.holds = this.holds.filter((held) => held.node !== node);
    for (const [client] of [...this.streaming].filter(([, on]) => on === node)) {
      this.streaming.delete(client);
      this.lines.push(`disconnect(${perlString(client)});`);
    }
    const invalid = this.moment.nodes[node].slots.some((slot) => slot.invalidation_reason !== null);
    const watches = invalid && kind !== "stop";
    if (watches)
      this.lines.push(
        `$invalid = ask(${nodeVariable(node)}, ${perlString(`${INVALID_SLOTS} ORDER BY 1`)});`,
      );
    this.write("stop", node, kind === "crash" ? "immediate" : "fast");
    if (kind === "stop") return void this.stopped.add(node);
    this.lines.push(`${nodeVariable(node)}->start;`);
    if (!watches) return;
    const revived = String.raw`"SELECT slot_name FROM pg_replication_slots
		WHERE invalidation_reason IS NULL AND slot_name = ANY (string_to_array('$invalid', E'\\n'))"`;
    this.lines.push(
      `is( ask(${nodeVariable(node)}, ${revived}),\n\t'',\n\t'slots that were seen invalid stay invalid');`,
    );
  }

  private addStart({ node, follows }: StartStep): void {
    if (follows !== null) {
      this.upstreams.set(node, follows);
      this.lines.push(...followLines(node, follows));
    }
    if (this.stopped.delete(node)) this.lines.push(`${nodeVariable(node)}->start;`);
  }

  /** Waits for what the model did on its way to `now`. */
  private reach(now: Moment, index: number): void {
    const waits = backgroundWaits(this.run, this.upstreams, this.moment, now);
    this.lines.push(...this.alsoWhenRight(waits, index));
    for (const { step, kind, process, point } of this.run.holds) {
      if (kind !== "hold" || point === "" || !happened(step, this.moment, now)) continue;
      const { node, name, role } = this.run.trace.processes[process];
      if (!this.holds.some((held) => held.node === node && held.who === name)) continue;
      const byItself = role !== "session" && name !== "checkpointer" ? ["in_background => 1"] : [];
      this.lines.push(call("is_stopped", [nodeVariable(node), perlString(name), ...byItself]));
    }
    this.awaitPolling(now);
    this.moment = now;
  }

  /** A correct server would wait for ever for what only the fault brings about. */
  private alsoWhenRight(waits: string[], index: number): string[] {
    const theirs = this.references
      .filter((reference) => reference !== this.run)
      .map((reference) => {
        const [before, after] = [momentAfter(reference, index - 1), momentAfter(reference, index)];
        return backgroundWaits(reference, this.upstreams, before, after);
      });
    return commonTo(waits, theirs);
  }

  /** A statement that waited without a wait event is done once the model's is. */
  private awaitPolling(now: Moment): void {
    for (const { node, name } of this.scenario.sessions) {
      const [before, after] = [statusOf(this.moment, node, name), statusOf(now, node, name)];
      if (!isPolling(before) || after?.state !== "idle" || this.stopped.has(node)) continue;
      const sql = `SELECT count(*) = 0 FROM pg_stat_activity WHERE application_name = ${sqlString(name)} AND state = 'active'`;
      this.lines.push(awaitSql(node, sql));
    }
  }

  private finish(): void {
    this.lines.push("");
    for (const { node, who } of [...this.holds]) this.release(node, who);
    for (const [statement, variable] of this.variables) {
      const right = this.references
        .at(0)
        ?.results.find(({ range }) => samePlace(range, statement.range));
      if (
        !right ||
        right.error ||
        !statement.functions.some((each) => each.name.endsWith("_changes"))
      )
        continue;
      this.comparesDecoding = true;
      this.lines.push(
        assertDecoded(
          variable,
          decodedValues(right),
          `every change arrives (line ${statement.range.line} of the scenario)`,
        ),
      );
    }
    const up = this.scenario.nodes
      .map(({ name }) => name)
      .filter((name) => !this.stopped.has(name));
    this.lines.push(...finalAssertions(this.scenario, this.run, up));
  }
}
