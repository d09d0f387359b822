import type { Expression, Initializer } from "../syntax/ast";
import { cannot } from "../syntax/tokens";
import { fieldOf, lowerInteger, lowerValue } from "./expressions";
import type { FunctionWriter } from "./function-writer";
import { constant } from "./integers";
import { addressOf, elementOf, store, storeText, textOf } from "./places";
import { isAggregate, type CType } from "./types";
import { isIgnored, type Place } from "./value";

function indexesOf(f: FunctionWriter, items: Initializer[]): number[] {
  let next = 0;
  return items.map(({ designator }) => {
    if (typeof designator === "string") cannot("a field's name among an array's elements");
    if (designator) next = Number(lowerInteger(f, designator).constant ?? cannot("this index"));
    return next++;
  });
}

/** An array without a length takes it from its initializer. */
export function completed(f: FunctionWriter, type: CType, initializer: Expression | null): CType {
  if (type.kind !== "array" || type.length !== "") return type;
  if (initializer?.kind !== "braces") cannot("an array without a length");
  const last = indexesOf(f, initializer.items).reduce((a, b) => Math.max(a, b), 0);
  return f.program.types.arrayOf(type.of, last + 1);
}

export function isAllZero(node: Expression): boolean {
  if (node.kind === "braces") return node.items.every(({ value }) => isAllZero(value));
  return node.kind === "number" && node.text === "0";
}

export function initialize(
  f: FunctionWriter,
  place: Place,
  node: Expression,
  cleared: boolean = false,
): void {
  const { type } = place;
  if (node.kind !== "braces") {
    const value = lowerValue(f, node);
    const isText = type.kind === "text" && value.type.kind === "pointer";
    return isText ? storeText(f, addressOf(place), textOf(f, value)) : store(f, place, value);
  }
  if (isIgnored(place)) return;
  if (isAggregate(type) && !cleared) f.emit(`clear(${place.code});`);
  if (isAllZero(node) && isAggregate(type)) return;
  const { items } = node;
  if (type.kind === "array") {
    indexesOf(f, items).forEach((index, i) =>
      initialize(f, elementOf(place, constant(index)), items[i].value, true),
    );
  } else if (type.kind === "struct") {
    const names = type.struct.fieldNames();
    let next = 0;
    for (const { designator, value } of items) {
      if (typeof designator === "string") next = names.indexOf(designator);
      const name = names[next++] ?? cannot("an initializer for no field");
      initialize(f, fieldOf(f, place, name), value, true);
    }
  } else if (type.kind === "text" && isAllZero(node)) storeText(f, addressOf(place), "0");
  else if (items.length === 1) initialize(f, place, items[0].value);
  else cannot("this initializer");
}
