import * as z from "zod";
import { runParams, type Handler } from "../handler";
import { replay } from "../../replay/replay";

/** For hosts that can start processes. It runs the programs in `pgBin`, so the user must choose that. */
export const replayHandler: Handler<"replay"> = {
  params: runParams.extend({
    pgBin: z.string(),
    maxStates: z.int().positive().optional(),
    maxSeconds: z.number().positive().optional(),
  }),
  handle: (params, { assets, report }) => replay(assets, params, { onProgress: report }),
};
