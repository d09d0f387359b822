/** The entry for hosts that have Node, and of the npm package. */
import { join } from "node:path";
import type { Assets } from "./core/assets";
import { loadAssets } from "./cli/assets";

export * from "./index";

/** The model, the library and the patches that came with this copy of the lab. */
export function bundledAssets(): Assets {
  // This file and its bundles all lie one folder below the package.
  return loadAssets(join(__dirname, ".."));
}
