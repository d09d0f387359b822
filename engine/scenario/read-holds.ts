import { refuse, shorten } from "../core/diagnostics";
import type { SymbolTable } from "./symbol-table";
import type { Common } from "./read-steps";
import type { HoldStep, Point, ScheduledMove } from "./scenario";
import type { Field } from "./yaml/field";

export function readHold(
  kind: HoldStep["kind"],
  field: Field,
  common: Common,
  symbols: SymbolTable,
): HoldStep {
  const [at, hit, caller, slot, optional] = ["at", "hit", "caller", "slot", "optional"].map((key) =>
    field.children.get(key),
  );
  const narrowing = hit ?? caller ?? slot;
  if (narrowing && !at)
    refuse(narrowing.keyRange, `"${narrowing.key!.text}" narrows a point, so it needs "at"`);
  return {
    kind,
    ...common,
    text: at ? `${common.text} at ${at.items.at(-1)!.text}` : common.text,
    who: field.at(kind).named,
    points: at?.items.map(readPoint) ?? [],
    hit: Number(hit?.value ?? 1),
    caller: caller ? readPoint(caller) : null,
    slot: slot ? symbols.expectSlot(slot.named) : null,
    optional: optional?.flag ?? false,
  };
}

/** Mails write functions as `Name()`. */
function readPoint(field: Field): Point {
  const parts = /^(\s*(?:(after)\s+|before\s+)?)([\w-]{1,100})(?:\(\))?\s*$/i.exec(field.text);
  if (!parts)
    refuse(
      field.range,
      `"${shorten(field.text)}" is not a point: write Function, after Function, or an injection point's name`,
    );
  const [, lead, after, name] = parts;
  return {
    name,
    after: after !== undefined,
    range: field.slice(lead.length, lead.length + name.length),
  };
}

export function readMove(field: Field, defaultNode: string, symbols: SymbolTable): ScheduledMove {
  const [node, to, hit, steps, choice] = ["node", "to", "hit", "steps", "choice"].map((key) =>
    field.children.get(key),
  );
  if (hit && !to) refuse(hit.keyRange, `"hit" counts a point, so it needs "to"`);
  return {
    who: field.at("move").named,
    node: node ? symbols.node(node.named) : defaultNode,
    to: to ? readPoint(to) : null,
    hit: Number(hit?.value ?? 1),
    steps: steps ? Number(steps.value) : null,
    choice: Number(choice?.value ?? 0),
  };
}
