import { withCompare } from "../builds/with-compare";
import { openScenarioText } from "../documents/open-text";
import type { Task } from "../inputs/task";
import { startTask } from "./start";

/** Opens a scenario that the lab wrote, such as a counterexample, and starts it. */
export function openResult(
  name: string,
  text: string,
  { mode, builds, patchFiles }: Pick<Task, "mode" | "builds" | "patchFiles">,
  { unsaved = true } = {},
): void {
  const opened = openScenarioText(name, withCompare(text, builds), unsaved);
  opened.embeddedPatches = patchFiles;
  void startTask(opened, mode);
}
