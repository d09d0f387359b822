import { shallowRef } from "vue";
import type { TreeLocation } from "../../../engine/client";

/** Where the engines find the user's PostgreSQL folder. */
export const treeLocation = shallowRef<TreeLocation | null>(null);

/** An engine reads the folder for each request that has it, so only those that may name a tree do. */
export function withTree<Params extends object>(params: Params): Params & { tree?: TreeLocation } {
  const { scenario, results, build, builds, base, patched, from, to } = params as {
    scenario?: { text: string };
    results?: { build: string }[];
  } & Record<string, unknown>;
  const words = [
    scenario?.text,
    results?.map((result) => result.build),
    build,
    builds,
    base,
    patched,
    from,
    to,
  ];
  return treeLocation.value && /\btree\b/.test(words.join(" "))
    ? { tree: treeLocation.value, ...params }
    : params;
}
