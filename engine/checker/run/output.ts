import { logLevels } from "../compiler/vocabulary";
import type { Machine } from "../machine/machine";
import type { CallOutput } from "../../core/program";
import type { LogLine, Row, StatementResult, Value } from "../../core/result";

interface Report {
  level: number;
  message: string;
  code: string;
  detail?: string;
  hint?: string;
}

interface Answer {
  calls: CallOutput[];
  rows: Row[];
  error: Report | null;
}

/** An ERROR, FATAL or PANIC, as far as a search knows it. */
export interface RaisedError {
  process: number;
  /** -1 outside a command. */
  command: number;
  where: string;
}

export function raisedError(m: Machine, where: number): RaisedError {
  return { process: m.process, command: m.queues.running(m.process), where: m.nameOf(where) };
}

export function errorKey({ process, command, where }: RaisedError): string {
  return `${process} ${command} ${where}`;
}

export function levelName(level: number): string {
  return Object.entries(logLevels).find(([, value]) => value === level)?.[0] ?? "LOG";
}

/** The server log and the statements' results. */
export class Output {
  readonly log: LogLine[] = [];
  readonly results: StatementResult[] = [];
  private readonly variables = new Map<string, string>();
  private readonly raised = new Map<number, Report>();
  private readonly lastErrors = new Map<number, Report>();
  private readonly answers = new Map<number, Answer>();

  constructor(
    private readonly m: Machine,
    private readonly currentStep: () => number | null,
  ) {}

  report(
    level: number,
    message: string,
    code: string | null,
    detail: string | null,
    hint: string | null,
  ): void {
    const report = {
      level,
      message,
      code: code || "XX000",
      ...(detail && { detail }),
      ...(hint && { hint }),
    };
    if (level === logLevels.ERROR) this.raised.set(this.m.process, report);
    else this.emit(report, true);
  }

  emitError(asFatal: boolean, toLog: boolean): void {
    const report = this.raised.get(this.m.process);
    if (report) this.emit(asFatal ? { ...report, level: logLevels.FATAL } : report, toLog);
  }

  private emit(report: Report, toLog: boolean): void {
    const { level, message, detail, hint } = report;
    const { node, backendType } = this.m.program.processes[this.m.process];
    const answer = this.answers.get(this.m.process);
    if (level >= logLevels.ERROR) this.lastErrors.set(this.m.process, report);
    if (answer && level >= logLevels.ERROR) answer.error ??= report;
    if (level <= logLevels.DEBUG1 || !toLog) return;
    this.log.push({
      node: this.m.program.nodes[node],
      process: backendType,
      level: levelName(level),
      message,
      ...(detail && { detail }),
      ...(hint && { hint }),
      step: this.currentStep(),
    });
  }

  lastError(process: number): string {
    const report = this.lastErrors.get(process);
    if (!report) return "";
    const { level, message, detail, hint } = report;
    return [
      `${levelName(level)}:  ${message}`,
      ...(detail ? [`DETAIL:  ${detail}`] : []),
      ...(hint ? [`HINT:  ${hint}`] : []),
    ].join("\n");
  }

  begin(): void {
    this.answers.set(this.m.process, { calls: [], rows: [], error: null });
  }

  row(row: Row): void {
    this.answers.get(this.m.process)?.rows.push(row);
  }

  callDone(value: Value): void {
    const answer = this.answers.get(this.m.process);
    const text =
      typeof value === "boolean" ? (value ? "t" : "f") : value === null ? null : String(value);
    answer?.calls.push({ value: text, rows: answer.rows.splice(0) });
  }

  /** Returns the result, if the command is a statement that has one. */
  end(command: number, answered: boolean): StatementResult | null {
    const { program, process } = this.m;
    const { shape, text, range, calls, mayEndEarly } = program.commands[command];
    const answer = this.answers.get(process);
    this.answers.delete(process);
    if (!answer || !answered || !shape) return null;
    if (!answer.error && !mayEndEarly && answer.calls.length < calls.length) return null;
    const { name, node } = program.processes[process];
    const { error: late, ...shaped } = answer.error
      ? { columns: [], rows: [], error: undefined }
      : shape(answer.calls, this.variables);
    const error: Report | null =
      answer.error ?? (late ? { level: logLevels.ERROR, ...late } : null);
    if (late && error) this.emit(error, true);
    const result: StatementResult = {
      node: program.nodes[node],
      session: name,
      sql: text ?? "",
      ...shaped,
      error: error && {
        code: error.code,
        message: error.message,
        ...(error.detail && { detail: error.detail }),
        ...(error.hint && { hint: error.hint }),
      },
      range,
      step: this.currentStep(),
    };
    this.results.push(result);
    return result;
  }
}
