import { loadModule } from "libpg-query";
import type { JobMessage, Setup } from "../analysis/hunt/crew";
import { Hunter, type HunterSetup } from "../analysis/hunt/hunter";
import { Examiner, type ExaminerSetup } from "../analysis/review/examiner";
import { stepsOfFinding } from "../export/review/steps";

/** What a thread of `Assets.workers` does with each message. The first says what it is to be. */
export function serveJobs(): (message: JobMessage) => Promise<unknown> {
  let worker: Record<string, (...args: unknown[]) => unknown>;
  return async (message) => {
    if ("method" in message) return worker[message.method](...message.args);
    // Better to fail now, when the host can still do without threads.
    await loadModule();
    const setup: Setup = {
      ...message.setup,
      builds: message.setup.builds.map((build) => ({ ...build, origin: (range) => range })),
    };
    worker = (setup.role === "hunt"
      ? new Hunter(setup as HunterSetup)
      : new Examiner(setup as ExaminerSetup, stepsOfFinding)) as unknown as typeof worker;
    return null;
  };
}
