import { once } from "node:events";
import { chmodSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { PORT } from "./connection";

const SOCKET = `.s.PGSQL.${PORT}`;

/** A follower's way to its upstream, which can be cut in silence or kept shut for a moment. */
export class Link {
  partitioned = false;
  private readonly listener = createServer((socket) => this.accept(socket));
  private readonly sockets = new Set<Socket>();
  private backlog: { deliver: () => void; to: Socket | null }[] = [];

  /**
   * `mustWait` is asked before a follower's request goes through. It lets the lab attach to a
   * process that has only just been started, before that process has done anything.
   */
  constructor(
    readonly folder: string,
    private readonly upstreamFolder: () => string,
    private readonly mustWait: () => boolean,
    private readonly onTraffic: () => void,
  ) {}

  async listen(): Promise<void> {
    const path = join(this.folder, SOCKET);
    await once(this.listener.listen(path), "listening");
    // The server may run as another user than the lab. The folder keeps everyone else out.
    chmodSync(path, 0o666);
  }

  /** Delivers what has been kept back. Returns whether there was anything. */
  flush(): boolean {
    if (this.partitioned || this.backlog.length === 0) return false;
    for (const { deliver } of this.backlog.splice(0)) deliver();
    return true;
  }

  close(): void {
    this.listener.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private accept(follower: Socket): void {
    this.track(follower);
    let upstream: Socket | null = null;
    const reach = (): Socket => {
      if (upstream) return upstream;
      upstream = this.track(connect(join(this.upstreamFolder(), SOCKET)));
      upstream.on("data", (chunk) => this.pass(() => follower.write(chunk), false, follower));
      return upstream.on("close", () => {
        // What a walsender wrote into a cut link goes with it.
        if (this.partitioned) this.backlog = this.backlog.filter(({ to }) => to !== follower);
        this.pass(() => follower.end(), false);
      });
    };
    follower.on("data", (chunk) => this.pass(() => reach().write(chunk), this.mustWait()));
    follower.on("close", () => this.pass(() => upstream?.end(), false));
  }

  private pass(deliver: () => void, wait: boolean, to: Socket | null = null): void {
    this.onTraffic();
    if (this.partitioned || wait || this.backlog.length > 0) this.backlog.push({ deliver, to });
    else deliver();
  }

  private track(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => this.sockets.delete(socket));
  }
}
