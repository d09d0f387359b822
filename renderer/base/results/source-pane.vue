<script setup lang="ts">
import { Pencil, X } from "@lucide/vue";
import { computed } from "vue";
import { isTreeName, type SourceFile } from "../../../engine/client";
import CommandButton from "../commands/command-button.vue";
import { patchedLines, selectedLines } from "../editor/decorations";
import { languageOf } from "../editor/grammars";
import TextViewer from "../editor/text-viewer.vue";
import { editBuild } from "../builds/open-patch";
import BuildName from "../ui/build-name.vue";
import { useRequest } from "../ui/use-request";
import type { SourceLocation } from "../views";
import { loadSource } from "../builds/sources";
import { baseName } from "../ui/format";

const props = defineProps<{
  location: SourceLocation;
  patchFiles: SourceFile[];
  /** Of the model that the location's line numbers belong to. */
  modelHash?: string;
}>();

const build = computed(() => props.location.build);
const {
  answer: source,
  failure,
  pending,
} = useRequest(() => loadSource(build.value, props.patchFiles));

const hasMovedOn = computed(
  () =>
    !pending.value &&
    props.modelHash !== undefined &&
    source.value?.info.modelHash !== props.modelHash,
);
const file = computed(() => source.value?.files.find(({ name }) => name === props.location.file));
const enclosing = computed(() => {
  const { file, line } = props.location;
  return source.value?.functions.find(
    (f) => f.file === file && f.line <= line && line <= f.endLine,
  );
});
const decorations = computed(() => [
  selectedLines(props.location.line),
  ...(source.value?.patchedLines ?? [])
    .filter((patched) => patched.file === props.location.file)
    .map(({ line }) => patchedLines(line)),
]);
</script>

<template>
  <section class="pane fill" aria-label="Source" data-pane>
    <div class="head">
      <div class="place fill" :title="`${location.file}:${location.line} in ${build}`">
        <code class="truncate name">{{ enclosing?.name ?? location.file }}</code>
        <span class="muted">{{
          isTreeName(build) ? `${baseName(location.file)}:${location.line}` : enclosing?.cFile
        }}</span>
        <BuildName class="muted" :build="build" />
      </div>
      <button
        v-if="!isTreeName(build)"
        class="icon-button"
        title="Edit this as a patch"
        aria-label="Edit this as a patch"
        @click="editBuild(build, location)"
      >
        <Pencil />
      </button>
      <CommandButton id="view.source" :icon="X" />
    </div>
    <p v-if="failure" class="empty-state">{{ failure }}</p>
    <p v-else-if="hasMovedOn" class="empty-state">
      The source has changed since this trace was made, so its lines cannot be shown.
    </p>
    <TextViewer
      v-else-if="file"
      :key="languageOf(file.name)"
      :text="file.text"
      :language="languageOf(file.name)"
      label="Source text"
      :line="location.line"
      :decorations="decorations"
      :options="{ wordWrap: 'on' }"
    />
  </section>
</template>

<style scoped>
.head {
  display: flex;
  flex: none;
  align-items: center;
  gap: var(--space-1);
  min-height: 28px;
  padding: 0 var(--space-1) 0 var(--space-3);
  border-bottom: 1px solid var(--border);
  background: var(--bg-panel);
  font-size: var(--text-sm);
}

.place {
  display: flex;
  flex-wrap: wrap;
  gap: 0 var(--space-2);
  padding-block: 2px;
}

.name {
  font-weight: 600;
}
</style>
