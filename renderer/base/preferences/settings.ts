import { z } from "zod";
import { host } from "../host/index";

// zod would otherwise probe for `eval`, which the content security policy reports.
z.config({ jitless: true });

let stored: Record<string, string> = {};

export async function loadSettings(): Promise<void> {
  stored = await host.settings.all().catch(() => ({}));
}

/** Synchronous, as splitters need it. A setting that cannot be written lasts until the app closes. */
export const settings = {
  getItem: (key: string): string | null => stored[key] ?? null,
  setItem(key: string, value: string): void {
    stored[key] = value;
    host.settings.set(key, value).catch((error: unknown) => console.warn(error));
  },
};

export function parseStored<T>(text: string | null, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text ?? "")).data;
  } catch {
    return undefined;
  }
}
