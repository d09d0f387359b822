import { formatLsn, parseLsn, SEGMENT_BYTES } from "../../core/lsn";

/** NULL is 0. No replay writes so much WAL that a number would lose bytes. */
export function lsnBytes(text: string | null): number {
  return Number(parseLsn(text ?? "") ?? 0);
}

export function lsnText(bytes: number): string {
  return formatLsn(BigInt(bytes));
}

/** Null for a file of pg_wal that is not a segment. */
export function segmentOfFile(name: string): number | null {
  if (!/^[0-9A-F]{24}$/.test(name)) return null;
  return parseInt(name.slice(8, 16), 16) * (2 ** 32 / SEGMENT_BYTES) + parseInt(name.slice(16), 16);
}
