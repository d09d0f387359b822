import { bridgePatch } from "../../bridge/bridge";
import { ModelIndex } from "../../bridge/model-index";
import { PRELUDE, resolveBuild } from "../../builds/resolve";
import { parseModel } from "../../checker/compiler/model";
import { buildInput, sourceFile, type Handler } from "../handler";

export const bridge: Handler<"bridge"> = {
  params: buildInput.extend({ file: sourceFile }),
  handle({ file, build: name, patchFiles }, { assets }) {
    const build = resolveBuild(name, assets, { patchFiles });
    const prelude = assets.model.find((source) => source.name === PRELUDE)!;
    const functions = [...parseModel(build).functions.values()];
    return bridgePatch(file, new ModelIndex(build.files, functions, prelude.text));
  },
};
