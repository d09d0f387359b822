<script setup lang="ts">
import { useObjectUrl } from "@vueuse/core";
import { computed } from "vue";
import type { ExportedFile } from "../../../engine/client";
import TextViewer from "../../base/editor/text-viewer.vue";

const SHOWN_CHARACTERS = 200_000;

const { file } = defineProps<{ file: ExportedFile }>();

// As an image, an SVG can run nothing.
const picture = useObjectUrl(() =>
  file.mediaType.startsWith("image/") ? new Blob([file.text], { type: file.mediaType }) : null,
);
// The frame may run nothing, and would report each script that it refused.
const page = computed(() => {
  if (!file.mediaType.startsWith("text/html")) return null;
  const parsed = new DOMParser().parseFromString(file.text, "text/html");
  for (const script of parsed.querySelectorAll("script")) script.remove();
  return `<!doctype html>${parsed.documentElement.outerHTML}`;
});
const text = computed(() =>
  file.text.length > SHOWN_CHARACTERS
    ? `${file.text.slice(0, SHOWN_CHARACTERS)}\n\n[The preview ends here. Copy and Save take all of it.]`
    : file.text,
);
</script>

<template>
  <div v-if="picture" class="fill picture" tabindex="0" role="group" aria-label="Preview">
    <img :src="picture" :alt="`Preview of ${file.name}`" />
  </div>
  <iframe v-else-if="page" class="fill" title="Preview" sandbox="" :srcdoc="page" />
  <TextViewer
    v-else
    :text="text"
    language="plaintext"
    label="Preview"
    :options="{
      lineNumbers: 'off',
      wordWrap: 'on',
      guides: { indentation: false },
      renderLineHighlight: 'none',
    }"
  />
</template>

<style scoped>
.picture {
  padding: var(--space-3);
  overflow: auto;
}

iframe {
  border: 0;
}

img {
  max-width: 100%;
}
</style>
