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
    row: (cells) => rows.push(Object.fromEntries(cells)),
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

/** Asks the model's observers what each node looks like, and only again when they might answer otherwise. */
export class NodeViews {
  private views: Record<string, NodeView> = {};
  /** Per node, the words that its observers read, and what they held. */
  private readonly inputs: Map<number, number>[] = [];

  constructor(private readonly m: Machine) {}

  /** The same object as last time if nothing has changed. */
  current(): Record<string, NodeView> {
    const { m } = this;
    if (!m.model.observers) return this.views;
    m.program.nodes.forEach((name, node) => {
      if (!this.isStale(node)) return;
      const read: number[] = [];
      const view = describeNode(m, node, (address) => read.push(address));
      this.inputs[node] = new Map(read.map((address) => [address, m.state[address]]));
      if (JSON.stringify(view) !== JSON.stringify(this.views[name]))
        this.views = { ...this.views, [name]: view };
    });
    return this.views;
  }

  private isStale(node: number): boolean {
    if (node >= this.inputs.length) return true;
    for (const [address, value] of this.inputs[node])
      if (this.m.state[address] !== value) return true;
    return false;
  }
}
