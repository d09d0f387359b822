import { raceFromScript } from "../../analysis/counterexample/race-from-script";
import { scenarioInput, type Handler } from "../handler";
import { readScenario } from "../../scenario/read-scenario";

export const raceOfScript: Handler<"raceOfScript"> = {
  params: scenarioInput,
  handle: async ({ scenario }) => raceFromScript(await readScenario(scenario)),
};
