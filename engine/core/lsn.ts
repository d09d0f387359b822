const HIGH_UNIT = 2n ** 32n;
const LARGEST_MODEL_NUMBER = 2n ** 31n - 1n;

export function parseLsn(text: string): bigint | undefined {
  const halves = /^([0-9a-f]{1,8})\/([0-9a-f]{1,8})$/i.exec(text);
  return halves ? BigInt(`0x${halves[1]}`) * HIGH_UNIT + BigInt(`0x${halves[2]}`) : undefined;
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
