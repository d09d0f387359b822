import type { Machine } from "../machine/machine";
import { silentReporter, type Reporter } from "../machine/reporter";
import type { NodeView, Row, SlotView } from "../../core/result";

/** What the model's observers say of the node now. */
export function describeNode(
  m: Machine,
  node: number,
  read: Reporter["read"] = silentReporter.read,
): NodeView {
  const { reporter } = m;
  const rows: Row[] = [];
  m.reporter = {
    ...silentReporter,
    read,
    row(cells) {
      // Several times as quick as Object.fromEntries, and a long run describes many slots.
      const row: Row = {};
      for (const [name, value] of cells) row[name] = value;
      rows.push(row);
    },
    pid: (pid, process) => reporter.pid(pid, process),
  };
  m.observe(node, m.model.observers!.node);
  const [facts, ...saved] = rows.splice(0);
  m.observe(node, m.model.observers!.slots);
  const slots = rows.splice(0) as SlotView[];
  const { received } = m.model.observers!;
  if (received !== undefined) m.observe(node, received);
  m.reporter = reporter;
  const files = saved.filter((file) => slots.every((slot) => slot.slot_name !== file.slot_name));
  return {
    ...facts,
    slots,
    ...(files.length > 0 && { state_files: files }),
    ...(received !== undefined && { received: changesByClient(rows) }),
  } as unknown as NodeView;
}

function changesByClient(rows: Row[]): NodeView["received"] {
  const changes = new Map<string, string[]>(rows.map(({ client }) => [String(client), []]));
  for (const { client, change } of rows) changes.get(String(client))!.push(String(change));
  return Object.fromEntries(changes);
}

function isSameRow(a: object, b: object | undefined): boolean {
  const [ours, theirs] = [a, b ?? {}] as Record<string, unknown>[];
  for (const key in ours) if (ours[key] !== theirs[key]) return false;
  return b !== undefined;
}

/** Asks the model's observers what each node looks like, and only again when they might answer otherwise. */
export class NodeViews {
  private views: Record<string, NodeView> = {};
  /** Marks the words that the observers have ever read. */
  private readonly watched: Uint8Array;
  private stale = true;

  constructor(private readonly m: Machine) {
    this.watched = new Uint8Array(m.map.words);
  }

  /** Call it before the machine forgets its stores. */
  noteStores(): void {
    this.stale ||= this.m.storedToAny(this.watched);
  }

  /** The same object as last time if nothing has changed, and likewise each node and slot in it. */
  current(): Record<string, NodeView> {
    const { m } = this;
    this.noteStores();
    if (!m.model.observers || !this.stale) return this.views;
    this.stale = false;
    m.program.nodes.forEach((name, node) => {
      const old: NodeView | undefined = this.views[name];
      const view = describeNode(m, node, (address) => (this.watched[address] = 1));
      view.slots = view.slots.map((slot, i) =>
        isSameRow(slot, old?.slots[i]) ? old.slots[i] : slot,
      );
      const sameSlots = view.slots.length === old?.slots.length && isSameRow(view.slots, old.slots);
      const rest = (each: NodeView): string => JSON.stringify({ ...each, slots: null });
      if (!sameSlots || rest(view) !== rest(old)) this.views = { ...this.views, [name]: view };
    });
    return this.views;
  }
}
