import type { StatementResult } from "../../core/result";
import type { Psql } from "./psql";
import { QUIT, type Session as SessionSpec, type Statement } from "../../scenario/scenario";
import { serverError, type Connection } from "./connection";
import type { Server } from "./server";

/** A scenario's session: a queue of statements, and a backend that is replaced when it has died. */
export class Session {
  readonly queue: Statement[] = [];
  private connection: Connection | null = null;
  private running: Statement | null = null;

  constructor(
    readonly server: Server,
    private readonly spec: SessionSpec,
    private readonly psql: Psql,
    private readonly onResult: (result: StatementResult) => void,
  ) {}

  get name(): string {
    return this.spec.name;
  }

  get pid(): number | null {
    return this.connection?.pid ?? null;
  }

  get busy(): boolean {
    return this.running !== null;
  }

  open(): Connection {
    if (this.connection === null || this.connection.closed) {
      this.connection = this.server.connect({
        database: this.spec.database,
        applicationName: this.name,
        ...(this.spec.replication && { replication: "database" }),
      });
    }
    return this.connection;
  }

  /** Sends the next statement without waiting for its result. */
  sendNext(): void {
    const statement = this.queue.shift();
    if (statement === undefined) return;
    if (statement.tag === QUIT) return this.connection?.close();
    this.running = statement;
    const finish = (outcome: Pick<StatementResult, "columns" | "rows" | "error">): void => {
      if (this.running !== statement) return;
      this.running = null;
      this.psql.keep(statement, outcome);
      const { text: sql, range } = statement;
      this.onResult({
        node: this.server.name,
        session: this.name,
        sql,
        ...outcome,
        range,
        step: null,
      });
    };
    this.open()
      .execute(this.psql.textOf(statement))
      .then(
        (rows) => finish({ ...rows, error: null }),
        (error: unknown) => finish({ columns: [], rows: [], error: serverError(error) }),
      );
  }

  /** Its unfinished statements end with no result. */
  abandon(): void {
    this.running = null;
    this.queue.length = 0;
  }

  close(): void {
    this.abandon();
    this.connection?.close();
  }
}
