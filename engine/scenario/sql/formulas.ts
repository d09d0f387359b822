// Functions that the reader computes itself, for each row, from what the model gives once.
import type { SqlType } from "../../core/catalog";
import type { SourceRange } from "../../core/diagnostics";
import { SEGMENT_BYTES } from "../../core/lsn";
import { LIMITS } from "../limits";
import { type Expression, NO_NAME, type Scope, constant, strict } from "./expression";
import { calculate } from "./operators";
import { planPrimaryCall } from "./primary-calls";
import { planShow } from "./setting-statements";
import { missingSetting, serverSettings } from "../settings/unmodelled";
import { prettySize, toDatum, toNumber } from "./values";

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

function repeat(operands: Expression[], range: SourceRange, { compilation }: Scope): Expression {
  const times = Number(operands[1].constant?.value ?? NaN);
  if (
    !(times <= LIMITS.stringLength) ||
    (operands[0].constant?.value?.length ?? LIMITS.stringLength) * times > LIMITS.stringLength
  )
    compilation.uncovered(
      `repeat, unless of constants and up to ${LIMITS.stringLength} characters`,
      range,
      "a write_wal step fills segments",
    );
  return strict("text", range, operands, (text) => text.repeat(Math.max(times, 0)));
}

/** A bytea is kept in its hex form. */
function bytesOf(bytea: string): number[] {
  return (bytea.slice(2).match(/../g) ?? []).map((digits) => Number.parseInt(digits, 16));
}

function encode(operands: Expression[], range: SourceRange, { compilation }: Scope): Expression {
  const format = operands[1].constant?.value;
  if (format !== "hex" && format !== "escape")
    compilation.uncovered("formats other than 'hex' and 'escape'", operands[1].range);
  const escape = (byte: number): string =>
    byte === 0 || byte > 127
      ? `\\${byte.toString(8).padStart(3, "0")}`
      : String.fromCharCode(byte).replace("\\", "\\\\");
  return strict("text", range, operands, (bytea) =>
    format === "hex" ? bytea.slice(2) : bytesOf(bytea).map(escape).join(""),
  );
}

export const FORMULAS: ReadonlyMap<string, Formula> = new Map<string, Formula>([
  ["age", { takes: ["xid"], build: age }],
  ["current_setting", { takes: ["text", "boolean"], optional: 1, build: currentSetting }],
  [
    "chr",
    {
      takes: ["integer"],
      build: (operands, range) =>
        strict("text", range, operands, (code) => String.fromCharCode(Number(code))),
    },
  ],
  ["encode", { takes: ["text", "text"], build: encode }],
  [
    "get_byte",
    {
      takes: ["text", "integer"],
      build: (operands, range) =>
        strict("integer", range, operands, (bytea, at) => toDatum(bytesOf(bytea)[Number(at)])),
    },
  ],
  ["repeat", { takes: ["text", "integer"], build: repeat }],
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
