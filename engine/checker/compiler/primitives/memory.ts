import type * as ast from "../../../syntax/ast";
import { nothing, type FunctionBuilder, type Value } from "../builder";
import { lowerAs, lowerExpression } from "../expressions";
import { afterLoad, aroundStore, wordsOf } from "../fire";
import { convert, follow, pauseBefore } from "../places";
import { refuse } from "../../../syntax/refusals";
import { asWord, booleanType, numberType, trackedStorage } from "../types";
import { primitive, type Primitive } from "./primitive";

function extreme(comparison: "<" | ">"): Primitive {
  return primitive(2, (f: FunctionBuilder, args: ast.Node[]): Value => {
    const [a, b] = args.map((node) => {
      const value = lowerExpression(f, node);
      convert(f, value, numberType, node);
      return value;
    });
    return f.compute(
      `${a.code}${comparison}${b.code}?${a.code}:${b.code}`,
      a.type === numberType ? b.type : a.type,
    );
  });
}

function misplaced(message: string): Primitive {
  return primitive([0, 2], (_f, _args, call) => refuse(call, message));
}

export const memoryPrimitives: Record<string, Primitive> = {
  Min: extreme("<"),
  Max: extreme(">"),
  hasOtherMembers: primitive([1, Infinity], (f, members) => {
    const known = members.map((node) => f.unit.definitions.requireConstant(node));
    const [{ type }] = known;
    if (type.kind !== "enum") refuse(members[0], "write a member of an enum here");
    const others = [...type.members.values()].some((n) => !known.some(({ value }) => value === n));
    return { code: `(${Number(others)})`, type: booleanType };
  }),
  copy: primitive(2, (f, [targetNode, sourceNode]) => {
    const target = follow(f, lowerExpression(f, targetNode), targetNode);
    const source = follow(f, lowerAs(f, sourceNode, asWord(target.type)), sourceNode);
    pauseBefore(f, target, source);
    afterLoad(f, source);
    aroundStore(f, target, wordsOf(f, source), () =>
      f.perform(`m.copy(${target.address},${source.address},${target.type.size})`),
    );
    return nothing;
  }),
  clear: primitive(1, (f, [node]) => {
    const target = follow(f, lowerExpression(f, node), node);
    pauseBefore(f, target);
    const how = target.storage & trackedStorage ? "clear" : "zero";
    aroundStore(
      f,
      target,
      (_, type) => ({ code: "0", type }),
      () => f.perform(`m.${how}(${target.address},${target.type.size})`),
    );
    return nothing;
  }),
  onNode: primitive(2, (f, [nodeIndex, variable]) => {
    const index = lowerAs(f, nodeIndex, numberType);
    const value = lowerExpression(f, variable);
    const { address, type } = follow(f, value, variable);
    return {
      ...f.compute(`m.onNode(${index.code},${address},${f.where()})`, asWord(type)),
      storage: value.storage,
    };
  }),
  local: misplaced("write const name = local<T>()"),
  change: misplaced("change() must be the whole condition of an if, and cannot stand in a patch"),
  hex: misplaced("hex() stands only in messages"),
};
