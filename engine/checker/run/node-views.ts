import type { Machine } from "../machine/machine";
import { silentReporter } from "../machine/reporter";
import type { NodeView, Row, SlotView } from "../../core/result";

/** Asks the model's observers what each node looks like, and only again when they might answer otherwise. */
export class NodeViews {
  private views: Record<string, NodeView> = {};
  /** Per node, the words that its observers read, and what they held. */
  private readonly inputs: Map<number, number>[] = [];

  constructor(private readonly m: Machine) {}

  /** The same object as last time if nothing has changed. */
  current(): Record<string, NodeView> {
    const { m } = this;
    const { observers } = m.model;
    if (!observers) return this.views;
    m.program.nodes.forEach((name, node) => {
      if (!this.isStale(node)) return;
      this.inputs[node] = new Map();
      const [facts, ...saved] = this.rowsOf(node, observers.node);
      const slots = this.rowsOf(node, observers.slots) as SlotView[];
      const files = saved.filter((file) =>
        slots.every((slot) => slot.slot_name !== file.slot_name),
      );
      const view = {
        ...facts,
        slots,
        ...(files.length > 0 && { state_files: files }),
      } as unknown as NodeView;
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

  private rowsOf(node: number, observer: number): Row[] {
    const { m } = this;
    const { reporter } = m;
    const rows: Row[] = [];
    const read: number[] = [];
    m.reporter = {
      ...silentReporter,
      read: (address) => read.push(address),
      row: (cells) => rows.push(Object.fromEntries(cells)),
      pid: (pid, process) => reporter.pid(pid, process),
    };
    m.observe(node, observer);
    m.reporter = reporter;
    for (const address of read) this.inputs[node].set(address, m.state[address]);
    return rows;
  }
}
