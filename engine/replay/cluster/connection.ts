import pg from "pg";
import { SUPERUSER } from "../lab";
import { MONITOR } from "./server-log";

export const PORT = 5432;

/** The lab's own statements wait for no standby, and no scenario's timeout ends them. */
const OF_MONITOR = " -c synchronous_commit=local -c statement_timeout=0 -c lock_timeout=0";

export interface Endpoint {
  socketFolder: string;
  database: string;
  applicationName: string;
  replication?: "true" | "database";
}

export interface Rows {
  columns: string[];
  rows: (string | null)[][];
}

export interface ServerError {
  code: string;
  message: string;
  detail?: string;
  hint?: string;
}

/** A failure that is not the server's own answer is given in libpq's words. */
export function serverError(error: unknown): ServerError {
  if (!(error instanceof pg.DatabaseError)) {
    return (error as NodeJS.ErrnoException).syscall === "connect"
      ? { code: "08001", message: "connection to server failed: Connection refused" }
      : { code: "08006", message: "server closed the connection unexpectedly" };
  }
  const { code = "XX000", message, detail, hint } = error;
  return { code, message, ...(detail && { detail }), ...(hint && { hint }) };
}

/** A connection over a Unix socket that leaves every value as the server's text. */
export class Connection {
  readonly client: pg.Client;
  readonly ready: Promise<unknown>;
  closed = false;

  /** `onTraffic` is called whenever the server has sent something. */
  constructor(endpoint: Endpoint, onTraffic: () => void) {
    // Everything is spelled out, so that no PG* variable can point it at another server.
    this.client = new pg.Client({
      host: endpoint.socketFolder,
      port: PORT,
      user: SUPERUSER,
      database: endpoint.database,
      application_name: endpoint.applicationName,
      options: `-c client_min_messages=notice${endpoint.applicationName === MONITOR ? OF_MONITOR : ""}`,
      ssl: false,
      replication: endpoint.replication ?? "false",
      types: { getTypeParser: () => (text: string) => text },
    } as pg.ClientConfig);
    const onClosed = (): void => {
      this.closed = true;
      onTraffic();
    };
    this.client.on("error", onClosed).on("end", onClosed);
    this.ready = this.client.connect();
    this.ready.catch(onClosed);
    this.client.connection.stream.on("data", onTraffic);
  }

  get pid(): number | null {
    return this.closed ? null : (this.client as unknown as { processID: number | null }).processID;
  }

  async query(text: string): Promise<Rows> {
    await this.ready;
    const { fields, rows } = await this.client.query({ text, rowMode: "array" });
    return { columns: fields.map(({ name }) => name), rows };
  }

  /** Like libpq, it reports an error only once the backend has cleaned up after it, or has gone. */
  async execute(text: string): Promise<Rows> {
    await this.ready;
    const { connection } = this.client;
    const over = new Promise<void>((resolve) => {
      const finish = (): void => {
        connection.off("readyForQuery", finish).off("end", finish);
        resolve();
      };
      connection.on("readyForQuery", finish).on("end", finish);
    });
    return this.query(text).finally(() => (this.closed ? undefined : over));
  }

  close(): void {
    this.closed = true;
    this.client.connection.stream.destroy();
  }
}
