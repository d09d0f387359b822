import type { RunResult } from "../../core/result";
import { listed } from "../../core/words";
import type { ScenarioDocument } from "../../scenario";
import { INDENTED } from "../mail/format";
import { wrap } from "../text/layout";
import { tellSteps } from "../text/steps";

/** Beside a number, within a mail's margin. */
const WIDTH = INDENTED - 4;

function tellNodes({ nodes }: ScenarioDocument): string[] {
  const all = Object.entries(nodes ?? {});
  const told = all.map(([name, given]) => {
    const { follows, ...settings } = given ?? {};
    const values = Object.entries(settings).map(([key, value]) => `${key} = ${String(value)}`);
    const node =
      all.length === 1
        ? "a server"
        : typeof follows === "string"
          ? `${name} as a hot standby of ${follows}`
          : name;
    return values.length > 0 ? `${node} with ${listed(values)}` : node;
  });
  return told.length === 0 || told[0] === "a server"
    ? []
    : [wrap(`Start ${told.join(", and ")}.`, WIDTH).join("\n")];
}

/** A failing run as a person would reproduce it. The steps have no numbers yet. */
export function stepsOfFinding(run: RunResult, scenario: ScenarioDocument): string[] {
  const { lines } = tellSteps(run, WIDTH + 3);
  const margin = /^ *\d+\. /.exec(lines[0] ?? "")?.[0].length ?? 0;
  const steps = lines
    .map((line) => line.slice(margin))
    .join("\n")
    .split("\n\n");
  return [...tellNodes(scenario), ...steps.filter(Boolean)];
}
