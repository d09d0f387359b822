import { defineStore } from "pinia";
import { shallowRef } from "vue";
import { isCPatchName, type SourceFile } from "../../../engine/client";
import { PATCH_EXTENSION, patchName, type PatchDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { useLibrary } from "../library/library";
import { useWorkspace } from "../library/workspace";
import { pickBuild } from "./pick-build";
import { stem } from "../ui/format";
import { ownPatchTabs } from "./own-patches";
import { scenarioFor } from "./scenario-for";
import { reviewPatches } from "./open-review";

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

function activeScenario(): string | null {
  const { active } = useDocuments();
  if (active?.kind === "patch") return active.scenario;
  return active?.kind === "scenario" ? (active.library ?? active.id) : null;
}

function openSource(base: string, name: string): PatchDocument {
  return useDocuments().open({
    kind: "patch",
    name: unusedName(name),
    base,
    scenario: activeScenario(),
  });
}

/** Opens the build's source, ready to become a patch on top of it; or the user's patch that it ends in. */
export function editBuild(build: string, place: Place | null = null): void {
  const own = ownPatchTabs().find((tab) => build === `${tab.base}+${patchName(tab)}`);
  if (own) useDocuments().activeId = own.id;
  else openSource(build, "my-patch");
  useWantedPlace().place = place;
}

export async function newPatch(): Promise<void> {
  const build = await pickBuild("Edit the source of", { trees: false });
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

/** Opens a patch that came with a trace or a finding. With the first edit, builds mean the tab. */
export function openEmbeddedPatch({ name, text }: SourceFile): void {
  if (isCPatchName(name)) return reviewPatches([{ name, text, path: null }]);
  const documents = useDocuments();
  if (documents.show((tab) => tab.kind === "patch" && tab.text === text)) return;
  documents.open({
    kind: "patch",
    name: documents.unusedName(stem(name), PATCH_EXTENSION),
    text,
    savedText: text,
    scenario: activeScenario(),
  });
}
