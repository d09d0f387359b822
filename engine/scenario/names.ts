import { refuse, shorten } from "../core/diagnostics";
import type { Named } from "./scenario";

/** NAMEDATALEN - 1. */
export const LONGEST_NAME = 63;

/** Names end up in paths, connection strings and tests, so they are kept plain. */
export function plainName(what: string, { name, range }: Named): string {
  if (/^[A-Za-z0-9][\w-]*$/.test(name) && name.length <= LONGEST_NAME) return name;
  const rule = `letters, digits, _ and -, up to ${LONGEST_NAME}, starting with a letter or digit`;
  refuse(range, `"${shorten(name)}" cannot name a ${what}: use ${rule}`, suggestion(name));
}

/** PostgreSQL's own rule for slots. */
export function slotName({ name, range }: Named, what: string = "slot"): string {
  if (/^[a-z0-9_]+$/.test(name) && name.length <= LONGEST_NAME) return name;
  const rule = `lower-case letters, digits and _, up to ${LONGEST_NAME}`;
  refuse(
    range,
    `"${shorten(name)}" cannot name a ${what}: use ${rule}`,
    suggestion(name.toLowerCase()),
  );
}

function suggestion(name: string): string | undefined {
  return name.slice(0, LONGEST_NAME).replace(/\W+/g, "_").replace(/^_+/, "") || undefined;
}
