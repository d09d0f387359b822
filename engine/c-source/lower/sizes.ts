import { cannot } from "../syntax/tokens";
import type { FunctionWriter } from "./function-writer";
import { calculate, constant, type Integer } from "./integers";
import { known, quoted, sizeType, wordsOf, type CType } from "./types";
import { ignored, type Value } from "./value";

/** A struct has this many bytes for each of its words. Only its sizes' proportions can matter. */
export const WORD_BYTES = 8;

function bytesOf(type: CType): Integer {
  if (type.kind === "integer") return constant(Math.ceil(type.bits / 8), sizeType);
  if (type.kind === "text") return constant(type.size, sizeType);
  if (type.kind === "pointer") return constant(8, sizeType);
  if (type.kind === "array" && /^\d+$/.test(type.length))
    return calculate("*", bytesOf(type.of), constant(BigInt(type.length), sizeType));
  return { type: sizeType, code: `(${wordsOf(type)}*${WORD_BYTES})` };
}

export function lowerSizeOf(f: FunctionWriter, type: CType): Value {
  if (known(type).kind === "ignored") return ignored;
  return f.countsWords > 0 ? { type: sizeType, code: wordsOf(type) } : bytesOf(type);
}

export function lowerOffsetOf(f: FunctionWriter, type: CType, field: string): Value {
  if (type.kind !== "struct" || type.struct.field(field).type.kind === "ignored")
    cannot(`the offset of ${field}`);
  const words = `offsetOf<${type.struct.interfaceName}>(${quoted(field)})`;
  return { type: sizeType, code: f.countsWords > 0 ? words : `(${words}*${WORD_BYTES})` };
}
