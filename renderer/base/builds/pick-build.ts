import { isTreeName } from "../../../engine/client";
import { useLibrary } from "../library/library";
import { usePrompts } from "../ui/prompts";
import { buildChoices } from "./build-choices";
import { ownPatches, reviewedPatches } from "./own-patches";
import { useTree } from "./tree";
import { treeChoices } from "./tree-choices";

/** With `trees: "first"`, the folder's branches and commits lead the list. */
export async function pickBuild(
  title: string,
  { trees = true }: { trees?: boolean | "first" } = {},
): Promise<string | null> {
  const { catalogue } = useLibrary();
  const tree = useTree();
  const own = ownPatches().map(({ name }) => name);
  const cPatches = [...new Set(reviewedPatches().map(({ name }) => name))];
  if (trees) void tree.list();
  const build = await usePrompts().pick({
    title,
    placeholder: `${title}: a release, then any +patch or ~change${trees ? "; or tree, or tree@BRANCH" : ""}`,
    items(query) {
      const fromC = trees ? treeChoices(query, tree.listing, cPatches) : [];
      const builtIn = isTreeName(query) ? [] : buildChoices(query, catalogue, own);
      if (trees === "first") return [...fromC, ...builtIn];
      return query === "" ? builtIn.toSpliced(1, 0, ...fromC.slice(0, 1)) : [...builtIn, ...fromC];
    },
  });
  if (build !== null && isTreeName(build) && !tree.name) await tree.choose();
  return build;
}
