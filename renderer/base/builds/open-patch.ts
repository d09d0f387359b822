import { defineStore } from "pinia";
import { shallowRef } from "vue";
import type { SourceFile } from "../../../engine/client";
import { PATCH_EXTENSION, patchName, type PatchDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { useLibrary } from "../library/library";
import { useWorkspace } from "../library/workspace";
import { pickBuild } from "./pick-build";
import { engines } from "../engines/engines";
import { stem } from "../ui/format";
import { ownPatchTabs } from "./own-patches";
import { scenarioFor } from "./scenario-for";

export interface Place {
  file: string;
  line: number;
  column?: number;
}

/** Where the patch editor should put its cursor next. */
export const useWantedPlace = defineStore("wanted-place", () => ({
  place: shallowRef<Place | null>(null),
}));

/** A new patch must not take the name of one that builds already mean. */
function unusedName(wanted: string): string {
  const taken = [...useLibrary().patches, ...useWorkspace().patches].map(({ name }) => name);
  return useDocuments().unusedName(
    taken.includes(wanted) ? `${wanted}-new` : wanted,
    PATCH_EXTENSION,
  );
}

function openSource(base: string, name: string): PatchDocument {
  const documents = useDocuments();
  const { active } = documents;
  const scenario =
    active?.kind === "patch"
      ? active.scenario
      : active?.kind === "scenario"
        ? (active.library ?? active.id)
        : null;
  return documents.open({ kind: "patch", name: unusedName(name), base, scenario });
}

/** Opens the build's source, ready to become a patch on top of it; or the user's patch that it ends in. */
export function editBuild(build: string, place: Place | null = null): void {
  const own = ownPatchTabs().find((tab) => build === `${tab.base}+${patchName(tab)}`);
  if (own) useDocuments().activeId = own.id;
  else openSource(build, "my-patch");
  useWantedPlace().place = place;
}

export async function newPatch(): Promise<void> {
  const build = await pickBuild("Edit the source of");
  if (build !== null) editBuild(build);
}

export function openLibraryPatch(name: string, preview = false): void {
  const documents = useDocuments();
  const library = useLibrary();
  const shown = documents.show(
    (open) => open.kind === "patch" && open.library === name && !open.edited,
  );
  if (shown) {
    shown.preview &&= preview;
    return;
  }
  const { text } = library.patches.find((patch) => patch.name === name)!;
  documents.open({
    kind: "patch",
    name: unusedName(`${name}-variant`),
    library: name,
    text,
    savedText: text,
    preview,
    scenario: scenarioFor(name, library.entries),
  });
}

export async function openCPatch(file: SourceFile): Promise<void> {
  const { title } = await engines.model.request("bridge", { file, build: "master" });
  const name = stem(file.name)
    .toLowerCase()
    .replace(/[^\w]+/g, "-")
    .slice(0, 32)
    .replace(/^-|-$/g, "");
  Object.assign(openSource("master", name || "my-patch"), { cPatch: file, title: title ?? "" });
}
