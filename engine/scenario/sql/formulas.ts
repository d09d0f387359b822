// Functions that the reader computes itself, for each row, from what the model gives once.
import type { SqlType } from "../../core/catalog";
import type { SourceRange } from "../../core/diagnostics";
import { SEGMENT_BYTES } from "../../core/lsn";
import { type Expression, NO_NAME, type Scope, constant, strict } from "./expression";
import { calculate } from "./operators";
import { planPrimaryCall } from "./primary-calls";
import { planShow } from "./setting-statements";
import { missingSetting, serverSettings } from "../settings/unmodelled";
import { prettySize, toNumber } from "./values";

interface Formula {
  takes: SqlType[];
  /** How many of the last may be left out. */
  optional?: number;
  build: (operands: Expression[], range: SourceRange, scope: Scope) => Expression;
}

const FIRST_NORMAL_XID = 3n;
const SEGMENTS_PER_ID = 2n ** 32n / BigInt(SEGMENT_BYTES);

function hex8(value: bigint): string {
  return value.toString(16).toUpperCase().padStart(8, "0");
}

function age([xid]: Expression[], range: SourceRange, { compilation }: Scope): Expression {
  const plan: Expression["plan"] = () => {
    const index = compilation.call("GetStableLatestTransactionId");
    return ({ outputs }) => outputs[index]?.value ?? null;
  };
  const latest: Expression = { type: "xid", name: NO_NAME, range, plan };
  return strict("integer", range, [xid, latest], (old, now) =>
    String(toNumber(old) < FIRST_NORMAL_XID ? 2 ** 31 - 1 : toNumber(now) - toNumber(old)),
  );
}

function walFileName([lsn]: Expression[], range: SourceRange, scope: Scope): Expression {
  const plan: Expression["plan"] = () => {
    const position = lsn.plan();
    // With a NULL the function is not called, and cannot fail.
    const certain = scope.once && typeof lsn.constant?.value === "string";
    const call = { function: "WalFileNameTimeLine", args: [] };
    const timeline = planPrimaryCall(call, certain, scope.compilation);
    return (context) => {
      const at = position(context);
      if (at === null) return null;
      const segment = toNumber(at) / BigInt(SEGMENT_BYTES);
      const tli = toNumber(timeline(context.outputs)?.value ?? "");
      return [tli, segment / SEGMENTS_PER_ID, segment % SEGMENTS_PER_ID].map(hex8).join("");
    };
  };
  return { type: "text", name: NO_NAME, range, plan };
}

function currentSetting(operands: Expression[], range: SourceRange, scope: Scope): Expression {
  const { compilation } = scope;
  const { catalog } = compilation.context;
  const [written, missingOk] = operands;
  if (operands.some((operand) => !operand.constant))
    compilation.uncovered("anything but constants as the arguments of current_setting", range);
  const name = written.constant!.value?.toLowerCase();
  if (name === undefined) return constant("text", null, range);
  const spec = catalog.settings.get(name);
  if (!spec) {
    if (missingOk?.argument && !serverSettings().has(name)) return constant("text", null, range);
    throw missingSetting({ name, range: written.range }, catalog);
  }
  const plan: Expression["plan"] = () => {
    const shown = planShow(spec, compilation);
    return ({ outputs }) => shown(outputs);
  };
  return { type: "text", name: NO_NAME, range, plan };
}

export const FORMULAS: ReadonlyMap<string, Formula> = new Map<string, Formula>([
  ["age", { takes: ["xid"], build: age }],
  ["current_setting", { takes: ["text", "boolean"], optional: 1, build: currentSetting }],
  [
    "pg_size_pretty",
    {
      takes: ["numeric"],
      build: (operands, range) =>
        strict("text", range, operands, (bytes) => prettySize(toNumber(bytes))),
    },
  ],
  [
    "pg_wal_lsn_diff",
    { takes: ["pg_lsn", "pg_lsn"], build: ([a, b], range) => calculate("-", a, b, range) },
  ],
  ["pg_walfile_name", { takes: ["pg_lsn"], build: walFileName }],
]);
