import type * as ast from "../../../syntax/ast";
import { newBlock, nothing, type FunctionBuilder, type Value } from "../builder";
import { lowerAs, lowerEffect, lowerTruth } from "../expressions";
import { fireMoment } from "../fire";
import { lowerArrowBody, lowerStatement } from "../statements";
import { refuse } from "../../../syntax/refusals";
import { booleanType, nameType, numberType, pidType } from "../types";
import { arrowBody, literalName, primitive, type Primitive } from "./primitive";

const waitNames = new Set([
  "waitUntil",
  "waitForOutside",
  "idleUntil",
  "awaitFault",
  "LWLockAcquire",
]);

/** A wait is where its step begins, so giving up leaves the frame in the state as it was. */
export function stopIf(f: FunctionBuilder, condition: string): Value {
  const [stopped, after] = [newBlock(), newBlock()];
  f.branch(`!(${condition})`, after, stopped);
  f.begin(stopped);
  f.unreachable();
  f.begin(after);
  return nothing;
}

function arrowExpression(node: ast.Node): ast.Expression {
  const body = arrowBody(node);
  return body.type === "BlockStatement"
    ? refuse(body, "write one expression here, or call a function")
    : body;
}

function wait(kind: "wait" | "outside" | "idle"): Primitive {
  return primitive([2, 3], (f, [condition, event, blocker]) => {
    if (kind === "idle") fireMoment(f, "idle");
    f.pause(kind);
    const over = f.withinStep(() => lowerTruth(f, arrowExpression(condition))).code;
    f.when(`m.describing&&${over}===0`, () =>
      f.observing(() => {
        const pid = blocker ? lowerAs(f, arrowExpression(blocker), pidType).code : "0";
        f.perform(`m.describeWait(${lowerAs(f, event, nameType).code},${pid})`);
      }),
    );
    return stopIf(f, `!m.passWait(${over},${f.where()})`);
  });
}

function isWait(node: ast.Node | undefined): boolean {
  const call = node?.type === "ExpressionStatement" ? node.expression : node;
  return (
    call?.type === "CallExpression" &&
    call.callee.type === "Identifier" &&
    waitNames.has(call.callee.name)
  );
}

function faultKind(f: FunctionBuilder, node: ast.Node): number {
  return f.unit.options.faultKinds.indexOf(literalName(node));
}

export const waitPrimitives: Record<string, Primitive> = {
  waitUntil: wait("wait"),
  waitForOutside: wait("outside"),
  idleUntil: wait("idle"),
  atomic: primitive(1, (f, [block]) => {
    const body = arrowBody(block);
    const statements = body.type === "BlockStatement" ? [...body.body] : [];
    if (isWait(statements[0])) lowerStatement(f, statements.shift()!);
    else f.pause("access");
    f.withinStep(() =>
      body.type === "BlockStatement" ? lowerArrowBody(f, statements) : lowerEffect(f, body),
    );
    return nothing;
  }),
  choose: primitive(1, (f, [node]) => {
    const count = lowerAs(f, node, numberType).code;
    f.pause("choice");
    return f.compute(`m.choose(${count})`, numberType);
  }),
  fault: primitive(1, (f, [node]) => {
    const kind = faultKind(f, node);
    if (kind < 0) return { code: "0", type: booleanType };
    f.pause("choice");
    const spent = f.compute(`m.faults.maybeSpend(${kind})`, booleanType);
    f.when(`${spent.code}!==0`, () => fireMoment(f, "fault"));
    return spent;
  }),
  awaitFault: primitive(1, (f, [node]) => {
    const kind = faultKind(f, node);
    f.pause("fault");
    stopIf(f, `!m.passWait(${kind < 0 ? 0 : `m.faults.available(${kind})`},${f.where()})`);
    return kind < 0 ? nothing : f.perform(`m.faults.spend(${kind})`);
  }),
};
