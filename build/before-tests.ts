import { execSync } from "node:child_process";

/** Tests import the engine's source, of which the build writes one module. */
export function setup(): void {
  execSync("npm run --silent build -- kernel", { stdio: "inherit" });
}
