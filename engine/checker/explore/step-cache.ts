import { scramble } from "../machine/fingerprint";
import type { Machine } from "../machine/machine";
import { FingerprintMap } from "./fingerprint-map";
import { atLeast } from "./words";

/** In place of a choice: only ask whether the process can move. */
export const PROBE = -1;

/** What the search has to know of a step, or of an attempt at one. */
export interface Outcome {
  /** The id of its footprint, or -1 without reductions. */
  footprint: number;
  /** Its length in unmerged steps. */
  steps: number;
  /** How many alternatives it has; 0 if the process cannot move. */
  choices: number;
  /** The lock that blocked it, or 0. */
  awaited: number;
  /** Whether it spends a fault, which no schedule has to do. */
  optional: boolean;
  /** The site where the process stood. */
  fromSite: number;
  /** `Machine.placeOf` the process afterwards. */
  place: number;
  /** Whether it may have changed the words of other processes. No such step is cached. */
  movesOthers: boolean;
}

// An entry is pairs of address and expected value, then END, these words, and pairs of address and new value.
const END = -1;
const FOOTPRINT = 1;
const STEPS = 2;
const CHOICES = 3;
const AWAITED = 4;
const PLACE = 5;
const HIGH = 6;
const LOW = 7;
const FROM_SITE = 8;
const OPTIONAL = 9;
const STORE_WORDS = 10;
const STORES = 11;

const mostWords = 1 << 23;

/**
 * A step is decided by its process's own words and by the shared words that it looks at. The same few
 * steps recur in state after state, so the model runs each once, and its effect is then repeated.
 *
 * The steps that begin with one set of own words form a tree: what a step looks at next depends only
 * on what it has seen. A branch is stored in one piece, and `branches` leads to those that leave it.
 */
export class StepCache {
  private words = new Int32Array(1 << 14);
  private length = 0;
  private branches = new FingerprintMap();
  /** With other stops, the same words lead to other steps. */
  private stopsOf: Machine["stopsOf"] = null;
  private readonly state: Int32Array;
  private readonly tagStart: number;

  constructor(private readonly m: Machine) {
    this.state = m.state;
    this.tagStart = m.map.tagStart;
  }

  private clear(): void {
    this.stopsOf = this.m.stopsOf;
    this.length = 0;
    this.branches = new FingerprintMap();
  }

  /** The high half of the key of a tree; `rootLow` is the other. */
  private rootHigh(process: number, choice: number): number {
    const tag = this.state[this.tagStart + 2 * process];
    return tag ^ Math.imul(process, 0x9e3779b1) ^ Math.imul(choice, 0x85ebca6b);
  }

  private rootLow(process: number, choice: number): number {
    return this.state[this.tagStart + 2 * process + 1] ^ (process << 16) ^ choice;
  }

  /** The step's entry, or -1 if it is not known. */
  find(process: number, choice: number): number {
    if (this.stopsOf !== this.m.stopsOf) this.clear();
    const { words, state, branches } = this;
    let at = branches.get(this.rootHigh(process, choice), this.rootLow(process, choice));
    while (at >= 0) {
      const address = words[at];
      if (address === END) break;
      const value = state[address];
      at = value === words[at + 1] ? at + 2 : branches.get(branchKey(at, value), ~at);
    }
    return at;
  }

  choicesOf(entry: number): number {
    return this.words[entry + CHOICES];
  }

  isOptional(entry: number): boolean {
    return this.words[entry + OPTIONAL] !== 0;
  }

  /** The fingerprint that the step would lead to. */
  highAfter(entry: number): number {
    return (this.m.high + this.words[entry + HIGH]) | 0;
  }

  lowAfter(entry: number): number {
    return (this.m.low + this.words[entry + LOW]) | 0;
  }

  describe(entry: number, outcome: Outcome): void {
    const { words } = this;
    outcome.footprint = words[entry + FOOTPRINT];
    outcome.choices = words[entry + CHOICES];
    outcome.awaited = words[entry + AWAITED];
    outcome.steps = words[entry + STEPS];
    outcome.optional = this.isOptional(entry);
    outcome.fromSite = words[entry + FROM_SITE];
    outcome.place = words[entry + PLACE];
    outcome.movesOthers = false;
  }

  /** Makes the step's changes to all but the fingerprint. */
  store(entry: number): void {
    const { words } = this;
    this.m.apply(words, entry + STORES, entry + STORES + words[entry + STORE_WORDS]);
  }

  /**
   * Call it after a step that `m.inputs` has watched, with `m.mark()` and the fingerprint from before.
   */
  remember(
    process: number,
    choice: number,
    outcome: Outcome,
    mark: number,
    high: number,
    low: number,
  ): void {
    const { m } = this;
    const [rootHigh, rootLow] = [this.rootHigh(process, choice), this.rootLow(process, choice)];
    m.retag(mark);
    if (!m.inputs.complete) return;
    if (this.length > mostWords) this.clear();
    const shared = this.branchOff(rootHigh, rootLow);
    if (shared < 0) return;
    const { pairs, length } = m.inputs;
    const needed = this.length + length + STORES + m.mark() - mark;
    const words = (this.words = atLeast(this.words, needed));
    let at = this.length;
    for (let i = shared; i < length; i++) words[at++] = pairs[i];
    words[at] = END;
    words[at + FOOTPRINT] = outcome.footprint;
    words[at + STEPS] = outcome.steps;
    words[at + CHOICES] = outcome.choices;
    words[at + AWAITED] = outcome.awaited;
    words[at + OPTIONAL] = Number(outcome.optional);
    words[at + FROM_SITE] = outcome.fromSite;
    words[at + PLACE] = outcome.place;
    words[at + HIGH] = m.high - high;
    words[at + LOW] = m.low - low;
    this.length = m.listChanges(mark, words, at + STORES);
    words[at + STORE_WORDS] = this.length - at - STORES;
  }

  /** Hangs the next entry into the tree, and returns how much of the inputs it shares; or -1. */
  private branchOff(high: number, low: number): number {
    const { words, branches } = this;
    const { pairs, length } = this.m.inputs;
    let at = branches.get(high, low);
    let shared = 0;
    for (; at >= 0; shared += 2) {
      // A late read can move the end of a very long step. The search is about to start again.
      if (shared === length || words[at] !== pairs[shared]) return -1;
      const value = pairs[shared + 1];
      if (value === words[at + 1]) at += 2;
      else at = branches.get((high = branchKey(at, value)), (low = ~at));
    }
    branches.set(high, low, this.length);
    return shared;
  }
}

/** For one test, no two values give the same key. */
function branchKey(test: number, value: number): number {
  return scramble(value ^ Math.imul(test, 0x2c1b3c6d), 0x9e3779b1);
}
