import type { Layout, Variable } from "./layout";
import type { EventTag, Model, ModelFunction } from "./model";
import { refuse, refuseName } from "../../syntax/refusals";
import { isAggregate, sizeOf, Storage, type Aggregate, type Type } from "./types";

/** What `@on` can name. */
export const MOMENTS = ["idle", "exit", "stop", "report", "fault", "rest"] as const;
export type Moment = (typeof MOMENTS)[number];

/** A word that a check watches, in every instance that one variable has of it. */
export interface Watch {
  check: ModelFunction;
  tag: EventTag;
  variable: Variable;
  /** The struct or array that has the word, and its offset there; null for any element. */
  container: Aggregate;
  field: number | null;
  /** Of each instance, from the start of the variable's area. */
  offsets: number[];
  /** The struct that the tag starts from, and the word's offset in it. */
  owner: { type: Aggregate; offset: number } | null;
}

export interface Unjudged {
  invariant: string;
  why: string;
}

/** Where, within `type`, the parts that `wanted` accepts begin. */
export function offsetsOf(type: Type, wanted: (part: Aggregate) => boolean): number[] {
  if (!isAggregate(type)) return [];
  if (wanted(type)) return [0];
  if (type.kind === "array") {
    const inner = offsetsOf(type.element, wanted);
    return inner.length === 0 ? [] : repeat(inner, type.length, sizeOf(type.element));
  }
  return [...type.fields.values()].flatMap((field) =>
    offsetsOf(field.type, wanted).map((offset) => field.offset + offset),
  );
}

export function repeat(offsets: number[], times: number, stride: number): number[] {
  return Array.from({ length: times }, (_, i) => offsets.map((at) => at + i * stride)).flat();
}

function structNamed(type: Type, name: string): Aggregate | undefined {
  if (type.kind === "array") return structNamed(type.element, name);
  if (type.kind !== "struct") return undefined;
  if (type.name === name) return type;
  return [...type.fields.values()].map((field) => structNamed(field.type, name)).find(Boolean);
}

type Word = Pick<Watch, "container" | "field" | "offsets">;

/** Follows field names and `[]` down to a word. */
function wordAt(root: Type, path: string[]): Word | undefined {
  let type = root;
  let word: Word | undefined;
  for (const step of path) {
    const offsets = word?.offsets ?? [0];
    if (type.kind === "array" && step === "[]") {
      word = {
        container: type,
        field: null,
        offsets: repeat(offsets, type.length, sizeOf(type.element)),
      };
      type = type.element;
    } else {
      const field = type.kind === "struct" ? type.fields.get(step) : undefined;
      if (!field || type.kind !== "struct") return undefined;
      word = {
        container: type,
        field: field.offset,
        offsets: offsets.map((offset) => offset + field.offset),
      };
      type = field.type;
    }
  }
  return isAggregate(type) ? undefined : word;
}

/** The events that a model's checks name, resolved against its storage and functions. */
export class Events {
  readonly watches: Watch[] = [];
  /** The invariants that depend on an event which this build lacks. */
  readonly unjudged: Unjudged[] = [];
  private readonly byContainer = new Map<Aggregate | undefined, Watch[]>();
  private readonly named = new Map<string, ModelFunction[]>();

  constructor(
    model: Model,
    private readonly layout: Layout,
  ) {
    for (const check of model.functions.values()) {
      for (const tag of check.events) {
        if (tag.when === "on" && !MOMENTS.some((moment) => moment === tag.target))
          refuseName(check.node.id, "event", tag.target, MOMENTS);
        if (tag.access === "load" && tag.when !== "after")
          refuse(check.node.id, "write @after load");
        const exists = tag.access
          ? this.watch(check, tag)
          : tag.when === "on" || model.functions.has(tag.target);
        if (!exists) this.giveUp(check, tag);
        else if (!tag.access)
          this.named.set(`${tag.when} ${tag.target}`, [
            ...this.checksOf(tag.when, tag.target),
            check,
          ]);
      }
    }
  }

  watchesIn(container: Aggregate | undefined): Watch[] {
    return this.byContainer.get(container) ?? [];
  }

  /** For a function or a moment. */
  checksOf(when: EventTag["when"], target: string): ModelFunction[] {
    return this.named.get(`${when} ${target}`) ?? [];
  }

  private watch(check: ModelFunction, tag: EventTag): boolean {
    const [root, ...path] = tag.target.match(/\w+|\[\]/g) ?? [""];
    const known = this.watches.length;
    const add = (variable: Variable, word: Word, starts: number[], owner: Watch["owner"]): void => {
      const offsets = starts
        .flatMap((start) => word.offsets.map((offset) => variable.offset + start + offset))
        .sort((a, b) => a - b);
      const watch = { check, tag, variable, ...word, offsets, owner };
      this.watches.push(watch);
      this.byContainer.set(word.container, [...this.watchesIn(word.container), watch]);
    };
    const named = this.layout.globals.get(root);
    for (const variable of named ? [named] : this.layout.globals.values()) {
      // A private copy of a struct is not the thing itself.
      if (!named && variable.storage === Storage.local) continue;
      const type = named ? variable.type : structNamed(variable.type, root);
      const word = type && wordAt(type, path);
      if (!word || !isAggregate(type)) continue;
      const owner = named || path.includes("[]") ? null : { type, offset: word.offsets[0] };
      add(
        variable,
        word,
        offsetsOf(variable.type, (part) => part === type),
        owner,
      );
    }
    return this.watches.length > known;
  }

  /** A check that only keeps history serves the invariants of its file. */
  private giveUp(check: ModelFunction, { target }: EventTag): void {
    if (check.kind === "observer") return;
    for (const invariant of check.serves)
      this.unjudged.push({
        invariant,
        why: `this build has no ${target}, which ${check.name} watches`,
      });
  }
}
