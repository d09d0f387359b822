import type * as ast from "@babel/types";
import type { FunctionBuilder, Value } from "../builder";
import { lowerAs, lowerExpression } from "../expressions";
import { convert, follow, pauseBefore } from "../places";
import { refuse } from "../syntax";
import { asWord, numberType, trackedStorage } from "../types";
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
  copy: primitive(2, (f, [targetNode, sourceNode]) => {
    const target = follow(f, lowerExpression(f, targetNode), targetNode);
    const source = follow(f, lowerAs(f, sourceNode, asWord(target.type)), sourceNode);
    pauseBefore(f, target, source);
    return f.perform(`m.copy(${target.address},${source.address},${target.type.size})`);
  }),
  clear: primitive(1, (f, [node]) => {
    const target = follow(f, lowerExpression(f, node), node);
    pauseBefore(f, target);
    return f.perform(
      `m.${target.storage & trackedStorage ? "clear" : "zero"}(${target.address},${target.type.size})`,
    );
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
