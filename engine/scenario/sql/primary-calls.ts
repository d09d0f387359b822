// The model makes a statement's calls before its rows are filtered or its CASE is decided. So where
// a server may never call a function that fails on a standby, the model only reports that error, and
// it is raised here if the value is wanted.
import type { Call, CallOutput } from "../../core/program";
import type { Compilation } from "./compilation";

/** The statement fails with this. */
export class EvaluationError extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

export function planPrimaryCall(
  call: Call,
  certain: boolean,
  compilation: Compilation,
): (outputs: CallOutput[]) => CallOutput | undefined {
  if (!certain) compilation.call("DeferRecoveryError", true);
  const index = compilation.call(call.function, ...call.args);
  return (outputs) => {
    const hint = outputs[index]?.rows[0]?.recovery_hint;
    if (hint) throw new EvaluationError("recovery is in progress", "55000", String(hint));
    return outputs[index];
  };
}

/** Call it when the statement goes on to do something that such an error would have prevented. */
export function forbidDeferring({ calls }: Compilation): void {
  for (const call of calls) if (call.function === "DeferRecoveryError") call.args = [false];
}
