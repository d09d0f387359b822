import type { CompiledModel } from "../compiler/compile";
import { maxWords } from "../compiler/vocabulary";
import type { AreaName, Variable } from "../compiler/layout";
import { isAggregate, sizeOf, Storage, type Type } from "../compiler/types";
import { InputError, startOfFile } from "../../core/diagnostics";

export const MAX_HELD_LOCKS = 12;

// The engine's words of a process stand just below its base address.
export const TOP = -1;
export const COMMAND = -2;
export const BUSY = -3;
export const QUEUE = -4;
export const QUEUE_POSITION = -5;
export const LOCK_COUNT = -6;
export const LOCKS = LOCK_COUNT - MAX_HELD_LOCKS;
export const HEADER_WORDS = -LOCKS;

export interface Location {
  name: string;
  type: Type;
  /** For an LWLock. */
  waitEvent: string;
}

/** The state is the cluster's area, each node's, the engine's control words, each process's, then the tags. */
export class AddressMap {
  readonly words: number;
  readonly nodeWords: number;
  readonly processWords: number;
  readonly stackOffset: number;
  readonly controlStart: number;
  readonly processStart: number;
  /** Two words per process, which only a search uses. */
  readonly tagStart: number;
  /** The `Storage` of each word. */
  readonly storage: Uint8Array;
  private readonly nodeStart: number;
  private readonly variables: Variable[];
  private readonly shared: [start: number, words: number][][] = [];
  private readonly located = new Map<number, Variable | undefined>();

  constructor(model: CompiledModel, nodes: number, processes: number, controlWords: number) {
    const { sizes, globals } = model.layout;
    this.variables = [...globals.values()];
    this.nodeStart = sizes.cluster;
    this.nodeWords = sizes.node;
    this.controlStart = this.nodeStart + nodes * sizes.node;
    this.processStart = this.controlStart + controlWords;
    this.stackOffset = sizes.process;
    this.processWords = HEADER_WORDS + sizes.process + model.stackWords;
    this.tagStart = this.processStart + processes * this.processWords;
    this.words = this.tagStart + 2 * processes;
    if (this.words > 4 * maxWords) {
      throw new InputError([
        {
          range: startOfFile("model"),
          message: `the cluster's state exceeds ${4 * maxWords} words`,
        },
      ]);
    }
    this.storage = new Uint8Array(this.words).fill(Storage.local);
    this.storage.fill(Storage.control, this.controlStart, this.processStart);
    for (const { area, offset, type, storage } of this.variables) {
      const bases =
        area === "node" ? Array.from({ length: nodes }, (_, node) => this.nodeBase(node)) : [0];
      if (area === "process") continue;
      for (const base of bases)
        this.storage.fill(storage, base + offset, base + offset + sizeOf(type));
    }
  }

  nodeBase(node: number): number {
    return this.nodeStart + node * this.nodeWords;
  }

  processBase(process: number): number {
    return this.processStart + process * this.processWords + HEADER_WORDS;
  }

  /** -1 for an address that belongs to no node. */
  nodeOf(address: number): number {
    if (address < this.nodeStart || address >= this.controlStart) return -1;
    return Math.floor((address - this.nodeStart) / this.nodeWords);
  }

  /** Where the model's own variables lie, as against stacks and the engine's words. */
  variableRanges(): [start: number, end: number][] {
    const ranges: [number, number][] = [[1, this.controlStart]];
    for (let base = this.processBase(0); base < this.tagStart; base += this.processWords)
      ranges.push([base, base + this.stackOffset]);
    return ranges;
  }

  isVariable(address: number): boolean {
    if (address < this.processStart) return address > 0 && address < this.controlStart;
    const offset = ((address - this.processStart) % this.processWords) - HEADER_WORDS;
    return address < this.tagStart && offset >= 0 && offset < this.stackOffset;
  }

  /** For a word in a node's array, the same word in each element. Otherwise the word alone. */
  counterpartsOf(address: number): number[] {
    if (this.nodeOf(address) < 0) return [address];
    const base = this.nodeBase(this.nodeOf(address));
    const { offset, type } = this.variableAt("node", address - base)!;
    if (type.kind !== "array") return [address];
    const stride = sizeOf(type.element);
    const first = base + offset + ((address - base - offset) % stride);
    return Array.from({ length: type.length }, (_, entry) => first + entry * stride);
  }

  /** The ranges that a crash of the node zeroes. */
  sharedRanges(node: number): [start: number, words: number][] {
    return (this.shared[node] ??= this.variables
      .filter(({ storage }) => storage === Storage.shared)
      .map(({ offset, type }) => [this.nodeBase(node) + offset, sizeOf(type)]));
  }

  private variableAt(area: AreaName, offset: number): Variable | undefined {
    const key = area === "node" ? offset : ~offset;
    if (!this.located.has(key)) {
      const has = (v: Variable): boolean =>
        v.area === area && offset >= v.offset && offset < v.offset + sizeOf(v.type);
      this.located.set(key, this.variables.find(has));
    }
    return this.located.get(key);
  }

  /** Names a word of the cluster or of a node; with `wanted`, the struct or array that starts there. */
  locate(
    address: number,
    nameAt: (address: number) => string,
    wanted?: Type,
  ): Location | undefined {
    const node = this.nodeOf(address);
    const area: AreaName = node < 0 ? "cluster" : "node";
    let rest = address - (node < 0 ? 0 : this.nodeBase(node));
    const variable = this.variableAt(area, rest);
    if (!variable) return undefined;
    rest -= variable.offset;
    let { name, type } = variable;
    let waitEvent = name;
    while (isAggregate(type) && type !== wanted) {
      if (type.kind === "array") {
        const { element } = type;
        const index = Math.floor(rest / sizeOf(element));
        rest -= index * sizeOf(element);
        const label =
          element.kind === "struct" &&
          element.labelOffset !== null &&
          nameAt(address - rest + element.labelOffset);
        name += label ? `["${label}"]` : `[${index}]`;
        type = element;
      } else {
        const field = [...type.fields.values()].findLast(({ offset }) => offset <= rest);
        if (!field) break;
        rest -= field.offset;
        name += `.${field.name}`;
        waitEvent = field.waitEvent ?? field.name;
        type = field.type;
      }
    }
    return { name, type, waitEvent: waitEvent.replace(/Lock$/, "") };
  }
}
