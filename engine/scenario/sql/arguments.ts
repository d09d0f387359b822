import type { Node } from "libpg-query";
import { refuse, reject, shorten, unknownName } from "../../core/diagnostics";
import type { Argument } from "../../core/program";
import { listed } from "../../core/words";
import { LONGEST_NAME } from "../names";
import type { Named } from "../scenario";
import {
  DECODING_OPTIONS,
  INJECTION_ACTIONS,
  PLUGINS,
  type Parameter,
  type SqlFunction,
  signature,
} from "./catalog";
import type { Compilation } from "./compilation";
import { compileExpression } from "./compile-expression";
import { type Expression, type Scope, coerce } from "./expression";

export interface BoundArguments {
  /** One for each parameter, in the catalog's order. */
  args: Argument[];
  /** Those that were written. */
  operands: Expression[];
  options: [name: string, value: boolean][];
}

export function bindArguments(
  called: Named,
  definition: SqlFunction,
  nodes: Node[],
  scope: Scope,
): BoundArguments {
  const { compilation } = scope;
  const { parameters } = definition;
  const usage = `it is ${signature(called.name, definition)}`;
  const given = new Map<Parameter, Expression>();
  const extras: Expression[] = [];
  let sawName = false;
  nodes.forEach((node, position) => {
    const range = compilation.rangeOf(node);
    if ("NamedArgExpr" in node) {
      sawName = true;
      if (definition.decodes)
        refuse(range, `${called.name} is variadic, so it takes no named arguments`);
      const parameter = namedParameter(called, parameters, {
        name: node.NamedArgExpr.name!,
        range,
      });
      if (given.has(parameter)) refuse(range, `the argument ${parameter.name} is given twice`);
      given.set(parameter, compileExpression(node.NamedArgExpr.arg!, scope));
    } else if (sawName) refuse(range, "a positional argument cannot follow a named one");
    else if (position < parameters.length)
      given.set(parameters[position], compileExpression(node, scope));
    else if (definition.decodes) extras.push(compileExpression(node, scope));
    else refuse(range, `too many arguments for ${called.name}; ${usage}`);
  });
  const operands: Expression[] = [];
  const args = parameters.map((parameter, position): Argument => {
    const written = given.get(parameter);
    if (!written) {
      // -1 stands for a shorter overload, which no later argument can go with.
      const skipped = parameter.omitted === -1 && given.has(parameters[position + 1]);
      if (parameter.omitted !== undefined && !skipped) return parameter.omitted;
      refuse(called.range, `${called.name} needs the argument ${parameter.name}; ${usage}`);
    }
    const operand = coerce(written, parameter.type, `the argument ${parameter.name}`);
    operands.push(operand);
    const argument = checkArgument(parameter, operand, compilation);
    return typeof argument === "boolean" && parameter.omitted === -1 ? Number(argument) : argument;
  });
  if (definition.decodes && args[0] === null)
    refuse(operands[0].range, "the slot name must not be NULL");
  return { args, operands, options: readOptions(extras) };
}

function namedParameter(called: Named, parameters: Parameter[], { name, range }: Named): Parameter {
  const named = parameters.filter((parameter) => !parameter.unnamed);
  if (named.length === 0) refuse(range, `${called.name} takes no named arguments`);
  const found = named.find((parameter) => parameter.name === name);
  return (
    found ??
    reject(
      unknownName(
        "argument",
        shorten(name),
        named.map((each) => each.name),
        range,
      ),
    )
  );
}

function checkArgument(
  { name, role, type }: Parameter,
  operand: Expression,
  compilation: Compilation,
): Argument {
  const { argument, range } = operand;
  const isCall = typeof argument === "object" && argument !== null;
  if (role === "pid") {
    if (argument === null || (isCall && argument.function.endsWith("_pid"))) return argument;
    compilation.uncovered(
      "this process id",
      range,
      "take a slot's active_pid, or a pid from pg_stat_activity",
    );
  }
  if (argument === undefined || (isCall && type !== "pg_lsn")) {
    compilation.uncovered(
      `this expression as the argument ${name}`,
      range,
      type === "pg_lsn" ? LSN_ADVICE : "give a constant",
    );
  }
  if (typeof argument !== "string") return argument;
  if (role === "slot") {
    // The server cuts a value of type name short.
    const slot = argument.slice(0, LONGEST_NAME);
    compilation.slots.push(slot);
    return slot;
  }
  if (role === "plugin" && !PLUGINS.includes(argument)) {
    refuse(
      range,
      `the model does not cover the output plugin "${shorten(argument)}", only ${listed(PLUGINS, "or")}`,
      PLUGINS[0],
    );
  }
  if (role === "action" && !INJECTION_ACTIONS.includes(argument)) {
    reject(unknownName("action", shorten(argument), INJECTION_ACTIONS, range));
  }
  return argument;
}

const LSN_ADVICE =
  "give a constant, a WAL function or (SELECT restart_lsn FROM pg_replication_slots WHERE slot_name = '...'), plus or minus a number";

function readOptions(extras: Expression[]): BoundArguments["options"] {
  const options: BoundArguments["options"] = [];
  for (let index = 0; index < extras.length; index += 2) {
    const [option, value] = extras
      .slice(index, index + 2)
      .map((each) => coerce(each, "text", "an option"));
    const name = option.constant?.value ?? "";
    if (!DECODING_OPTIONS.includes(name))
      reject(unknownName("decoding option", shorten(name), DECODING_OPTIONS, option.range));
    if (typeof value?.constant?.value !== "string")
      refuse(option.range, `the option ${name} needs a value, such as '1'`);
    options.push([name, coerce({ ...value, type: "unknown" }, "boolean", name).argument === true]);
  }
  return options;
}
