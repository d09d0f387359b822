import { defineStore } from "pinia";
import { computed, shallowReactive, shallowRef } from "vue";
import { InputError, isTreeName, type TreeListing } from "../../../engine/client";
import { engines } from "../engines/engines";
import { treeLocation } from "../engines/tree-location";
import { host } from "../host";
import { usePreferences } from "../preferences/preferences";
import { baseName, messageOf } from "../ui/format";

/** `tree` and each `tree@REV` among the builds. */
function basesOf(builds: string[]): string[] {
  return [...new Set(builds.filter(isTreeName).map((build) => build.split("+")[0].trim()))];
}

/** The user's PostgreSQL folder, from which `tree` and its kin are built. */
export const useTree = defineStore("tree", () => {
  const preferences = usePreferences();
  const listing = shallowRef<TreeListing | null>(null);
  const failure = shallowRef<string | null>(null);
  const digests = shallowReactive(new Map<string, string>());
  const name = computed(() => preferences.tree && baseName(preferences.tree));
  const isOpen = computed(() => treeLocation.value !== null);

  /** Reads the version, the branches and the commits again. */
  async function list(): Promise<void> {
    const tree = treeLocation.value;
    if (!tree) return;
    try {
      [listing.value, failure.value] = [
        await engines.language.request("revisions", { tree }),
        null,
      ];
    } catch (error) {
      listing.value = null;
      failure.value = error instanceof InputError ? error.diagnostics[0].message : messageOf(error);
    }
  }

  /** Finds out whether what these builds read has changed. */
  async function look(builds: string[]): Promise<void> {
    for (const base of basesOf(builds)) {
      const asked = engines.language.request("treeDigest", { builds: [base] });
      // Whatever runs the build will say why it cannot be read.
      digests.set(base, (await asked.catch(() => ["unreadable"]))[0]);
    }
  }

  /** Opens that folder, or the one of the last session. */
  async function open(path = preferences.tree): Promise<void> {
    if (path === null) return;
    treeLocation.value = await host.files.locateTree(path);
    [preferences.tree, listing.value, failure.value] = [path, null, null];
    await look([...digests.keys()]);
  }

  async function choose(): Promise<void> {
    const chosen = await host.files.chooseTree();
    if (chosen) await open(chosen.path).then(list);
  }

  return { name, isOpen, listing, failure, digests, list, look, open, choose };
});

/** Changes with what the builds read of the folder. Null if they read none. */
export function treeStampFor(builds: string[]): string | null {
  const bases = basesOf(builds);
  return bases.length > 0
    ? bases.map((base) => useTree().digests.get(base) ?? "unread").join()
    : null;
}
