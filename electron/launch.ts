import { resolve } from "node:path";
import { z } from "zod";

export const launchRequest = z.object({
  paths: z.array(z.string()),
  library: z.string().optional(),
  tree: z.string().optional(),
});
export type LaunchRequest = z.infer<typeof launchRequest>;

const LIBRARY = "--library=";

/** `unpackaged` is true under `electron APP`, where the first operand is the app itself. */
export function parseLaunch(argv: string[], folder: string, unpackaged: boolean): LaunchRequest {
  const args = argv.slice(1);
  const operands = args.filter((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-r");
  return {
    paths: operands.slice(unpackaged ? 1 : 0).map((path) => resolve(folder, path)),
    tree: process.env.SLOTLAB_PG_SOURCE
      ? resolve(folder, process.env.SLOTLAB_PG_SOURCE)
      : undefined,
    library: args.find((arg) => arg.startsWith(LIBRARY))?.slice(LIBRARY.length),
  };
}
