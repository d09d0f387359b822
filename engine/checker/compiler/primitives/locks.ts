import type * as ast from "../../../syntax/ast";
import type { FunctionBuilder } from "../builder";
import { lowerAs } from "../expressions";
import { asWord, booleanType, nameType, numberType } from "../types";
import { primitive, type Primitive } from "./primitive";
import { stopIf } from "./waits";

function lwlock(f: FunctionBuilder, node: ast.Node): string {
  return lowerAs(f, node, asWord(f.unit.definitions.lwlock)).code;
}

function lockAndMode(f: FunctionBuilder, [lock, mode]: ast.Node[]): string {
  return `${lwlock(f, lock)},${lowerAs(f, mode, numberType).code}`;
}

/** A section is one step, so which spinlock it takes makes no difference. */
function spinlock(f: FunctionBuilder, node: ast.Node): void {
  lowerAs(f, node, asWord(f.unit.definitions.spinlock));
}

export const lockPrimitives: Record<string, Primitive> = {
  LWLockAcquire: primitive(2, (f, args) => {
    const operands = lockAndMode(f, args);
    f.pause("lock", null, operands);
    return stopIf(f, `!m.locks.acquire(${operands},${f.where()})`);
  }),
  LWLockConditionalAcquire: primitive(2, (f, args) => {
    const operands = lockAndMode(f, args);
    f.pause("access");
    return f.compute(`m.locks.tryAcquire(${operands})`, booleanType);
  }),
  LWLockRelease: primitive(1, (f, [node]) => {
    const lock = lwlock(f, node);
    f.pause("access");
    return f.perform(`m.locks.release(${lock},${f.where()})`);
  }),
  LWLockReleaseAll: primitive(0, (f) => {
    f.pause("access", "m.locks.count()!==0");
    return f.perform("m.locks.releaseAll()");
  }),
  LWLockHeldByMe: primitive(1, (f, [lock]) =>
    f.compute(`m.locks.modeOf(${lwlock(f, lock)})<0?0:1`, booleanType),
  ),
  LWLockHeldByMeInMode: primitive(2, (f, [lock, mode]) =>
    f.compute(
      `m.locks.modeOf(${lwlock(f, lock)})===${lowerAs(f, mode, numberType).code}?1:0`,
      booleanType,
    ),
  ),
  AnyLWLockHeldByMe: primitive(0, (f) => f.compute("m.locks.count()===0?0:1", booleanType)),
  lastHeldLWLock: primitive(0, (f) => f.compute("m.locks.nameOfLast()", nameType)),
  SpinLockAcquire: primitive(1, (f, [node]) => {
    spinlock(f, node);
    f.pause("access");
    return f.perform("m.enterSpinlock()");
  }),
  SpinLockRelease: primitive(1, (f, [node]) => {
    spinlock(f, node);
    return f.perform(`m.leaveSpinlock(${f.where()})`);
  }),
};
