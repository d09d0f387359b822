<script setup lang="ts">
import { FileDown } from "@lucide/vue";
import { useEventListener } from "@vueuse/core";
import { ref } from "vue";
import { receive } from "../files/open";
import { host } from "../../base/host/index";
import { useNotices } from "../../base/ui/notices";

const dragging = ref(false);

/** Captured, because an editor would otherwise take the drop for itself. */
function onFileDrag(
  type: "dragenter" | "dragover" | "drop",
  handle: (data: DataTransfer) => void,
): void {
  const listener = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    handle(event.dataTransfer);
  };
  useEventListener(type, listener, { capture: true });
}

for (const type of ["dragenter", "dragover"] as const)
  onFileDrag(type, () => (dragging.value = true));
onFileDrag("drop", (data) => {
  dragging.value = false;
  const dropped = host.files.openDropped(data);
  void useNotices().attempt("Could not open what you dropped", async () => receive(await dropped));
});
</script>

<template>
  <div v-if="dragging" class="drop" @dragleave="dragging = false" @click="dragging = false">
    <p class="popup">
      <FileDown /> Drop scenarios, patches, traces, a folder or PostgreSQL's source
    </p>
  </div>
</template>

<style scoped>
.drop {
  position: fixed;
  inset: 0;
  z-index: 80;
  display: grid;
  place-content: center;
  border: 2px solid var(--accent);
  background: var(--scrim);
}

p {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  padding: var(--space-4) var(--space-5);
  pointer-events: none;
}
</style>
