import type { Argument, Call } from "../../core/program";

export function call(name: string, ...args: Argument[]): Call {
  return { function: name, args };
}

/** The calls, and those that stand in their arguments. */
export function withNested(calls: Call[]): Call[] {
  return calls.flatMap((each) => [
    each,
    ...withNested(each.args.filter((arg): arg is Call => typeof arg === "object" && arg !== null)),
  ]);
}
