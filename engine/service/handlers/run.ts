import { runProgram } from "../../checker/run/run";
import { runParams, type Handler } from "../handler";
import { prepare } from "../../scenario/prepare";

export const run: Handler<"run"> = {
  params: runParams,
  async handle(params, { assets }) {
    const { build, program } = await prepare(params, assets);
    return runProgram(build, program);
  },
};
