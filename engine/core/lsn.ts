export const SEGMENT_BYTES = 1024 * 1024;

const HIGH_UNIT = 2n ** 32n;
const LARGEST_MODEL_NUMBER = 2n ** 31n - 1n;

export function parseLsn(text: string): bigint | undefined {
  const halves = /^([0-9a-f]{1,8})\/([0-9a-f]{1,8})$/i.exec(text);
  return halves ? BigInt(`0x${halves[1]}`) * HIGH_UNIT + BigInt(`0x${halves[2]}`) : undefined;
}

export function isLsn(text: string): boolean {
  return parseLsn(text) !== undefined;
}

/** In bytes. Null for NULL, for InvalidXLogRecPtr and for anything that is not an LSN. */
export function walPosition(text: unknown): number | null {
  return (typeof text === "string" && Number(parseLsn(text))) || null;
}

export function segmentOf(lsn: string | null): number {
  return Math.floor((walPosition(lsn) ?? 0) / SEGMENT_BYTES);
}

/** Branches pad LSNs differently, which is no difference in behaviour. */
export function withoutLsnPadding(text: string): string {
  return text.replace(/\b([0-9A-F]+)\/0+(?=[0-9A-F])/g, "$1/");
}

/** Newer servers pad the low half; `like` is an LSN that the same server printed. */
export function formatLsn(lsn: bigint, like: string = ""): string {
  const low = (lsn % HIGH_UNIT).toString(16).padStart(/\/0\w{7}$/.test(like) ? 8 : 1, "0");
  return `${(lsn / HIGH_UNIT).toString(16)}/${low}`.toUpperCase();
}

/** The model's numbers have 32 bits. No scenario writes that much WAL, so a clamp keeps every order. */
export function modelNumber(value: bigint): number {
  if (value > LARGEST_MODEL_NUMBER) return Number(LARGEST_MODEL_NUMBER);
  return Number(value < -LARGEST_MODEL_NUMBER ? -LARGEST_MODEL_NUMBER : value);
}
