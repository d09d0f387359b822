import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LogLine } from "../../core/result";
import { childrenOf, isToldToEnd, signalProcess, titleOf } from "../host/processes";
import { SUPERUSER, type Lab } from "../lab";
import { BASE_SETTINGS, configurationText } from "./configuration";
import { Connection, PORT, type Endpoint, type Rows } from "./connection";
import { MONITOR, parseLog } from "./server-log";

/** What a server needs of the cluster around it. */
export interface Surroundings {
  lab: Lab;
  onTraffic: () => void;
  quiet: () => Promise<void>;
}

const KILL_AFTER_MS = 10_000;

/** One node: a data directory, and its postmaster while it runs. */
export class Server {
  readonly settings: Record<string, string>;
  upstream: Server | null = null;
  /** The folder in which it finds its upstream's socket, or a link to it. */
  upstreamSocket: string | null = null;
  /** Processes that the lab keeps stopped while they are idle, so that no timer of theirs fires. */
  readonly parked = new Set<number>();
  /** While a shutdown hangs: what is to be done once it is over. */
  afterStop: (() => Promise<void>)[] | null = null;
  private postmaster: ChildProcess | null = null;
  private monitor: Connection | null = null;
  private monitorBusy = false;
  private logOffset = 0;

  /** The data directory also holds the socket. */
  constructor(
    readonly name: string,
    readonly folder: string,
    private readonly around: Surroundings,
  ) {
    this.settings = { ...BASE_SETTINGS, unix_socket_directories: folder };
    // The model has no I/O workers to list in pg_stat_activity.
    if (around.lab.installation.major >= 18) this.settings.io_method = "sync";
  }

  get pid(): number | null {
    return this.postmaster?.pid ?? null;
  }

  get isStandby(): boolean {
    return existsSync(join(this.folder, "standby.signal"));
  }

  children(): number[] {
    return this.pid === null ? [] : childrenOf(this.pid);
  }

  /** Background processes, by the start of their title. */
  findAll(role: string): number[] {
    return this.children().filter((pid) =>
      titleOf(pid)
        .replace(/^postgres: (\S+: )?/, "")
        .startsWith(role),
    );
  }

  find(role: string): number | null {
    return this.findAll(role)[0] ?? null;
  }

  connect(endpoint: Omit<Endpoint, "socketFolder">): Connection {
    return new Connection({ ...endpoint, socketFolder: this.folder }, this.around.onTraffic);
  }

  writeSettings(): void {
    const file = join(this.folder, "postgresql.conf");
    this.around.lab.workspace.writeFile(file, configurationText(this.settings));
  }

  /** What ALTER SYSTEM has written. */
  get alterations(): string {
    return readFileSync(join(this.folder, "postgresql.auto.conf"), "utf8");
  }

  set alterations(text: string) {
    this.around.lab.workspace.writeFile(join(this.folder, "postgresql.auto.conf"), text);
  }

  /** As the statement would, but it needs no running server and no lock. */
  alterSystem(settings: Record<string, string>): void {
    this.alterations += configurationText(settings);
  }

  signal(signal: NodeJS.Signals): void {
    this.postmaster?.kill(signal);
  }

  async start(): Promise<void> {
    if (this.postmaster) return;
    const { workspace, installation } = this.around.lab;
    this.writeSettings();
    const log = openSync(`${this.folder}.log`, "a", 0o600);
    // A scenario's primary_conninfo names no host, and libpq's default would be somebody's server.
    const env = {
      PGHOST: this.upstreamSocket ?? this.folder,
      PGPORT: String(PORT),
      PGUSER: SUPERUSER,
    };
    const child = workspace.spawn(
      installation.postgres,
      ["-D", this.folder],
      ["ignore", log, log],
      env,
    );
    closeSync(log);
    const onEnd = (): void => {
      this.postmaster = null;
      this.parked.clear();
      this.around.onTraffic();
    };
    this.postmaster = child.on("error", onEnd).on("exit", onEnd);
    await this.around.quiet();
    // It would log a standby snapshot every 15 seconds.
    const writer = this.find("background writer");
    if (writer !== null) this.park(writer);
    // A signal that overtook SIGSTOP would no longer show as pending.
    await this.around.quiet();
  }

  park(pid: number): void {
    this.parked.add(pid);
    signalProcess(pid, "SIGSTOP");
  }

  unpark(pid: number): void {
    if (this.parked.delete(pid)) signalProcess(pid, "SIGCONT");
  }

  /** Lets parked processes go on that have been told to end. Returns whether there were any. */
  unparkSignalled(): boolean {
    const signalled = [...this.parked].filter(isToldToEnd);
    for (const pid of signalled) this.unpark(pid);
    return signalled.length > 0;
  }

  /**
   * Runs the lab's own SQL, in a database that no scenario uses. Null if the server is down, or
   * if the query has to wait for a lock of a held process.
   */
  async ask(sql: string): Promise<Rows | null> {
    if (this.pid === null || this.monitorBusy) return null;
    if (this.monitor === null || this.monitor.closed) {
      this.monitor = this.connect({ database: "template1", applicationName: MONITOR });
    }
    this.monitorBusy = true;
    const answer = this.monitor
      .query(sql)
      .catch(() => null)
      .finally(() => (this.monitorBusy = false));
    // Nearly every answer is there long before it is worth watching for a blocked query.
    while (this.monitorBusy) {
      let timer: NodeJS.Timeout | undefined;
      await Promise.race([answer, new Promise((resolve) => (timer = setTimeout(resolve, 100)))]);
      clearTimeout(timer);
      if (this.monitorBusy) await this.around.quiet();
      if (this.monitorBusy) return null;
    }
    return answer;
  }

  closeMonitor(): void {
    this.monitor?.close();
  }

  /** The lines logged since the last call. */
  takeLog(): LogLine[] {
    if (!existsSync(`${this.folder}.log`)) return [];
    const bytes = readFileSync(`${this.folder}.log`);
    const text = bytes.toString("utf8", this.logOffset);
    this.logOffset = bytes.length;
    return parseLog(this.name, text);
  }

  hasLogged(text: string): boolean {
    return readFileSync(`${this.folder}.log`).includes(text, this.logOffset);
  }

  /** An immediate stop, which unlike SIGKILL gives back the shared memory. */
  async destroy(): Promise<void> {
    this.closeMonitor();
    if (this.postmaster?.pid === undefined) return;
    const exited = once(this.postmaster, "exit");
    this.signal("SIGQUIT");
    for (const pid of this.parked) signalProcess(pid, "SIGCONT");
    const timer = setTimeout(() => {
      for (const pid of this.children()) signalProcess(pid, "SIGKILL");
      this.signal("SIGKILL");
    }, KILL_AFTER_MS);
    await exited;
    clearTimeout(timer);
  }
}
