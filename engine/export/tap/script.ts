import { call, comment, nodeVariable, perlString } from "./perl";

/** The model flushes WAL after each step, and there is no SQL that only flushes. */
const FLUSH = "SELECT pg_logical_emit_message(false, 'flush', '', true)";

/** The lines of a test. Statements that need no session of their own share a call. */
export class Script {
  private readonly lines: string[] = [];
  private batch: { node: string; database: string; statements: string[] } | null = null;
  /** The node whose WAL must be flushed before the test goes on. */
  unflushed: string | null = null;

  /** `ownDatabase` takes the test's own WAL records. */
  constructor(readonly ownDatabase: string) {}

  add(...lines: string[]): void {
    if (lines.length === 0) return;
    this.flushWal();
    this.endBatch();
    this.lines.push(...lines);
  }

  /** `keepsUnflushed` is for a statement that only adds to the WAL. */
  sql(node: string, database: string, sql: string, keepsUnflushed: boolean = false): void {
    if (!keepsUnflushed) this.flushWal();
    if (this.batch?.node !== node || this.batch.database !== database) this.endBatch();
    (this.batch ??= { node, database, statements: [] }).statements.push(sql);
  }

  paragraph(remark?: string): void {
    this.add("", ...(remark ? [comment(remark)] : []));
  }

  /** What `write` adds is returned instead. */
  capture(write: () => void): string[] {
    const start = this.finish().length;
    write();
    return this.finish().splice(start);
  }

  finish(): string[] {
    this.flushWal();
    this.endBatch();
    return this.lines;
  }

  private flushWal(): void {
    const node = this.unflushed;
    this.unflushed = null;
    if (node !== null) this.sql(node, this.ownDatabase, FLUSH);
  }

  private endBatch(): void {
    if (this.batch === null) return;
    const { node, database, statements } = this.batch;
    const sql =
      statements.length === 1 ? statements[0] : statements.map((each) => `\n\t${each}`).join(";");
    this.lines.push(call(`${nodeVariable(node)}->safe_psql`, [database, sql].map(perlString)));
    this.batch = null;
  }
}
