import { explainCause } from "../../analysis/cause/cause";
import { Detail, describeStep, type StepEvent } from "../../analysis/trace/describe";
import type { TracedRun } from "../../analysis/trace/traced-run";

/** A step's events at this detail. What the cause says of the step stands in for its accesses. */
export function eventsAt(run: TracedRun, step: number, detail: Detail): StepEvent[] {
  const events = describeStep(run, step).events.filter((event) => event.detail <= detail);
  const links = explainCause(run)?.links.filter((link) => link.step === step && link.brief) ?? [];
  if (links.length === 0) return events;
  return [
    ...links.map(({ brief }): StepEvent => ({
      kind: "cause",
      text: brief,
      detail: Detail.outline,
    })),
    ...events.filter(
      ({ text }) =>
        !links.some(({ brief, variable }) => text === brief || text.startsWith(`${variable}:`)),
    ),
  ];
}
