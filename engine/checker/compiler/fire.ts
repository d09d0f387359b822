// Calls the checks that watch an event, at the place where it happens and within its step.

import { newBlock, type FunctionBuilder, type Value } from "./builder";
import { callCheck } from "./calls";
import { offsetsOf, repeat, type Moment, type Watch } from "./events";
import type { ModelFunction } from "./model";
import { read, type Place } from "./places";
import { refuse } from "../../syntax/refusals";
import { asWord, isAggregate, isAssignable, typeName, type WordType } from "./types";

function applies(f: FunctionBuilder, check: ModelFunction): boolean {
  if (f.checking || f.observingDepth > 0) return false;
  return check.kind !== "observer" || f.unit.options.variant === "trace";
}

function fire(
  f: FunctionBuilder,
  check: ModelFunction,
  argument: (name: string, type: WordType) => Value | undefined,
): void {
  f.unit.countStatement(check.node);
  const args = (): Value[] =>
    f.unit.signature(check).parameters.map(({ name, type }) => {
      const value = argument(name, type);
      if (!value || !isAssignable(value.type, type))
        refuse(check.node.id, `the event of ${check.name} has no ${typeName(type)} for "${name}"`);
      return value;
    });
  callCheck(f, check, args, check.node, f.line);
}

export function fireMoment(f: FunctionBuilder, moment: Moment, value?: Value): void {
  for (const check of f.unit.events.checksOf("on", moment))
    if (applies(f, check)) fire(f, check, () => value);
}

/** Lowers `body`, in which an error is a fault that the scenario injects. */
export function whereFaultsStrike(f: FunctionBuilder, level: Value, body: () => void): void {
  const [handler, after] = [newBlock(), newBlock()];
  f.enclosures.push({ handler });
  body();
  f.enclosures.pop();
  f.jump(after);
  f.begin(handler);
  fireMoment(f, "fault");
  fireMoment(f, "report", level);
  f.jump(f.handler());
  f.begin(after);
}

/** Lowers `call` between the checks that watch its function. */
export function aroundCall(
  f: FunctionBuilder,
  target: ModelFunction,
  args: Value[],
  call: () => Value,
): Value {
  const { parameters } = f.unit.signature(target);
  const fireAll = (when: "before" | "after", result?: Value): void => {
    for (const check of f.unit.events.checksOf(when, target.name)) {
      if (!applies(f, check)) continue;
      fire(f, check, (name) =>
        name === "result" ? result : args[parameters.findIndex((other) => other.name === name)],
      );
    }
  };
  fireAll("before");
  const result = call();
  fireAll("after", result);
  return result;
}

interface Hit {
  watch: Watch;
  word: Place;
  /** From the start of the place that is accessed. */
  offset: number;
}

/** The words of `place` that may be watched. Only their addresses can tell. */
function hitsOf(f: FunctionBuilder, place: Place, access: "store" | "load"): Hit[] {
  const { events } = f.unit;
  const watches = isAggregate(place.type) ? events.watches : events.watchesIn(place.part?.of);
  return watches.flatMap((watch) => {
    const { container, field, tag, variable, check } = watch;
    if (tag.access !== access || !(place.storage & variable.storage) || !applies(f, check))
      return [];
    if (!isAggregate(place.type)) {
      const matches = place.part!.field === field;
      return matches ? [{ watch, word: place, offset: 0 }] : [];
    }
    const starts = offsetsOf(place.type, (part) => part === container);
    const [offsets, type] =
      container.kind === "array"
        ? [repeat(starts, container.length, 1), container.element]
        : [
            starts.map((start) => start + field!),
            [...container.fields.values()].find(({ offset }) => offset === field)!.type,
          ];
    return offsets.map((offset) => ({ watch, offset, word: { ...shifted(place, offset), type } }));
  });
}

function shifted(place: Place, offset: number): Place {
  return { ...place, address: `(${place.address}+${offset})` };
}

function isWatched(f: FunctionBuilder, { watch, word }: Hit): string {
  const { offsets, variable } = watch;
  const at = `(${word.address}-${f.addressOf({ ...variable, offset: offsets[0] })})`;
  const distances = offsets.map((offset) => offset - offsets[0]);
  const [, stride] = distances;
  return distances.length > 2 && distances.every((distance, i) => distance === i * stride)
    ? `(${at}>=0&&${at}<=${distances.at(-1)}&&${at}%${stride}===0)`
    : `(${distances.map((distance) => `${at}===${distance}`).join("||")})`;
}

/** A struct parameter gets the struct that the tag starts from, and any other the value. */
function fireAt(f: FunctionBuilder, hit: Hit, value: () => Value): void {
  const { check, owner } = hit.watch;
  f.when(isWatched(f, hit), () =>
    fire(f, check, (_, type) => {
      if (type.kind !== "reference") return value();
      return owner
        ? { code: `(${hit.word.address}-${owner.offset})`, type: asWord(owner.type) }
        : undefined;
    }),
  );
}

/** `stored` gives the word that goes to an offset of the place. */
export function aroundStore(
  f: FunctionBuilder,
  place: Place,
  stored: (offset: number, type: WordType) => Value,
  store: () => void,
): void {
  const hits = hitsOf(f, place, "store");
  for (const hit of hits)
    if (hit.watch.tag.when === "before")
      fireAt(f, hit, () => stored(hit.offset, asWord(hit.word.type)));
  const later = hits
    .filter(({ watch }) => watch.tag.when === "after")
    .map((hit) => ({ hit, old: read(f, hit.word, true) }));
  store();
  for (const { hit, old } of later) fireAt(f, hit, () => old);
}

export function afterLoad(f: FunctionBuilder, place: Place): void {
  for (const hit of hitsOf(f, place, "load")) fireAt(f, hit, () => read(f, hit.word, true));
}

/** What `aroundStore` needs for a copy of `source`. */
export function wordsOf(f: FunctionBuilder, source: Place): (at: number, type: WordType) => Value {
  return (offset, type) => read(f, { ...shifted(source, offset), type }, true);
}
