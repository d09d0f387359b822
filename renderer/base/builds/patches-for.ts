import type { SourceFile } from "../../../engine/client";
import { stem } from "../ui/format";

/**
 * The patches that the builds may name, directly or through another patch. It errs towards too many.
 * Leaving out the rest keeps a result fresh while an unrelated patch is edited.
 */
export function patchesFor(builds: string[], available: SourceFile[]): SourceFile[] {
  const needed = new Set<SourceFile>();
  const texts = [...builds];
  for (const text of texts)
    for (const patch of available)
      if (
        !needed.has(patch) &&
        text.includes(patch.name.includes("/") ? patch.name : stem(patch.name))
      ) {
        needed.add(patch);
        texts.push(patch.text);
      }
  return available.filter((patch) => needed.has(patch)).map(({ name, text }) => ({ name, text }));
}
