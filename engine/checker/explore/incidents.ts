import type { Machine } from "../machine/machine";
import type { Move } from "../../core/program";
import { errorKey, type RaisedError } from "../run/output";

/** What some runs of a search met, other than breaches. A verdict must not hide it. */
export class Incidents {
  /** Why some runs could not be followed to their end. */
  readonly gaps = new Set<string>();
  /** The invariants whose breach ended a run, as a null pointer does. */
  readonly fatalBreaches = new Set<string>();
  /** Why, by invariant. */
  readonly unjudged = new Map<string, string>();
  /** By `errorKey`, each with a schedule that raises it. */
  readonly errors = new Map<string, RaisedError & { schedules: Move[][] }>();
  /** The processes that some run left waiting, and where. */
  readonly waits = new Map<string, { process: number; site: number }>();

  constructor(private readonly m: Machine) {
    for (const { invariant, why } of m.model.unjudged) this.unjudged.set(invariant, why);
  }

  /** Rises with each new one that following the same path would show again. */
  get repeatable(): number {
    return this.fatalBreaches.size + this.errors.size + this.waits.size;
  }

  noteError(error: RaisedError, schedules: () => Move[][]): void {
    const key = errorKey(error);
    if (!this.errors.has(key)) this.errors.set(key, { ...error, schedules: schedules() });
  }

  /** Call it at the end of a run. */
  noteWaits(): void {
    const { model, program } = this.m;
    program.processes.forEach((_, process) => {
      const site = this.m.siteOf(process);
      if (["lock", "wait", "outside"].includes(model.sites[site]?.kind))
        this.waits.set(`${process} ${site}`, { process, site });
    });
  }
}
