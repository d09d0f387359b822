import { sqlString } from "../../core/words";
import { refuse } from "../../core/diagnostics";
import type { Session, SqlStep, Statement } from "../../scenario/scenario";
import { call, escaped, nodeVariable, perlString } from "./perl";
import { outputOf, statementsOf, type Assertion, type Plan } from "./plan";
import { processCondition, waitUntil } from "./processes";
import type { Script } from "./script";
import { isDecoding, processIndex, resultOf, stepsOf, type Stage } from "./timeline";

/** Statements whose effect ends with their connection. */
const OF_A_SESSION =
  /^\s*(BEGIN|START\s|SET|LOCK)|\b(set_config|pg_backend_pid|\w+_set_local)\s*\(/i;
/** Statements that leave no WAL unflushed, outside a transaction. */
const FLUSHING =
  /^\s*(CHECKPOINT|COMMIT|INSERT|UPDATE|DELETE|CREATE|DROP|ALTER|TRUNCATE)|\bpg_(switch_wal|promote|create_\w+|copy_\w+)\s*\(/i;

export interface Psql extends Session {
  variable: string;
  declared: boolean;
  open: boolean;
  used: boolean;
  inTransaction: boolean;
  /** What it was sent and may not have finished. */
  queue: Statement[];
}

/** Statements as calls of `safe_psql`, or on a background psql where they need one. */
export class Sessions {
  private readonly all: Psql[];
  private readonly reads: NonNullable<Assertion["reads"]>[];

  constructor(
    private readonly plan: Plan,
    private readonly script: Script,
    assertions: Assertion[],
  ) {
    this.reads = assertions.flatMap(({ reads }) => reads ?? []);
    this.all = plan.scenario.sessions.map((session, index, all) => {
      const isPlain =
        /^\w+$/.test(session.name) && all.findIndex(({ name }) => name === session.name) === index;
      const variable = isPlain ? `$psql_${session.name}` : `$psql${index + 1}`;
      return {
        ...session,
        variable,
        declared: false,
        open: false,
        used: false,
        inTransaction: false,
        queue: [],
      };
    });
  }

  /** Those that may be at work. */
  get busy(): Psql[] {
    return this.all.filter(({ queue }) => queue.length > 0);
  }

  find(node: string, name: string): Psql | undefined {
    return this.all.find((psql) => psql.node === node && psql.name === name);
  }

  open(psql: Psql): void {
    if (psql.open) return;
    const { variable, node, name, database, declared } = psql;
    const replicates = this.statementsOf(psql).some(({ tree }) => tree === null);
    this.script.add(
      call(`${declared ? "" : "my "}${variable} = ${nodeVariable(node)}->background_psql`, [
        perlString(database),
        "on_error_stop => 0",
        ...(replicates ? ["replication => 'database'"] : []),
      ]),
      call(`${variable}->query_safe`, [perlString(`SET application_name = ${sqlString(name)}`)]),
    );
    Object.assign(psql, { declared: true, open: true, used: false, inTransaction: false });
  }

  /** `mayBlock`: a fix that the model does not know may make it wait. `mayFail`: or fail. */
  send(step: SqlStep, before: Stage, now: Stage, mayBlock: boolean, mayFail: boolean): void {
    const statement = now.statement!;
    const psql = this.find(step.node, step.session)!;
    const results = now.moments.map((moment) => resultOf(moment, statement));
    const isRead = this.isRead(statement) || statement.source.gset !== null;
    const waits = psql.queue.length > 0 || results.includes(undefined) || (mayBlock && !isRead);
    if (waits && statement.source.gset !== null)
      refuse(statement.range, "a test cannot take variables from a statement that has to wait");
    if (waits || psql.open || this.needsConnection(psql)) {
      this.open(psql);
      if (waits || this.ends(psql, before, now)) return this.start(psql, statement);
      this.run(psql, statement);
    } else {
      this.runAlone(psql, statement, mayFail || results.some((result) => result!.error));
    }
    this.keepVariables(statement, results[0]!.columns);
    this.noteWal(psql, statement, before, now);
  }

  /** SQL that is true of its row once it has run all that it was sent. */
  finished({ queue }: Psql): string {
    return `state ~ '^idle' AND query ~* ${sqlString(keyword(queue.at(-1)!))}`;
  }

  started({ queue }: Psql): string {
    return `state = 'active' AND query ~* ${sqlString(queue.map(keyword).join("|"))}`;
  }

  /** Whether an assertion needs the result of something that it was sent. */
  isAwaited({ queue }: Psql): boolean {
    return queue.some((statement) => this.isRead(statement));
  }

  /** Whether its backend exits between two stages, in any run. */
  ends({ node, name }: Psql, before: Stage, now: Stage): boolean {
    return now.moments.some((moment, run) =>
      stepsOf(before.moments[run], moment, node, name).some(({ marks }) =>
        marks.some(({ kind }) => kind === "exit"),
      ),
    );
  }

  /** Waits for all that it was sent. */
  collect(psql: Psql, before: Stage, now: Stage): void {
    const { variable, queue, node, name } = psql;
    const read = queue.filter((statement) => this.isRead(statement));
    this.refuseMixedOutput(queue, read, now);
    const ends = this.ends(psql, before, now);
    const answer = ends ? `eval { ${variable}->quit }` : `${variable}->query('')`;
    const { out, err } = outputOf(this.plan.scenario, read[0]);
    if (read.length === 0) this.script.add(`${answer};`);
    else if (ends)
      this.script.add(`${answer};`, `my (${out}, ${err}) = @${variable}{qw(stdout stderr)};`);
    else this.script.add(`my ${out} = ${answer};`, `my ${err} = ${variable}->{stderr};`);
    if (ends) {
      const rows = `FROM pg_stat_activity WHERE ${processCondition(this.plan, name)}`;
      this.script.add(waitUntil(node, `SELECT count(*) = 0 ${rows}`));
    }
    psql.open = !ends;
    psql.used = read.length > 0 || psql.used;
    for (const statement of queue.splice(0)) this.noteWal(psql, statement, before, now);
  }

  /** Idle sessions whose backend has gone. */
  dropEnded(before: Stage, now: Stage): void {
    for (const psql of this.all)
      if (psql.open && psql.queue.length === 0 && this.ends(psql, before, now))
        this.collect(psql, before, now);
  }

  forget(node: string): void {
    for (const psql of this.all.filter((each) => each.node === node))
      Object.assign(psql, { open: false, queue: [] });
  }

  quit(): void {
    const idle = this.all.filter(({ open, queue }) => open && queue.length === 0);
    const names = idle.map(({ variable }) => variable);
    if (names.length > 0)
      this.script.add(
        names.length > 1 ? `$_->quit foreach ${names.join(", ")};` : `${names[0]}->quit;`,
      );
  }

  private statementsOf({ node, name }: Psql): Statement[] {
    return this.plan.scenario.steps.flatMap((step) =>
      step.kind === "sql" && step.node === node && step.session === name ? step.statements : [],
    );
  }

  private isRead(statement: Statement): boolean {
    return this.reads.some((reads) => reads.statement === statement);
  }

  /** Whether it matters that its statements come from one backend, of its name. */
  private needsConnection(psql: Psql): boolean {
    const { node, name } = psql;
    const { scenario, stages } = this.plan;
    const owns = stages.some(({ moments }) =>
      moments.some(({ run, nodes, processes }) => {
        const index = processIndex(run, node, name);
        const isOwn = (pid: unknown): boolean => run.trace.pids[Number(pid)] === index;
        return (
          processes[index]?.state === "idle" &&
          nodes[node].slots.some((slot) => isOwn(slot.active_pid))
        );
      }),
    );
    return (
      owns ||
      this.statementsOf(psql).some(({ text, tree }) => tree === null || OF_A_SESSION.test(text)) ||
      statementsOf(scenario).some(
        ({ text }) => text.includes("pg_stat_activity") && text.includes(sqlString(name)),
      ) ||
      scenario.steps.some((step) => "who" in step && step.node === node && step.who.name === name)
    );
  }

  /** What psql is given, as Perl. Variables are Perl's, since all sessions share them. */
  private input(statement: Statement, prefix: string = "", suffix: string = ""): string {
    const isVerbose = this.reads.some((reads) => reads.statement === statement && reads.verbose);
    const { source, text } = statement;
    const start = (isVerbose ? "\\set VERBOSITY verbose\n" : "") + prefix;
    if (source.variables.length === 0 && !start && !suffix) return perlString(text);
    const parts = source
      .withVariables(({ name, quoted }) => (quoted ? `'\0${name}\0'` : `\0${name}\0`))
      .split("\0")
      .map((part, n) => (n % 2 === 1 ? `$var{${part}}` : escaped(part)));
    return `"${escaped(start)}${parts.join("")}${escaped(suffix)}"`;
  }

  private runAlone({ node, database }: Psql, statement: Statement, mayFail: boolean): void {
    const { out, err } = outputOf(this.plan.scenario, statement);
    const args = [perlString(database), this.input(statement)];
    const { gset, variables } = statement.source;
    if (this.isRead(statement) || gset !== null)
      this.script.add(call(`my (undef, ${out}, ${err}) = ${nodeVariable(node)}->psql`, args));
    else if (mayFail || variables.length > 0)
      this.script.add(call(`${nodeVariable(node)}->${mayFail ? "psql" : "safe_psql"}`, args));
    else
      this.script.sql(
        node,
        database,
        statement.text,
        keyword(statement) === "pg_log_standby_snapshot",
      );
  }

  private run(psql: Psql, statement: Statement): void {
    const { out, err } = outputOf(this.plan.scenario, statement);
    const isRead = this.isRead(statement);
    this.clearErrors(psql, statement);
    const result = isRead || statement.source.gset !== null ? `my ${out} = ` : "";
    this.script.add(call(`${result}${psql.variable}->query`, [this.input(statement)]));
    if (isRead) this.script.add(`my ${err} = ${psql.variable}->{stderr};`);
  }

  private start(psql: Psql, statement: Statement): void {
    const { variable, queue } = psql;
    const earlier = this.statementsOf(psql);
    const previous = earlier[earlier.indexOf(statement) - 1];
    // Until it starts, pg_stat_activity would show the one before it as finished.
    if (queue.length === 0 && psql.used && previous && keyword(previous) === keyword(statement))
      this.script.add(`${variable}->query('');`);
    this.clearErrors(psql, statement);
    if (queue.length === 0 && !this.isRead(statement)) {
      const input = this.input(statement, "\\echo started\n", ";\n");
      this.script.add(call(`${variable}->query_until`, ["qr/started/", input]));
    } else {
      const input = this.input(statement, "", ";\n");
      this.script.add(`${variable}->{stdin} .= ${input};`, `${variable}->{run}->pump_nb;`);
    }
    queue.push(statement);
  }

  private clearErrors(psql: Psql, statement: Statement): void {
    if (psql.used && this.isRead(statement)) this.script.add(`${psql.variable}->{stderr} = '';`);
    psql.used = true;
  }

  private keepVariables(statement: Statement, columns: string[]): void {
    const { gset } = statement.source;
    if (gset === null || columns.length === 0) return;
    const names = columns.map((column) => perlString(gset + column));
    const { out } = outputOf(this.plan.scenario, statement);
    this.script.add(`@var{ ${names.join(", ")} } = split /\\|/, ${out}, -1;`);
  }

  private noteWal(psql: Psql, { text }: Statement, before: Stage, now: Stage): void {
    if (/^\s*(BEGIN|START\s)/i.test(text)) psql.inTransaction = true;
    else if (/^\s*(COMMIT|END|ABORT|ROLLBACK\s*$|PREPARE)/i.test(text)) psql.inTransaction = false;
    const [old, current] = [before, now].map(({ moments }) => moments[0].nodes[psql.node]);
    const hasGrown = current.state === "primary" && old.wal_end_lsn !== current.wal_end_lsn;
    if (hasGrown && (psql.inTransaction || !FLUSHING.test(text))) this.script.unflushed = psql.node;
  }

  /** psql's output does not say where one statement's ends and the next one's begins. */
  private refuseMixedOutput(queue: Statement[], read: Statement[], { moments }: Stage): void {
    const others = queue.filter((statement) => statement !== read[0]);
    const readsRows = this.reads.some(({ statement, rows }) => statement === read[0] && rows);
    const interferes = (other: Statement): boolean =>
      readsRows ||
      isDecoding(other) ||
      this.isRead(other) ||
      moments.some((at) => resultOf(at, other)?.error);
    if (read.length > 0 && others.some(interferes))
      refuse(
        read[0].range,
        "a test cannot tell this statement's result from those queued with it; give it a session of its own",
      );
  }
}

/** A word by which pg_stat_activity tells a statement from its neighbours. */
function keyword({ functions, text }: Statement): string {
  return /\w*/.exec(functions[0]?.name ?? text)![0];
}
