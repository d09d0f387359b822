<script setup lang="ts">
import { computed } from "vue";
import type { SourceFile } from "../../../engine/client";
import { patchName, type LabDocument } from "../documents/document";
import { useLibrary } from "../library/library";
import { useDiagnoses } from "../inputs/diagnoses";
import { useWorkspace } from "../library/workspace";
import InfoBanner from "../ui/info-banner.vue";
import { openEmbeddedPatch } from "../builds/open-patch";
import { ownPatches, ownPatchTabs, reviewedPatches } from "../builds/own-patches";

/** Says what `+name` means wherever that is not plain: several patches have the name, or only a copy does. */
const { document, builds } = defineProps<{ document: LabDocument; builds: string[] }>();

const library = useLibrary();

function noteOn(name: string): { text: string; warning: boolean; copy?: SourceFile }[] {
  const among = (patches: SourceFile[]): SourceFile | undefined =>
    patches.find((patch) => patch.name === name);
  const own = among([...ownPatches(), ...reviewedPatches()]);
  const copy = document.kind === "patch" ? undefined : among(document.embeddedPatches);
  const isTrace = document.kind === "scenario" && document.tracePath !== null;
  const hides = ![undefined, (own ?? copy)?.text].includes(among(library.patches)?.text);
  const hiding = hides ? ", and hides the library's patch of that name" : "";
  if (own && copy && isTrace && own.text !== copy.text)
    return [
      {
        text: `+${name} is your own patch${hiding}. The trace was made with another.`,
        warning: true,
        copy,
      },
    ];
  if (own) return hides ? [{ text: `+${name} is your own patch${hiding}.`, warning: true }] : [];
  const text = `+${name} ${isTrace ? "came with the trace" : "is a copy of a patch that is no longer open"}${hiding}.`;
  return copy ? [{ text, warning: hides, copy }] : [];
}

/** Where two of the user's own texts could be meant. */
function rivalsOf(name: string): ReturnType<typeof noteOn> {
  const warn = (text: string): ReturnType<typeof noteOn> => [{ text, warning: true }];
  const file = useDiagnoses()
    .namedByPath.get(document.id)
    ?.find((patch) => patch.name === name);
  if (file && ownPatchTabs().some(({ path, edited }) => edited && path === file.path))
    return warn(`+${name} is the file as saved, without the changes in its tab.`);
  const tabs = ownPatchTabs().filter((tab) => patchName(tab) === name);
  if (tabs.length > 1) {
    const which = tabs.some(({ id }) => id === document.id) ? "this one" : "the leftmost";
    return warn(`${tabs.length} open patches are called ${name}. +${name} is ${which}.`);
  }
  const hidden = useWorkspace().patches.find((patch) => patch.name === name);
  return tabs.length > 0 && hidden && hidden.path !== tabs[0].path
    ? warn(`+${name} is the open patch, and hides the folder's patch of that name.`)
    : [];
}

const notes = computed(() =>
  [...new Set(builds.flatMap((build) => build.match(/(?<=\+)[^+~]+/g) ?? []))].flatMap((name) => [
    ...noteOn(name),
    ...rivalsOf(name),
  ]),
);
</script>

<template>
  <InfoBanner v-for="{ text, warning, copy } in notes" :key="text" :warning="warning">
    {{ text }}
    <template v-if="copy" #actions>
      <button class="button" @click="openEmbeddedPatch(copy)">Open that patch</button>
    </template>
  </InfoBanner>
</template>
