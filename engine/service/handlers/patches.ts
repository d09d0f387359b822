import * as z from "zod";
import { makePatch as writePatch } from "../../builds/make-patch";
import { EVIDENCE } from "../../core/build";
import { describePatch } from "../../builds/patch-info";
import { resolveBuild } from "../../builds/resolve";
import { startOfFile } from "../../core/diagnostics";
import { checkEdits } from "../check-edits";
import { buildInput, patchFiles, sourceFile, type Handler } from "../handler";

export const readPatch: Handler<"readPatch"> = {
  params: z.object({ file: sourceFile }),
  handle: ({ file }) => describePatch(file),
};

export const openPatch: Handler<"openPatch"> = {
  params: z.object({ file: sourceFile, patchFiles }),
  handle({ file, patchFiles = [] }, { assets }) {
    const info = describePatch(file);
    // A file's name may hold signs that a build's name cannot.
    const name = file.name.replace(/[+~]/g, "-");
    const { files } = resolveBuild(`${info.base}+${name}`, assets, {
      patchFiles: [{ name, text: file.text }, ...patchFiles],
      at: startOfFile(file.name),
    });
    return { info, files };
  },
};

export const makePatch: Handler<"makePatch"> = {
  params: buildInput.extend({
    files: z.array(sourceFile),
    originals: z.array(sourceFile).optional(),
    title: z.string().optional(),
    about: z.string().optional(),
    evidence: z.enum(EVIDENCE).optional(),
  }),
  handle({ build, patchFiles, files, originals, ...description }, { assets }) {
    if (originals)
      return {
        ...writePatch({ name: build, files: originals }, files, description),
        diagnostics: [],
      };
    const base = resolveBuild(build, assets, { patchFiles });
    return { ...writePatch(base, files, description), diagnostics: checkEdits(base, files) };
  },
};
