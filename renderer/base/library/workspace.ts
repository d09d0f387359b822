import { defineStore } from "pinia";
import { ref, shallowRef } from "vue";
import { PATCH_EXTENSION } from "../documents/document";
import type { Folder, TextFile } from "../host/host";
import { host } from "../host/index";
import { stem } from "../ui/format";
import { usePreferences } from "../preferences/preferences";

/** The user's own folder. Its patches can be named in any build. */
export const useWorkspace = defineStore("workspace", () => {
  const preferences = usePreferences();
  const folder = shallowRef<Folder | null>(null);
  const patches = ref<TextFile[]>([]);

  async function adopt(opened: Folder): Promise<void> {
    const paths = opened.files.filter(({ name }) => name.endsWith(PATCH_EXTENSION));
    const files = await Promise.all(paths.map(({ path }) => host.files.read(path).catch(() => [])));
    const found = files.flat().map((file) => ({ ...file, name: stem(file.name) }));
    if (JSON.stringify(found) !== JSON.stringify(patches.value)) patches.value = found;
    folder.value = opened;
    preferences.folder = opened.path;
  }

  async function choose(): Promise<void> {
    const chosen = await host.files.openFolder();
    if (!chosen) return;
    await adopt(chosen);
    preferences.sidebar = true;
  }

  /** A folder that cannot be listed now may be back later, so it is not forgotten. */
  async function refresh(): Promise<void> {
    const path = preferences.folder;
    if (path === null) return;
    const listed = await host.files.readFolder(path).catch(() => null);
    if (listed && preferences.folder === path) await adopt(listed);
  }

  function close(): void {
    [folder.value, patches.value, preferences.folder] = [null, [], null];
  }

  return { folder, patches, adopt, choose, refresh, close };
});
