import * as z from "zod";
import { resolveBuild } from "../../builds/resolve";
import { InputError, startOfFile, unknownName } from "../../core/diagnostics";
import { hunt } from "../../analysis/hunt/hunt";
import { OPERATIONS, type Operation } from "../../analysis/hunt/operations";
import { LIMITS } from "../../scenario";
import { buildInput, searchLimits, shard, type Handler } from "../handler";
import { checkPatches } from "../../scenario/prepare";

export function operationsNamed(wanted: string[]): Operation[] {
  const known = OPERATIONS.map(({ name }) => name);
  const strangers = wanted.filter((name) => !known.includes(name));
  if (strangers.length > 0)
    throw new InputError(
      strangers.map((name) => unknownName("operation", name, known, startOfFile("--only"))),
    );
  return OPERATIONS.filter(({ name }) => wanted.includes(name));
}

export const huntBuild: Handler<"hunt"> = {
  params: buildInput.extend({
    maxSeconds: searchLimits.maxSeconds,
    maxStates: searchLimits.maxStates,
    maxSize: z.int().positive().optional(),
    operations: z.array(z.string()).min(1).optional(),
    shard,
  }),
  handle({ build: name, patchFiles, operations, ...limits }, { assets, report }) {
    const build = resolveBuild(name, assets, { patchFiles });
    checkPatches(build);
    const maxSize = limits.maxSize && Math.min(limits.maxSize, LIMITS.lanes);
    return hunt(build, {
      ...limits,
      maxSize,
      operations: operations && operationsNamed(operations).map(({ name }) => name),
      workers: assets.workers,
      onProgress: report,
    });
  },
};
