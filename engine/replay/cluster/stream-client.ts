import { sqlString } from "../../core/words";
import type { AckStep, ConnectStep } from "../../scenario/scenario";
import type { Connection } from "./connection";
import { readMessage } from "./decoded-message";
import { lsnText, lsnBytes } from "./lsn";
import type { Server } from "./server";

/** The part of node-postgres's connection that speaks COPY, which its typings leave out. */
interface CopyChannel {
  on(event: "copyData", listener: (message: { chunk: Buffer }) => void): void;
  sendCopyFromChunk(chunk: Buffer): void;
}

const WAL_DATA_HEADER = 25;
/** A walsender that waits to shut down pings again as soon as it is answered. */
const PONG_GAP_MS = 300;

/** A streaming consumer that acknowledges only when it is told to. */
export class StreamClient {
  server: Server | null = null;
  paused = false;
  /** Over all its connections. */
  readonly changes: string[] = [];
  private connection: Connection | null = null;
  private command = "";
  private logical = false;
  private plugin: string | null = null;
  private received = 0;
  private lastChange = 0;
  private stored = 0;
  private acknowledged = [0, 0];
  private sawRows = false;
  private lastPong = 0;
  private pongTimer: NodeJS.Timeout | undefined;

  constructor(readonly name: string) {}

  get pid(): number | null {
    return this.connection?.pid ?? null;
  }

  /** Connects without streaming yet, so that its walsender can be held from the start. */
  async open(server: Server, step: ConnectStep): Promise<void> {
    this.close();
    const slots = await server.ask(
      "SELECT slot_name, slot_type, coalesce(restart_lsn, CASE WHEN pg_is_in_recovery() " +
        "THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_flush_lsn() END), plugin FROM pg_replication_slots",
    );
    const [, type, restart = null, plugin = null] =
      slots?.rows.find(([name]) => name === step.slot) ?? [];
    [this.logical, this.plugin] = [(step.stream ?? type) === "logical", plugin];
    const fromSlot = this.logical ? 0 : lsnBytes(restart);
    const start = lsnText((step.from === "stored" && this.stored) || fromSlot);
    const slot = `"${step.slot.replaceAll('"', '""')}"`;
    this.command = `START_REPLICATION SLOT ${slot} ${this.logical ? "LOGICAL" : "PHYSICAL"} ${start}`;
    const options = step.options.map(({ name, value }) => `"${name}" ${sqlString(value)}`);
    if (this.logical && options.length > 0) this.command += ` (${options.join(", ")})`;
    [this.server, this.received, this.acknowledged[0]] = [server, 0, 0];
    [this.paused, this.lastPong] = [false, 0];
    this.connection = server.connect({
      database: step.database,
      applicationName: this.name,
      replication: this.logical ? "database" : "true",
    });
    this.channel?.on("copyData", ({ chunk }) => this.receive(chunk));
  }

  stream(): void {
    const connection = this.connection;
    // The server logs why it refused or stopped.
    const close = (): void => connection?.close();
    connection?.query(this.command).then(close, close);
  }

  acknowledge({ position, store }: AckStep): void {
    const named = {
      received: this.received,
      "last-change": this.lastChange,
      previous: this.acknowledged[1],
      stored: this.stored,
    };
    const lsn = typeof position === "number" ? position : named[position];
    if (lsn === 0) return;
    if (store) this.stored = Math.max(this.stored, lsn);
    if (this.channel === null) return;
    this.acknowledged = [lsn, this.acknowledged[0]];
    this.report(lsn, lsn);
  }

  reportAgain(): void {
    const [lsn] = this.acknowledged;
    if (lsn !== 0) this.report(lsn, lsn);
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    this.connection?.client.connection.stream[paused ? "pause" : "resume"]();
  }

  /** Stops listening and hands over the open socket, for the caller to close in the end. */
  vanish(): Connection | null {
    const connection = this.connection;
    this.setPaused(true);
    this.connection = null;
    return connection;
  }

  close(): void {
    clearTimeout(this.pongTimer);
    this.connection?.close();
  }

  private get channel(): CopyChannel | null {
    if (this.connection === null || this.connection.closed) return null;
    return this.connection.client.connection as unknown as CopyChannel;
  }

  private receive(message: Buffer): void {
    const lsn = Number(message.readBigUInt64BE(1));
    if (message.toString("latin1", 0, 1) === "k") {
      this.received = Math.max(this.received, lsn);
      if (message[17] !== 0) this.pong();
    } else if (!this.logical) {
      this.lastChange = this.received = lsn + message.length - WAL_DATA_HEADER;
    } else {
      const { change, endsTransaction } = readMessage(
        message.subarray(WAL_DATA_HEADER),
        this.plugin,
      );
      this.received = Math.max(this.received, lsn);
      if (endsTransaction && this.sawRows) this.lastChange = lsn;
      if (change !== null) this.changes.push(change);
      this.sawRows = change !== null;
    }
  }

  /**
   * A flush position of 0 confirms nothing, and a shutdown then goes by the written position. So a
   * logical client gives only what it has acknowledged, and a physical one all that it has.
   */
  private pong(): void {
    const wait = this.logical ? this.lastPong + PONG_GAP_MS - Date.now() : 0;
    clearTimeout(this.pongTimer);
    if (wait > 0) this.pongTimer = setTimeout(() => this.pong(), wait);
    else {
      this.lastPong = Date.now();
      this.report(this.logical ? this.acknowledged[0] : this.received, 0);
    }
  }

  private report(written: number, flushed: number): void {
    const message = Buffer.alloc(34);
    message.write("r");
    message.writeBigUInt64BE(BigInt(written), 1);
    // What it has flushed, it has also applied.
    for (const offset of [9, 17]) message.writeBigUInt64BE(BigInt(flushed), offset);
    this.channel?.sendCopyFromChunk(message);
  }
}
