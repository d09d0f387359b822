// What C needs beyond the model language. Only a build that was translated from a tree has these.
import type * as ast from "../../../syntax/ast";
import { newBlock, nothing, type FunctionBuilder, type Value } from "../builder";
import { lowerAs, lowerExpression, lowerPlace } from "../expressions";
import type { Block } from "../graph";
import { wantsMessages } from "../messages";
import { store } from "../places";
import { lowerArrowBody } from "../statements";
import { refuse } from "../../../syntax/refusals";
import { asWord, numberType, sizeOf, Storage, type Type } from "../types";
import { ADDRESS_MASK } from "../vocabulary";
import { arrowBody, literalName, primitive, type Primitive } from "./primitive";

interface Label {
  block: Block;
  placed: boolean;
}

const labelsOf = new WeakMap<FunctionBuilder, Map<number, Label>>();

function literalNumber(node: ast.Node): number {
  return node.type === "NumericLiteral" ? node.value : refuse(node, "write a number here");
}

function labelOf(f: FunctionBuilder, node: ast.Node): Label {
  const labels = labelsOf.get(f) ?? new Map<number, Label>();
  const label = labels.get(literalNumber(node)) ?? { block: newBlock(), placed: false };
  labelsOf.set(f, labels.set(literalNumber(node), label));
  return label;
}

function typeArgument(f: FunctionBuilder, call: ast.CallExpression): Type {
  return f.unit.definitions.type(call.typeArguments![0]);
}

function lowerBlock(f: FunctionBuilder, node: ast.Node): Value {
  lowerArrowBody(f, (arrowBody(node) as ast.BlockStatement).body);
  return nothing;
}

/** Code for the Name that a char * points at, "" for NULL. It takes no step of its own. */
export function pointedName(pointer: string, read: "read" | "tracedRead"): string {
  const content = `m.${read}(${pointer}&${ADDRESS_MASK})`;
  return `(${pointer}>0?m.c.seenFrom(${content},${pointer}):${pointer}<0?~${pointer}:0)`;
}

const byName: Record<string, Primitive> = {
  word: primitive(1, (f, [node]) => ({ code: lowerExpression(f, node).code, type: numberType })),
  cast: primitive(1, (f, [node], call) => {
    const type = asWord(typeArgument(f, call));
    if (type.kind !== "reference") return { code: lowerExpression(f, node).code, type };
    // A pointer can lead anywhere, so the machine looks at the address when it is followed.
    if (type.target.kind === "struct" && type.target.name === "Word")
      type.target.storage |= Storage.shared | Storage.local;
    return { code: lowerExpression(f, node).code, type: { ...type, nullable: true } };
  }),
  addressOf: primitive(1, (f, [node]) => ({ code: lowerPlace(f, node).address, type: numberType })),
  /** An assignment, whatever the type of the place. */
  storeWord: primitive(2, (f, [target, value]) => {
    const place = lowerPlace(f, target);
    store(f, place, { code: lowerAs(f, value, numberType).code, type: asWord(place.type) }, value);
    return nothing;
  }),
  sizeOf: primitive(0, (f, _args, call) => ({
    code: `(${sizeOf(typeArgument(f, call))})`,
    type: numberType,
  })),
  offsetOf: primitive(1, (f, [field], call) => {
    const type = typeArgument(f, call);
    const found = type.kind === "struct" ? type.fields.get(literalName(field)) : undefined;
    return { code: `(${found?.offset ?? refuse(field, "no such field")})`, type: numberType };
  }),
  nameAt: primitive(1, (f, [node]) => {
    const { code } = f.compute(lowerAs(f, node, numberType).code, numberType);
    f.pause("access", `(${code}>0&&X[${code}&${ADDRESS_MASK}]!==0)`);
    const tracing = f.unit.options.variant === "trace";
    return f.compute(pointedName(code, tracing ? "tracedRead" : "read"), numberType, !tracing);
  }),
  nonNull: primitive(1, (f, [node]) => {
    const value = lowerAs(f, node, numberType);
    f.perform(`if(${value.code}===0)m.followNull(${f.where()})`);
    return value;
  }),
  /** The operation is the translator's own word, never the tree's. */
  cValue: primitive([1, 40], (f, [operation, ...args]) => {
    const name = literalName(operation);
    if (!/^[a-zA-Z]+$/.test(name)) refuse(operation, "no such operation");
    const operands = args.map((node) => lowerAs(f, node, numberType).code);
    return f.compute(`m.c.${name}(${operands.join(",")})`, numberType, true);
  }),
  label: primitive(1, (f, [node]) => {
    const label = labelOf(f, node);
    label.placed = true;
    f.fallInto(label.block);
    return nothing;
  }),
  goto: primitive(1, (f, [node]) => {
    const { block, placed } = labelOf(f, node);
    if (placed) f.perform(`if(--m.fuel<0)m.spin(${f.where()})`);
    f.jump(block);
    return nothing;
  }),
  /** A statement of the C begins on this line. */
  at: primitive(1, (f, [node]) => f.coverLine(literalNumber(node))),
  /** What follows belongs to an earlier line, such as the head of a loop. */
  backAt: primitive(1, (f, [node]) => {
    f.line = literalNumber(node);
    return nothing;
  }),
  unreachable: primitive(0, (f) => f.unreachable()),
  untranslated: primitive(1, (f, [reason]) => {
    f.perform(`m.giveUp(${f.text(literalName(reason))})`);
    return f.unreachable();
  }),
  /** Runs only where messages are wanted, and changes nothing but local variables. */
  forMessages: primitive(1, (f, [block]) =>
    wantsMessages(f) ? f.observing(() => lowerBlock(f, block)) : nothing,
  ),
  /** Joins the current step, as the condition of an Assert does. */
  judging: primitive(1, (f, [block]) => f.withinStep(() => lowerBlock(f, block), true)),
};

export const translationPrimitives = new Map(Object.entries(byName));
