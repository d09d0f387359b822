import * as z from "zod";
import { review } from "../../analysis/review/review";
import { subjectOf } from "../../analysis/review/subject";
import { resolveBuild } from "../../builds/resolve";
import { refuse, startOfFile } from "../../core/diagnostics";
import { writeReview } from "../../export/review/formats";
import { stepsOfFinding } from "../../export/review/steps";
import { checkPatches, prepareScenario } from "../../scenario/prepare";
import { readScenario } from "../../scenario/read-scenario";
import { patchFiles, searchLimits, shard, sourceFile, type Handler } from "../handler";
import { REVIEW_FORMATS, type ReviewResult } from "../protocol";
import { operationsNamed } from "./hunt";

export const reviewBuilds: Handler<"review"> = {
  params: z.object({
    base: z.string(),
    patched: z.string(),
    patchFiles,
    scenarios: z.array(sourceFile).optional(),
    maxSeconds: searchLimits.maxSeconds,
    shard,
    operations: z.array(z.string()).min(1).optional(),
  }),
  async handle({ patchFiles, scenarios = [], operations, ...params }, { assets, report }) {
    const names = [params.base, params.patched];
    const [base, patched] = names.map((name) => resolveBuild(name, assets, { patchFiles }));
    if (base === patched) refuse(startOfFile(base.name), "a review takes two different builds");
    if (Boolean(base.c) !== Boolean(patched.c))
      refuse(
        startOfFile(patched.name),
        "a tree and the built-in model have no lines in common; review two builds of one kind",
      );
    for (const build of [base, patched]) checkPatches(build);
    for (const file of scenarios)
      prepareScenario(
        await readScenario(file),
        { build: patched.name, beside: names, patchFiles },
        assets,
      );
    return review(base, patched, {
      ...params,
      written: [
        ...scenarios.map((file) => subjectOf(file, "own")),
        ...(operations ? [] : assets.scenarios.map((file) => subjectOf(file, "library"))),
      ],
      differences: patched.c && assets.tree!.differences(base, patched, assets, patchFiles ?? []),
      operations: operations && operationsNamed(operations),
      workers: assets.workers,
      tell: stepsOfFinding,
      onProgress: report,
    });
  },
};

export const exportReview: Handler<"exportReview"> = {
  params: z.object({
    review: z.custom<ReviewResult>((value) =>
      Array.isArray((value as ReviewResult | null)?.introduced),
    ),
    format: z.enum(REVIEW_FORMATS),
  }),
  handle: ({ review, format }) => writeReview(review, format),
};
