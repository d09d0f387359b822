import type { Assets, SourceFile } from "../core/assets";
import type { Build, BuildInfo } from "../core/build";
import { resolveBuild } from "../builds/resolve";
import { InputError } from "../core/diagnostics";

/** The build that a result came from, unless the model or a patch has changed since. */
export function recordedBuild(
  { name, modelHash }: BuildInfo,
  assets: Assets,
  patchFiles?: SourceFile[],
): Build | null {
  try {
    const build = resolveBuild(name, assets, { patchFiles });
    return build.modelHash === modelHash ? build : null;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
