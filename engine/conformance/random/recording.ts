import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Facts } from "../../replay/facts";

/** A scenario with what a real release made of it. Tests hold the model to these. */
export interface Recording extends Facts {
  release: string;
  scenario: string[];
}

export function saveRecording(
  folder: string,
  name: string,
  release: string,
  text: string,
  facts: Facts,
): string {
  const recording: Recording = { release, scenario: text.trimEnd().split("\n"), ...facts };
  const path = join(folder, `${name}.json`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `${JSON.stringify(recording, null, 2)}\n`);
  return path;
}
