import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "./paths";

/** `script` is relative to node_modules. */
export function runTool(script: string, ...args: string[]): void {
  const path = join(root, "node_modules", script);
  execFileSync(process.execPath, [path, ...args], { cwd: root, stdio: "inherit" });
}
