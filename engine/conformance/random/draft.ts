import { stringify } from "yaml";
import type { Random } from "./random";

export type WrittenStep = Record<string, unknown>;

export interface ScenarioDocument {
  title: string;
  nodes?: Record<string, Record<string, unknown>>;
  steps: WrittenStep[];
}

export function printDocument(document: ScenarioDocument): string {
  return stringify(document, { lineWidth: 0, aliasDuplicateObjects: false });
}

export type SlotKind = "physical" | "logical";

interface DraftSlot {
  node: string;
  name: string;
  kind: SlotKind;
}

const NAMES = ["a", "b", "c", "d", "e"];

/** A scenario being written. It remembers just enough for most steps to make sense. */
export class Draft {
  readonly nodes: Record<string, Record<string, unknown>> = { primary: {} };
  readonly steps: WrittenStep[] = [];
  /** The node that takes writes. */
  writer = "primary";
  slots: DraftSlot[] = [];
  readonly inTransaction = new Set<string>();
  private values = 0;

  /** `offers` says whether the server can be held at a function. */
  constructor(
    readonly random: Random,
    readonly offers: (name: string) => boolean,
  ) {}

  /** Adds the node if it is new. */
  configure(node: string, settings: Record<string, unknown> = {}): void {
    this.nodes[node] = { ...this.nodes[node], ...settings };
  }

  add(step: WrittenStep, node: string = this.writer): void {
    this.steps.push(node === "primary" ? step : { ...step, node });
  }

  sql(sql: string, node: string = this.writer, session: string = "main"): void {
    this.add(session === "main" ? { sql } : { session, sql }, node);
  }

  nextValue(): number {
    return ++this.values;
  }

  /** Now and then one that is missing or of the wrong kind, for the sake of the error. */
  slot(node: string, kind?: SlotKind): string {
    const fitting = this.slots.filter(
      (slot) => slot.node === node && (kind ?? slot.kind) === slot.kind,
    );
    if (fitting.length === 0 || this.random.percent(4)) return this.random.pick(NAMES);
    return this.random.pick(fitting).name;
  }

  has(node: string, kind?: SlotKind): boolean {
    return this.slots.some((slot) => slot.node === node && (kind ?? slot.kind) === slot.kind);
  }

  /** A server restores its slots in directory order, which then decides whose failure comes first. */
  slotOrderIsUnknown(node: string): boolean {
    const restarted = this.steps.some((step) => (step.crash ?? step.restart) === node);
    return restarted && this.slots.filter((slot) => slot.node === node).length > 1;
  }

  newSlot(node: string, kind: SlotKind): string {
    const free = NAMES.find((name) => !this.slots.some((slot) => slot.name === name));
    const name = free === undefined || this.random.percent(6) ? this.random.pick(NAMES) : free;
    this.slots.push({ node, name, kind });
    return name;
  }

  dropSlot(node: string): string {
    const name = this.slot(node);
    this.slots = this.slots.filter((slot) => slot.node !== node || slot.name !== name);
    return name;
  }

  position(node: string): string {
    return node === this.writer ? "pg_current_wal_lsn()" : "pg_last_wal_replay_lsn()";
  }
}
