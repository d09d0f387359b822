import * as z from "zod";
import { exploreScenario } from "../../analysis/counterexample/explore-scenario";
import { runParams, searchLimits, type Handler } from "../handler";
import { prepare } from "../../scenario/prepare";

export const explore: Handler<"explore"> = {
  params: runParams.extend({
    ...searchLimits,
    all: z.boolean().optional(),
    stopAtFirst: z.boolean().optional(),
    maxStatesIfViolated: searchLimits.maxStates,
  }),
  handle: async (params, { assets, report }) =>
    exploreScenario(await prepare(params, assets), {
      ...params,
      threads: assets.threads,
      onProgress: report,
    }),
};
