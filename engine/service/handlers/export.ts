import * as z from "zod";
import type { Assets, SourceFile } from "../../core/assets";
import { diffBuilds } from "../../builds/diff";
import { findPatch } from "../../builds/recipe";
import { resolveBuild } from "../../builds/resolve";
import { writeExport } from "../../export/formats";
import type { Report } from "../../export/report";
import { readTraceFile } from "../../export/trace-file";
import type { Build } from "../../core/build";
import type { RunResult } from "../../core/result";
import { listed } from "../../core/words";
import { resultsInput, sourceFile, type Handler } from "../handler";
import { EXPORT_FORMATS, SVG_VIEWS } from "../protocol";
import { readScenario } from "../../scenario/read-scenario";
import { recordedBuild } from "../../scenario/recorded-build";
import { runSameSchedule } from "./same-schedule";

export const exportResults: Handler<"export"> = {
  params: resultsInput.extend({
    format: z.enum(EXPORT_FORMATS),
    missing: z.array(z.object({ build: z.string(), reason: z.string() })).optional(),
    asShown: z.boolean().optional(),
    view: z.enum(SVG_VIEWS).optional(),
    step: z.int().min(0).optional(),
    fileName: z.string().optional(),
  }),
  async handle(params, { assets }) {
    const { scenario: file, patchFiles = [], results, format } = params;
    if (format === "tap")
      return (await import("../../export/tap/export")).exportTap(params, assets);
    const { title, about, source, nodes, compare } = await readScenario(file);
    const named = compare.map(({ name }) => name);
    const judged = results.map(({ build }) => build);
    const unjudged = named.filter((name) => !judged.includes(name));
    const report: Report = {
      file,
      scenario: { title, about, source, nodes },
      results,
      runs: params.asShown ? results : await runSameSchedule(params, assets),
      patches: patchesOf(results, [...patchFiles, ...assets.patches]),
      missing: params.missing ?? unjudged.map((build) => ({ build, reason: "it was not run" })),
      diffs: diffsOf(results, assets, patchFiles),
    };
    return writeExport(report, format, params);
  },
};

function patchesOf(results: RunResult[], available: SourceFile[]): SourceFile[] {
  const parts = results.flatMap(({ buildInfo }) => buildInfo.provenance);
  const names = new Set(parts.filter(({ kind }) => kind === "patch").map(({ name }) => name));
  return [...names].flatMap((name) => {
    const file = findPatch(name, available);
    return file ? [{ name, text: file.text }] : [];
  });
}

/** Each build against the one before it if that has the same base, and otherwise against its base. */
function diffsOf(results: RunResult[], assets: Assets, patchFiles: SourceFile[]): Report["diffs"] {
  const builds = results.flatMap(
    ({ buildInfo }) => recordedBuild(buildInfo, assets, patchFiles) ?? [],
  );
  const footing = ({ base, tree }: Build): string => (tree ? `tree ${tree.version}` : base);
  return builds
    .flatMap((to, n) => {
      const bare = to.provenance[0].name;
      const follows = n > 0 && footing(builds[n - 1]) === footing(to);
      if (!follows && builds[n + 1]?.name === bare) return [];
      const from = follows ? builds[n - 1] : resolveBuild(bare, assets);
      return [{ from: from.name, to: to.name, inC: !!to.c, files: diffBuilds(from, to) }];
    })
    .filter(({ files }) => files.length > 0);
}

export const importTrace: Handler<"importTrace"> = {
  params: z.object({ file: sourceFile }),
  handle({ file }, { assets }) {
    const { scenario, patches, results } = readTraceFile(file);
    const patchFiles = patches.filter(
      ({ name, text }) => findPatch(name, assets.patches)?.text !== text,
    );
    const changed = results.filter(
      ({ buildInfo }) => !recordedBuild(buildInfo, assets, patchFiles),
    );
    const fromTrees = changed.filter(({ buildInfo }) => buildInfo.tree);
    const hiding = patchFiles.filter(({ name }) => findPatch(name, assets.patches));
    const notices = hiding.map(
      ({ name }) => `The trace has its own ${name}, which differs from the library's patch.`,
    );
    const names = (some: RunResult[]): string => listed(some.map(({ build }) => build));
    const shown =
      "The trace is shown as recorded: its source lines may have moved, and a new run may differ.";
    if (fromTrees.length > 0)
      notices.unshift(
        `The PostgreSQL source that ${names(fromTrees)} came from is not at hand, or has changed. ${shown}`,
      );
    const fromModel = changed.filter((result) => !fromTrees.includes(result));
    if (fromModel.length > 0)
      notices.unshift(
        `The model of ${names(fromModel)} has changed since this trace was recorded. ${shown}`,
      );
    return { scenario, patchFiles, results, notices };
  },
};
