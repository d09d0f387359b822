import * as z from "zod";
import { diffBuilds } from "../../builds/diff";
import { infoOf, PRELUDE, resolveBuild, shownFiles } from "../../builds/resolve";
import { parseModel } from "../../checker/compiler/model";
import { buildInput, patchFiles, type Handler } from "../handler";

export const source: Handler<"source"> = {
  params: buildInput,
  handle({ build: name, patchFiles }, { assets }) {
    const build = resolveBuild(name, assets, { patchFiles });
    return {
      info: infoOf(build),
      files: shownFiles(build),
      prelude: assets.model.find((file) => file.name === PRELUDE)!,
      patchedLines: build.patchedLines,
      changedLines: build.c?.changedLines.map(({ witnesses, ...line }) => line) ?? [],
      functions: [...parseModel(build).functions.values()].map(
        ({ name, file, line, endLine, source }) => ({ name, file, line, endLine, cFile: source }),
      ),
    };
  },
};

export const diff: Handler<"diff"> = {
  params: z.object({ from: z.string(), to: z.string(), patchFiles }),
  handle: ({ from, to, patchFiles }, { assets }) =>
    diffBuilds(
      resolveBuild(from, assets, { patchFiles }),
      resolveBuild(to, assets, { patchFiles }),
    ),
};
