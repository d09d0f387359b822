<script setup lang="ts">
import { computed } from "vue";
import type { PatchDocument } from "../../base/documents/document";
import { changedDeclarations } from "./navigation";
import { useWantedPlace } from "../../base/builds/open-patch";

const { document } = defineProps<{ document: PatchDocument }>();

const wanted = useWantedPlace();
const changed = computed(() => changedDeclarations(document));
</script>

<template>
  <div class="changes" role="group" aria-label="Changed declarations">
    <span class="muted">
      {{ changed.length ? "Changes" : `This is ${document.base}. Edit it to make a patch.` }}
    </span>
    <button
      v-for="declaration in changed"
      :key="`${declaration.file} ${declaration.line}`"
      class="link mono truncate"
      @click="wanted.place = declaration"
    >
      {{ declaration.name }}
    </button>
  </div>
</template>

<style scoped>
.changes {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  gap: 0 var(--space-3);
  max-height: 77px;
  padding: 2px var(--space-3);
  overflow-y: auto;
  border-top: 1px solid var(--border);
  background: var(--bg-panel);
  font-size: var(--text-sm);
  line-height: 24px;
}
</style>
