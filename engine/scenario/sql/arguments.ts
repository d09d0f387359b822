import type { Node } from "libpg-query";
import type { ExtraArgument, Parameter, SqlFunction } from "../../core/catalog";
import { type Diagnostic, refuse, reject, shorten, unknownName } from "../../core/diagnostics";
import type { Argument, Call } from "../../core/program";
import { MissingName } from "../missing-name";
import { LONGEST_NAME } from "../names";
import { Problems } from "../problems";
import type { Named } from "../scenario";
import { type Compilation, notCovered } from "./compilation";
import { compileExpression } from "./compile-expression";
import { optionArguments, pluginNotes } from "./decoding-options";
import { type Expression, type Scope, coerce } from "./expression";
import { INJECTION_ACTIONS, signature } from "./signature";

export interface BoundArguments {
  definition: SqlFunction;
  /** What the model's function gets. */
  args: Argument[];
  /** The SQL arguments that were written. */
  operands: Expression[];
  /** The calls that hand over a variadic function's options. */
  options: Call[];
}

function nameOf(node: Node): string | undefined {
  return "NamedArgExpr" in node ? node.NamedArgExpr.name : undefined;
}

function valueOf(node: Node): Node {
  return "NamedArgExpr" in node ? node.NamedArgExpr.arg! : node;
}

/** The server's message gives the arguments' types. */
export function missingFunction(
  diagnostic: Diagnostic,
  name: string,
  nodes: Node[],
  scope: Scope,
): MissingName {
  const types = nodes.map((node) => {
    const type = new Problems().attempt(() => compileExpression(valueOf(node), scope).type);
    return [nameOf(node) ?? [], type ?? "unknown"].flat().join(" => ");
  });
  const message = `function ${name}(${types.join(", ")}) does not exist`;
  return new MissingName(diagnostic, { code: "42883", message });
}

/** The written argument of each parameter, or why this overload does not fit. */
function match(
  called: Named,
  definition: SqlFunction,
  nodes: Node[],
  compilation: Compilation,
): (Node | undefined)[] | Diagnostic {
  const { parameters, variadic } = definition;
  const usage = `it is ${signature(definition)}`;
  const named = parameters.filter(({ unnamed }) => !unnamed).map(({ name }) => name);
  const given: (Node | undefined)[] = parameters.map(() => undefined);
  for (const [position, node] of nodes.entries()) {
    const range = compilation.rangeOf(node);
    const name = nameOf(node);
    if (name === undefined) {
      if (position > 0 && nameOf(nodes[position - 1]))
        refuse(range, "a positional argument cannot follow a named one");
      if (position < parameters.length) given[position] = node;
      else if (!variadic)
        return { range, message: `too many arguments for ${called.name}; ${usage}` };
      continue;
    }
    if (variadic) refuse(range, `${called.name} is variadic, so it takes no named arguments`);
    if (named.length === 0) return { range, message: `${called.name} takes no named arguments` };
    if (!named.includes(name)) return unknownName("argument", shorten(name), named, range);
    const index = parameters.findIndex((each) => each.name === name && !each.unnamed);
    if (given[index]) refuse(range, `the argument ${name} is given twice`);
    given[index] = valueOf(node);
  }
  const lacking = parameters.find(({ omitted }, index) => omitted === undefined && !given[index]);
  if (!lacking) return given;
  const message = `${called.name} needs the argument ${lacking.name}; ${usage}`;
  return { range: called.range, message };
}

export function bindArguments(
  called: Named,
  overloads: SqlFunction[],
  nodes: Node[],
  scope: Scope,
): BoundArguments {
  const { compilation } = scope;
  const matches = overloads.map((each) => match(called, each, nodes, compilation));
  const chosen = matches.findIndex((each) => Array.isArray(each));
  const given = matches.at(chosen)!;
  if (!Array.isArray(given)) throw missingFunction(given, called.name, nodes, scope);

  const definition = overloads[chosen];
  const { parameters, variadic, passing } = definition;
  const operands: Expression[] = [];
  const args = parameters.map((parameter, index): Argument => {
    const node = given[index];
    if (!node) return parameter.omitted!;
    const written = compileExpression(node, scope);
    const operand = coerce(written, parameter.type, `the argument ${parameter.name}`);
    operands.push(operand);
    return checkArgument(parameter, operand, compilation);
  });
  const extras = nodes.slice(parameters.length).map((node) => compileExpression(node, scope));
  return {
    definition,
    args: [...args, ...passing.map((extra) => extraArgument(extra, args))],
    operands,
    options: variadic
      ? readOptions(extras).map((option) => ({ function: variadic, args: option }))
      : [],
  };
}

/** The model can neither measure text nor put it together, and takes NULL for 0. */
function extraArgument(extra: ExtraArgument, args: Argument[]): Argument {
  const text = (parameter: number): string => String(args[parameter] as string | null);
  switch (extra.kind) {
    case "constant":
      return extra.value;
    case "nargs":
      return args.length;
    case "nulls":
      return args.reduce<number>((mask, each, index) => mask | (Number(each === null) << index), 0);
    case "length":
      return new TextEncoder().encode(text(extra.parameter)).length;
    case "prefixed":
      return extra.prefix + text(extra.parameter);
  }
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
  if (role === "plugin") compilation.notes.push(...pluginNotes(argument));
  if (role === "point" && !compilation.context.isInjectionPoint(argument)) {
    const { injectionPoints } = compilation.context.catalog;
    reject(notCovered("the injection point", { name: argument, range }, injectionPoints));
  }
  if (role === "action" && !INJECTION_ACTIONS.includes(argument)) {
    reject(unknownName("action", shorten(argument), INJECTION_ACTIONS, range));
  }
  return argument;
}

const LSN_ADVICE =
  "give a constant, a WAL function or (SELECT restart_lsn FROM pg_replication_slots WHERE slot_name = '...'), plus or minus a number";

/** Each option's name, and its value as a boolean, as text and as a number. */
function readOptions(extras: Expression[]): Argument[][] {
  const options: Argument[][] = [];
  for (let index = 0; index < extras.length; index += 2) {
    const [option, value] = extras
      .slice(index, index + 2)
      .map((each) => coerce(each, "text", "an option"));
    const name = option.constant?.value ?? "";
    if (typeof value?.constant?.value !== "string")
      refuse(option.range, `the option ${shorten(name)} needs a value, such as '1'`);
    const given = { value: value.constant.value, valueRange: value.range };
    options.push(...optionArguments({ name, range: option.range, ...given }));
  }
  return options;
}
