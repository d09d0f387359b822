import type * as ast from "../../../syntax/ast";
import { nothing, type FunctionBuilder, type Value } from "../builder";
import { lowerAs, lowerTruth } from "../expressions";
import { fireMoment } from "../fire";
import { lowerMessage, propertiesOf, wantsMessages } from "../messages";
import { refuseName } from "../../../syntax/refusals";
import { textOf } from "../../../syntax/source";
import { numberType, voidType } from "../types";
import { builtInInvariants, logLevels, RAISED } from "../vocabulary";
import { primitive, type Primitive } from "./primitive";

const errorFields = ["code", "detail", "hint"];

/** A primitive that only a trace sees. `code` gets the lowered arguments. */
function traced(arity: number, code: (args: string[]) => string, numbers: number = 0): Primitive {
  return primitive(arity, (f: FunctionBuilder, args: ast.Node[]): Value => {
    if (f.unit.options.variant !== "trace") return nothing;
    return f.observing(() =>
      f.perform(
        code(
          args.map((node, i) =>
            i < numbers ? lowerAs(f, node, numberType).code : lowerMessage(f, node),
          ),
        ),
      ),
    );
  });
}

function ereport(f: FunctionBuilder, [levelNode, message, fieldsNode]: ast.Node[]): Value {
  const level = lowerAs(f, levelNode, numberType).code;
  const fields = fieldsNode ? propertiesOf(fieldsNode) : new Map<string, ast.Node>();
  for (const name of fields.keys())
    if (!errorFields.includes(name)) refuseName(fieldsNode, "field", name, errorFields);
  if (wantsMessages(f)) {
    f.observing(() => {
      const parts = [message, ...errorFields.map((name) => fields.get(name))];
      f.perform(
        `m.reporter.report(${level},${parts.map((node) => (node ? lowerMessage(f, node) : "null")).join(",")})`,
      );
    });
  }
  fireMoment(f, "report", { code: level, type: numberType });
  const known = Number(/^\((\d+)\)$/.exec(level)?.[1]);
  if (known < logLevels.ERROR) return nothing;
  f.call(`m.raise(${level},${f.where()})`, voidType);
  return known >= logLevels.ERROR ? f.unreachable() : nothing;
}

function assert(f: FunctionBuilder, [condition]: ast.Node[]): Value {
  const holds = f.withinStep(() => lowerTruth(f, condition), true).code;
  const source = textOf(condition).replace(/\s+/g, " ");
  const message = `${f.text(`Assert(${source}) failed in `)}+T[${f.where()}]`;
  return f.perform(`if(${holds}===0)m.violate(${f.text(builtInInvariants.assertion)},${message})`);
}

export const reportPrimitives: Record<string, Primitive> = {
  ereport: primitive([2, 3], ereport),
  PG_RE_THROW: primitive(0, (f) => {
    f.call(`m.signal=${RAISED}`, voidType);
    return f.unreachable();
  }),
  EmitErrorReport: primitive(0, (f) => f.perform("m.reporter.emitError(false,true)")),
  EmitErrorToClient: primitive(0, (f) => f.perform("m.reporter.emitError(false,false)")),
  Assert: primitive(1, assert),
  violation: primitive(2, (f, [invariant, message]) =>
    f.observing(() =>
      f.perform(
        `m.violate(${lowerMessage(f, invariant)},${wantsMessages(f) ? lowerMessage(f, message) : "T[0]"})`,
      ),
    ),
  ),
  notJudged: primitive(2, (f, args) =>
    f.observing(() =>
      f.perform(`m.reporter.unjudged(${args.map((node) => lowerMessage(f, node)).join(",")})`),
    ),
  ),
  outOfCapacity: primitive(1, (f, [message]) => {
    f.observing(() => f.perform(`m.outOfCapacity(${lowerMessage(f, message)})`));
    return f.unreachable();
  }),
  emitRow: primitive(1, (f, [row]) => {
    if (!wantsMessages(f)) return nothing;
    return f.observing(() => {
      const cells = [...propertiesOf(row)].map(
        ([name, node]) => `[${f.text(name)},${lowerMessage(f, node, "cell")}]`,
      );
      return f.perform(`m.reporter.row([${cells.join(",")}])`);
    });
  }),
  appendOutput: primitive(2, (f, args) => {
    if (!wantsMessages(f)) return nothing;
    return f.observing(() =>
      f.perform(
        `m.format.append(m.process,${args.map((node) => lowerMessage(f, node)).join(",")})`,
      ),
    );
  }),
  appendOutputInt: primitive(2, (f, args) => {
    if (!wantsMessages(f)) return nothing;
    return f.observing(() => {
      const numbers = args.map((node) => lowerAs(f, node, numberType).code);
      return f.perform(`m.format.appendInt(m.process,${numbers.join(",")})`);
    });
  }),
  warning: traced(2, (args) => `m.reporter.warning(${args.join(",")})`),
  traceMessage: traced(3, (args) => `m.reporter.message(${args.join(",")})`, 1),
  traceNote: traced(1, ([text]) => `m.reporter.note(${text})`),
  countCost: traced(1, ([name]) => `m.reporter.cost(${name})`),
};
