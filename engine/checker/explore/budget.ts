import type { Progress } from "../../core/result";

export interface Limits {
  maxStates: number;
  maxSeconds: number;
  /** For the table of visited states. */
  maxMegabytes: number;
}

export const defaultLimits: Limits = { maxStates: Infinity, maxSeconds: 150, maxMegabytes: 2048 };

const progressMilliseconds = 100;

/** The clock of one exploration, and its progress reports. */
export class Budget {
  private readonly started = performance.now();
  private reported = -Infinity;
  private found: Progress["found"];
  private phase: Progress["phase"] | null = null;

  constructor(
    readonly limits: Limits,
    private readonly build: string,
    private readonly onProgress: ((progress: Progress) => void) | undefined,
  ) {}

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  /** Whether this share of the time is used up. */
  spent(share: number): boolean {
    return this.seconds > this.limits.maxSeconds * share;
  }

  /** Later reports say that this has been found. */
  announce({ invariant, where, schedules }: NonNullable<Progress["found"]>): void {
    this.found ??= { invariant, where, schedules };
  }

  report(phase: Progress["phase"], states: number, transitions: number): void {
    const now = performance.now();
    if (phase === this.phase && now - this.reported < progressMilliseconds) return;
    [this.phase, this.reported] = [phase, now];
    const { build, seconds, found } = this;
    this.onProgress?.({ build, phase, states, transitions, seconds, ...(found && { found }) });
  }
}
