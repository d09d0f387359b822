import { wrap } from "../export/text/layout";
import type { RunResult } from "../core/result";
import { causeTitle, explainCause } from "../analysis/cause/cause";
import { bullets, section, terminalWidth } from "./terminal";

/** Why a run fails, and how narrowly. `cite` rewrites the citations of the trace's steps. */
export function showCause(run: RunResult, cite: (text: string) => string): void {
  const cause = explainCause(run);
  if (!cause) return;
  const { summary, window, conditions } = cause;
  const width = terminalWidth() - 2;
  section(causeTitle(cause), wrap(cite(summary), width));
  section("Window", window ? wrap(cite(window.text), width) : []);
  section("What must coincide", bullets(conditions.map(cite)));
}
