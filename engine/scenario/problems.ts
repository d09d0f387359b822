import {
  type Diagnostic,
  InputError,
  type SourceRange,
  formatDiagnostic,
  refuse,
} from "../core/diagnostics";
import { LIMITS, type Limit, pastLimit } from "./limits";

const MOST_REPORTED = 50;

/** Collects errors, so that one reading reports many, and keeps the totals that have limits. */
export class Problems {
  private readonly found = new Map<string, Diagnostic>();
  private readonly totals = new Map<Limit, number>();
  private overLimit = false;

  get any(): boolean {
    return this.found.size > 0;
  }

  /** Undefined if `read` refuses its input, or if reading has been given up. */
  attempt<T>(read: () => T): T | undefined {
    if (this.overLimit || this.found.size >= MOST_REPORTED) return undefined;
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const each of error.diagnostics) this.found.set(formatDiagnostic(each), each);
      return undefined;
    }
  }

  /** The results for those items that `read` accepts. */
  each<T, R>(items: readonly T[], read: (item: T, index: number) => R): R[] {
    return items.flatMap((item, index) => this.attempt(() => [read(item, index)]) ?? []);
  }

  count(limit: Limit, amount: number, range: SourceRange): void {
    const total = (this.totals.get(limit) ?? 0) + amount;
    this.totals.set(limit, total);
    if (total <= LIMITS[limit]) return;
    this.overLimit = true;
    refuse(range, pastLimit(limit));
  }

  throwIfAny(): void {
    if (!this.any) return;
    const inOrder = [...this.found.values()].sort(
      (a, b) => a.range.line - b.range.line || a.range.column - b.range.column,
    );
    throw new InputError(inOrder.slice(0, MOST_REPORTED));
  }
}
