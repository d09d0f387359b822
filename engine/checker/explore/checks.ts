import { logLevels } from "../compiler/vocabulary";
import type { Machine } from "../machine/machine";
import type { Reporter } from "../machine/reporter";
import { statusOfAll } from "../machine/status";
import type { CheckOperation, Program } from "../../core/program";
import type { Observations } from "../../core/result";
import { describeNode } from "../run/node-views";
import { levelName } from "../run/output";

/** What the check at this operation sees when the current path is run with a trace. */
export type Tracer = (operation: number) => Observations | undefined;

export function checksAfterRace({ operations }: Program): CheckOperation[] {
  return operations
    .slice(operations.findIndex(({ kind }) => kind === "race"))
    .filter((operation) => operation.kind === "check");
}

function digest(before: number, parts: unknown): number {
  const text = JSON.stringify(parts);
  let hash = before ^ 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash || 1;
}

/**
 * The `check` steps after a race, as one more reader of the state. The log lines and results that they
 * ask about are hashed into words of it, so only schedules that differ in those stay apart.
 */
export class Checks {
  /** By all that a check has seen, whether it failed. */
  readonly outcomes = new Map<string, boolean>();
  /** By the hashes that stand for them. */
  private readonly histories = new Map<string, Observations | undefined>();
  private readonly logWords: string[][];
  /** Per command, whether a check asks for its result. */
  private readonly watched: boolean[];

  /** Without a tracer it only tells apart what the checks see, as the other threads of a search do. */
  constructor(
    private readonly m: Machine,
    private readonly tracer: Tracer | null,
  ) {
    const reads = checksAfterRace(m.program).map((check) => check.reads);
    const statements = reads.flatMap((each) => each.statements);
    this.logWords = reads.flatMap((each) => each.logWords);
    this.watched = m.program.commands.map(({ range }) =>
      statements.some(({ line, column }) => range?.line === line && range.column === column),
    );
  }

  get reporter(): Partial<Reporter> {
    const { m } = this;
    const answer = (...parts: unknown[]): void => {
      if (this.watched[m.queues.running(m.process)]) this.extend(m.resultWord(m.process), parts);
    };
    return {
      row: answer,
      callDone: answer,
      commandEnded: (command, answered): void => {
        if (this.watched[command]) this.extend(m.resultWord(m.process), answered);
      },
      report: (level, message, code, detail, hint): void => {
        const line = [m.process, level, message, code, detail, hint];
        if (level >= logLevels.ERROR) answer(line);
        const asked = this.isAskedFor(level, [message, detail, hint]);
        const raised = m.raisedWord(m.process);
        // An error reaches the log only if its handler emits it.
        if (level === logLevels.ERROR)
          m.afterObserving(() => m.store(raised, asked ? digest(0, line) : 0));
        else if (asked) this.extend(m.logWord, line);
      },
      emitError: (asFatal, toLog): void => {
        const raised = m.peek(m.raisedWord(m.process));
        answer(asFatal);
        if (raised !== 0 && toLog) this.extend(m.logWord, [raised, asFatal]);
      },
    };
  }

  private extend(word: number, parts: unknown): void {
    const { m } = this;
    m.afterObserving(() => m.write(word, digest(m.peek(word), parts)));
  }

  private isAskedFor(level: number, [message, detail, hint]: (string | null)[]): boolean {
    const { backendType } = this.m.program.processes[this.m.process];
    const levels = level === logLevels.ERROR ? [level, logLevels.FATAL] : [level];
    const text = [
      ...levels.map((each) => `${levelName(each)}: ${message}`),
      ...(detail ? [`DETAIL: ${detail}`] : []),
      ...(hint ? [`HINT: ${hint}`] : []),
    ]
      .map((line) => `${backendType} ${line}`)
      .join("\n")
      .replace(/ +/g, " ");
    return this.logWords.some((words) => words.every((word) => text.includes(word)));
  }

  /** Call it when the script comes to the check. */
  fails(operation: number, check: CheckOperation): boolean {
    const { m, tracer, histories, outcomes } = this;
    const { reads } = check;
    const nodes = Object.fromEntries(
      reads.nodes ? m.program.nodes.map((name, node) => [name, describeNode(m, node)]) : [],
    );
    const processes = reads.processes ? statusOfAll(m) : [];
    const results = m.program.processes.map((_, process) => m.peek(m.resultWord(process)));
    const history = [operation, m.peek(m.logWord), results].join();
    const key = history + JSON.stringify([nodes, processes]);
    if (!outcomes.has(key)) {
      const readsHistory = reads.costs || reads.logWords.length + reads.statements.length > 0;
      if (readsHistory && !histories.has(history)) histories.set(history, tracer?.(operation));
      const seen = { log: [], results: [], costs: {}, ...histories.get(history), nodes, processes };
      outcomes.set(key, tracer !== null && check.judge(seen).length > 0);
    }
    return outcomes.get(key)!;
  }
}
