import { nothing, type FunctionBuilder, type Value } from "../builder";
import { callCompiled, reachTrap } from "../calls";
import { lowerAs } from "../expressions";
import { fireMoment } from "../fire";
import { booleanType, nameType, numberType, pidType, voidType } from "../types";
import { primitive, type Primitive } from "./primitive";

function step(code: string): Primitive {
  return primitive(0, (f: FunctionBuilder): Value => {
    f.pause("access");
    return f.perform(code);
  });
}

function waitEventPart(part: number): Primitive {
  return primitive(1, (f, [node]) => {
    const process = lowerAs(f, node, numberType).code;
    f.pause("access");
    return f.compute(`m.waitEventOf(${process},${part})`, nameType);
  });
}

export const processPrimitives: Record<string, Primitive> = {
  waitEventTypeOf: waitEventPart(0),
  waitEventOf: waitEventPart(1),
  pidOf: primitive(2, (f, args) => {
    const [process, generation] = args.map((node) => lowerAs(f, node, numberType).code);
    return f.compute(`m.pidOf(${process},${generation})`, pidType);
  }),
  procNumberOf: primitive(1, (f, [pid]) =>
    f.compute(`m.procNumberOf(${lowerAs(f, pid, pidType).code})`, numberType),
  ),
  commandPending: primitive(0, (f) => {
    f.pause("access");
    return f.compute("m.queues.pending()<0?0:1", booleanType);
  }),
  beginCommand: primitive(0, (f) => f.perform("m.queues.begin()")),
  runCommand: primitive(0, (f, _args, call) => callCompiled(f, f.unit.commandRunner(call), [])),
  endCommand: step("m.queues.end()"),
  endSessions: step("m.endSessions()"),
  resetNode: primitive(0, (f) => {
    f.pause("access");
    fireMoment(f, "stop");
    return f.perform("m.resetNode()");
  }),
  proc_exit: primitive(1, (f, [code]) => {
    f.call(`m.exit(${lowerAs(f, code, numberType).code})`, voidType);
    return f.unreachable();
  }),
  reachPoint: primitive(2, (f, args) => {
    const [name, slot] = args.map((node) => lowerAs(f, node, nameType).code);
    if (f.unit.options.variant === "trace") f.perform(`m.pass(${name}*2)`);
    if (f.atomicDepth > 0 || f.unit.trapPoints.size === 0) return nothing;
    reachTrap(f, `m.traps.reachInjectionPoint(${name}*2,TOP,${slot})`);
    return nothing;
  }),
  failStepFired: primitive(0, (f) => f.compute("m.traps.failStepFired()", booleanType)),
  pausesLifted: primitive(0, (f) => f.compute("m.releasing?1:0", booleanType)),
  anyProcessHeld: primitive(0, (f) =>
    f.compute("m.program.processes.some((_,p)=>m.traps.isHeld(p))?1:0", booleanType),
  ),
  heldAtPoint: primitive(0, (f) => f.compute("m.traps.heldAtPoint()", booleanType)),
};
