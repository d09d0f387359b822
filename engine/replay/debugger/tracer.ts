import type { HoldPoint } from "../../core/program";
import type { Binary } from "./binary";
import { GdbError, type Gdb } from "./gdb";
import { Inferior, type CallFrame } from "./inferior";

export interface Route {
  /** Passed in turn. Empty means now. */
  points: HoldPoint[];
  /** These three narrow the last point. */
  hit: number;
  caller: string | null;
  slot: string | null;
  /** Raise this error at the end of the route instead of staying there. */
  error: string | null;
  /** Gets the stack, outermost function first. */
  onReached: (stack: string[]) => void;
}

/** A call whose return is awaited. */
interface OpenCall {
  returnsTo: number;
  callers: string[];
  slot: string | null;
}

interface Progress {
  route: Route;
  next: number;
  hits: number;
  open: OpenCall | null;
}

/** Takes one server process along routes of function entries and returns. */
export class Tracer {
  held = false;
  /** Kept stopped in a nap, so that its timer does not fire. Unlike a hold, it is not part of the run. */
  parked = false;
  /** Whether it has let go of the process, or the process has ended. */
  finished = false;
  /** Counts its work, for whoever waits for quiet. */
  started = 0;
  completed = 0;
  failure: Error | null = null;
  private inferior!: Inferior;
  private routes: Progress[] = [];
  private queue: Promise<void> = Promise.resolve();
  /** Calls that came back together with the last awaited return, through tail calls. */
  private returned: CallFrame[] = [];

  constructor(
    readonly gdb: Gdb,
    private readonly binary: Binary,
    readonly pid: number,
    onAttached: () => void,
  ) {
    gdb.onStop = (gone): void => {
      if (gone) [this.finished, this.held] = [true, false];
      else void this.enqueue(() => this.atBreakpoint());
    };
    void this.enqueue(async () => {
      await gdb.attach(pid);
      onAttached();
      this.inferior = new Inferior(gdb, binary, pid);
    });
  }

  get stopped(): boolean {
    return this.held || this.parked;
  }

  /** A hold replaces the last hold, and an error the last error. */
  follow(route: Route): Promise<void> {
    return this.enqueue(async () => {
      await this.gdb.interrupt();
      // It may be asleep inside that function, and then the way up the stack leads through libc.
      if (route.points[0]?.after) await this.gdb.command("sharedlibrary libc");
      const { calls } = await this.inferior.where();
      const progress: Progress = { route, next: 0, hits: 0, open: null };
      const isHold = route.error === null;
      this.routes = this.routes.filter((other) => (other.route.error === null) !== isHold);
      if (isHold) this.held = false;
      this.routes.push(progress);
      await this.advance(progress, calls);
      await this.goOn();
    });
  }

  /** Ends the hold. An armed error stays unless `entirely`. */
  release(entirely: boolean): Promise<void> {
    return this.enqueue(async () => {
      await this.gdb.interrupt();
      this.routes = this.routes.filter(({ route }) => !entirely && route.error !== null);
      this.held = false;
      if (entirely) this.parked = false;
      await this.goOn();
    });
  }

  setParked(parked: boolean): Promise<void> {
    return this.enqueue(async () => {
      await this.gdb.interrupt();
      this.parked = parked;
      await this.goOn();
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    this.started++;
    this.queue = this.queue
      .then(() => (this.finished || this.failure ? undefined : work()))
      .catch((error: Error) => {
        // The process may end at any moment, and then gdb refuses what is asked about it.
        if (error instanceof GdbError && this.gdb.state === "detached") this.finished = true;
        else this.failure = error;
      })
      .finally(() => this.completed++);
    return this.queue;
  }

  private async atBreakpoint(): Promise<void> {
    if (this.gdb.state !== "stopped" || this.held) return;
    const { address, calls } = await this.inferior.where();
    this.returned = [];
    for (const progress of [...this.routes]) {
      const point = progress.route.points[progress.next];
      const entered = this.binary.entriesOf(point.name).includes(address);
      let call: OpenCall | null = null;
      if (entered) {
        const slot = progress.route.slot && (await this.inferior.slotArgument(point.name));
        call = { returnsTo: calls[0].returnsTo, callers: calls.slice(1).map(nameOf), slot };
        if (point.after) [progress.open, call] = [call, null];
      } else if (progress.open?.returnsTo === address) {
        [call, progress.open] = [progress.open, null];
        const outer = this.binary.calledBefore(address);
        if (outer !== null && outer !== point.name) {
          this.returned = [{ name: outer, returnsTo: address }];
        }
      }
      if (call && (await this.passes(progress, call))) await this.advance(progress, calls);
    }
    await this.goOn();
  }

  private async passes(progress: Progress, call: OpenCall): Promise<boolean> {
    const { points, caller, slot, hit } = progress.route;
    if (progress.next === points.length - 1) {
      if (caller !== null && !call.callers.includes(caller)) return false;
      if (slot !== null && slot !== (call.slot ?? (await this.inferior.ownSlot()))) return false;
      if (++progress.hits < hit) return false;
    }
    progress.next++;
    return true;
  }

  /** Looks at the next point of a route from where the process stands. */
  private async advance(progress: Progress, calls: CallFrame[]): Promise<void> {
    const { route } = progress;
    const point = route.points[progress.next];
    if (point === undefined) {
      this.routes = this.routes.filter((other) => other !== progress);
      route.onReached(calls.map(nameOf).reverse());
      if (route.error === null) this.held = true;
      else await this.inferior.raiseError(route.error);
    } else if (point.after && this.returned[0]?.name === point.name) {
      const [{ returnsTo }] = this.returned.splice(0);
      const call = { returnsTo, callers: calls.map(nameOf), slot: null };
      if (await this.passes(progress, call)) await this.advance(progress, calls);
    } else if (point.after) {
      const level = calls.findIndex(({ name }) => name === point.name);
      if (level < 0) return;
      const callers = calls.slice(level + 1).map(nameOf);
      progress.open = { returnsTo: calls[level].returnsTo, callers, slot: null };
    }
  }

  private async goOn(): Promise<void> {
    if (this.stopped) return;
    if (this.routes.length === 0) {
      await this.gdb.detach();
      this.finished = true;
      return;
    }
    const addresses = this.routes.flatMap(({ route, next, open }) => [
      ...this.binary.entriesOf(route.points[next].name),
      ...(open ? [open.returnsTo] : []),
    ]);
    await this.inferior.breakAt(addresses);
    await this.gdb.resume();
  }
}

function nameOf(frame: CallFrame): string {
  return frame.name;
}
