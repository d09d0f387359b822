<script setup lang="ts">
import { ChevronDown } from "@lucide/vue";
import { PopoverContent, PopoverPortal, PopoverRoot, PopoverTrigger } from "reka-ui";
import { EVIDENCE } from "../../../engine/client";
import { isPlainSource, PATCH_EXTENSION, type PatchDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { pickBuild } from "../../base/builds/pick-build";
import BuildName from "../../base/ui/build-name.vue";
import { stem } from "../../base/ui/format";
import { patchedBuild } from "../../base/inputs/patch-inputs";
import { ref } from "vue";

const documents = useDocuments();
const patch = documents.active as PatchDocument;

function touch(): void {
  if (!isPlainSource(patch)) Object.assign(patch, { edited: true, preview: false });
}

/** As typed. The patch takes it at each key, since a click elsewhere removes the field unannounced. */
const typedName = ref(stem(patch.name));

function rename(): void {
  const name = typedName.value.trim().replace(/[^\w-]+/g, "-");
  if (name === "") return;
  patch.name = name + PATCH_EXTENSION;
  touch();
}

async function chooseBase(): Promise<void> {
  const base = await pickBuild("Move the patch onto", { trees: false });
  if (base === null || base === patch.base) return;
  patch.base = base;
  touch();
}
</script>

<template>
  <PopoverRoot @update:open="typedName = stem(patch.name)">
    <PopoverTrigger class="button mono own" title="The patch's name, base and description">
      <BuildName :build="isPlainSource(patch) ? patch.base! : patchedBuild(patch)" />
      <ChevronDown />
    </PopoverTrigger>
    <PopoverPortal>
      <PopoverContent
        class="popup patch-details"
        align="start"
        :side-offset="4"
        aria-label="Patch details"
      >
        <label for="patch-name">Name</label>
        <input
          id="patch-name"
          class="field mono"
          v-model="typedName"
          :disabled="patch.path !== null"
          @input="rename"
        />
        <label for="patch-base">Base</label>
        <button id="patch-base" class="button mono" @click="chooseBase">
          {{ patch.base }} <ChevronDown />
        </button>
        <label for="patch-title">Title</label>
        <input id="patch-title" v-model="patch.title" class="field" @input="touch" />
        <label for="patch-about">About</label>
        <textarea id="patch-about" v-model="patch.about" class="field" @input="touch" />
        <label for="patch-evidence">Evidence</label>
        <select id="patch-evidence" v-model="patch.evidence" class="field" @change="touch">
          <option v-for="evidence in EVIDENCE" :key="evidence">{{ evidence }}</option>
        </select>
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style scoped>
.own {
  flex: 0 1 auto;
  min-width: 0;
  height: 24px;
  padding: 0 6px 0 var(--space-2);
  border: 0;
  background: var(--accent-soft);
  color: var(--accent);
  font-family: var(--font-mono);
}
</style>

<style>
.patch-details {
  display: grid;
  grid-template-columns: auto 320px;
  gap: var(--space-2) var(--space-3);
  padding: var(--space-3);
  font-size: var(--text-sm);
}

.patch-details label {
  color: var(--fg-muted);
  line-height: 26px;
}

.patch-details .button {
  justify-content: space-between;
}

.patch-details textarea {
  height: 80px;
  padding-block: var(--space-1);
  color: inherit;
  font-family: inherit;
  resize: vertical;
}
</style>
