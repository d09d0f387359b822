import type { RunResult } from "../../core/result";
import { describeStep, explainCause } from "../../view";
import { isDisruptive } from "../../analysis/trace/describe";
import { isCleanStop } from "../../analysis/trace/node-changes";
import { placeOf, roleName, withoutModelLines } from "../../analysis/trace/words";
import { capitalized } from "../../core/words";

/** Something that a recipe says of a process. */
export interface Fact {
  process: number;
  /** `does`: a verb and what follows. `block`: where to stop it. `aside`: a sentence of its own. */
  kind: "does" | "block" | "aside";
  text: string;
}

/** What a step does that a reader should be told, in the order in which it happens. */
export function factsAt(run: RunResult, step: number): Fact[] {
  const { trace } = run;
  const { process, messages, marks } = trace.steps[step];
  const { role, node } = trace.processes[process];
  const { events } = describeStep(run, step);
  const place = placeOf(trace.steps[step]);
  const does = (text: string): Fact => ({ process, kind: "does", text });
  const aside = (text: string): Fact => ({ process, kind: "aside", text });
  const links = explainCause(run)?.links.filter((link) => link.step === step) ?? [];
  const blamed = links.some((link) => link.role === "failure");
  const fault = marks.find(({ kind }) => kind === "fault");
  const failure = marks.find(({ kind }) => kind === "failed");
  return [
    ...links
      .filter(({ brief }) => brief)
      .map(({ brief }) => does(`${brief.replace(/: (\S+) -> /, " from $1 to ")} in ${place}`)),
    ...messages
      .filter((message) => isDisruptive(trace, trace.steps[step], message))
      .map(({ to, text }) => does(`sends ${text} to ${roleName(trace, to, node)}`)),
    ...(fault && role !== "external" ? [aside(`Make ${place} fail here (${fault.text})`)] : []),
    ...(failure && blamed ? [does(`fails in ${place}`)] : []),
    ...events.flatMap(({ kind, text }): Fact[] => {
      if (kind === "server")
        return text.startsWith("removes ") && !links.some(({ brief }) => brief === text)
          ? [does(text)]
          : [];
      const lossy = kind === "reset" && (links.length > 0 || !isCleanStop(trace, step));
      return lossy && text.includes("with it") ? [aside(capitalized(text))] : [];
    }),
    ...run.violations
      .filter((violation) => violation.step === step)
      .map(({ invariant, message }) =>
        aside(invariant === "check" ? `A check fails: ${message}` : withoutModelLines(message)),
      ),
  ];
}
