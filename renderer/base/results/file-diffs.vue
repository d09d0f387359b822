<script setup lang="ts">
import { computed, ref } from "vue";
import type { FileDiff } from "../../../engine/client";
import DiffEditor from "../editor/diff-editor.vue";
import { languageOf } from "../editor/grammars";

const { diffs } = defineProps<{ diffs: FileDiff[] }>();

const chosen = ref<string | null>(null);
const shown = computed(() => diffs.find(({ file }) => file === chosen.value) ?? diffs[0]);
</script>

<template>
  <div class="files" role="group" aria-label="Files that differ">
    <button
      v-for="{ file } in diffs"
      :key="file"
      class="button quiet mono"
      :aria-pressed="file === shown.file"
      @click="chosen = file"
    >
      {{ file }}
    </button>
  </div>
  <DiffEditor
    :key="shown.unified"
    :before="shown.before"
    :after="shown.after"
    :language="languageOf(shown.file)"
  />
</template>

<style scoped>
.files {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  gap: 2px;
  max-height: 92px;
  padding: var(--space-1);
  overflow-y: auto;
  border-bottom: 1px solid var(--border);
}
</style>
