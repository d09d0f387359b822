<script setup lang="ts">
import { ChevronDown, GitCompareArrows, Search } from "@lucide/vue";
import { computed, nextTick, ref, shallowRef, watch, watchEffect } from "vue";
import type { BuildSource, QuickFix } from "../../../engine/client";
import type { PatchDocument } from "../../base/documents/document";
import CodeEditor from "../../base/editor/code-editor.vue";
import { patchedLines, selectedLines, useDecorations } from "../../base/editor/decorations";
import DiffEditor from "../../base/editor/diff-editor.vue";
import { setMarkers } from "../../base/editor/markers";
import {
  monaco,
  moveCursor,
  replaceText,
  toEditorRange,
  type Editor,
} from "../../base/editor/monaco";
import ProblemList from "../../base/editor/problem-list.vue";
import { shortcutText } from "../../base/commands/shortcuts";
import ChangedDeclarations from "./changed-declarations.vue";
import { useEditableModels } from "./editable-models";
import { changedLines } from "../../base/builds/edits";
import { firstPlace, pickDeclaration, pickFile } from "./navigation";
import { useWantedPlace, type Place } from "../../base/builds/open-patch";
import { usePatches } from "../../base/builds/patches";

const { document, base, selected } = defineProps<{
  document: PatchDocument;
  base: BuildSource;
  /** Where the step that is selected in the results stands. */
  selected: Place | null;
}>();

const patches = usePatches();
const wanted = useWantedPlace();
const editableModels = useEditableModels();
const hasKeptItsPlace = editableModels.holds(document) && document.file !== null;
const models = shallowRef(editableModels.sync(document, base));
watch(
  [() => base, () => document.edits],
  () => (models.value = editableModels.sync(document, base)),
);

const editor = shallowRef<Editor | null>(null);
const showsDiff = ref(false);
const start = firstPlace(document, base);
const file = computed(() => (models.value.has(document.file ?? "") ? document.file! : start.file));
const model = computed(() => models.value.get(file.value)!);
const diagnostics = computed(() => patches.checks.get(document.id)?.diagnostics ?? []);

if (!hasKeptItsPlace) wanted.place ??= start;

async function show(place: Place): Promise<void> {
  document.file = place.file;
  showsDiff.value = false;
  await nextTick();
  editor.value?.layout();
}

watch([() => wanted.place, editor], async ([place]) => {
  if (!place || !editor.value) return;
  wanted.place = null;
  await show(place);
  moveCursor(editor.value, place.line, place.column);
  editor.value.revealLineNearTop(place.line, monaco.editor.ScrollType.Immediate);
});

watch(
  () => selected,
  async (place) => {
    // A new result selects a step by itself, which should not take the user from their edit.
    if (!place || !window.document.activeElement?.closest("[aria-label=Results]")) return;
    await show(place);
    editor.value?.revealLineInCenterIfOutsideViewport(place.line);
  },
);

watchEffect(() => editor.value?.updateOptions({ readOnly: file.value === base.prelude.name }));
watchEffect(() => {
  const found = patches.checkOf(document)?.diagnostics;
  if (!found) return;
  for (const [name, each] of models.value)
    setMarkers(
      each,
      found.filter(({ range }) => range.file === name),
    );
});
useDecorations(
  () => model.value,
  () => {
    const edit = document.edits[file.value];
    return edit ? changedLines(edit).map(([first, last]) => patchedLines(first, last)) : [];
  },
);
useDecorations(
  () => model.value,
  () => (selected?.file === file.value ? [selectedLines(selected.line)] : []),
);

/** A file without edits has no diff, so it gives way to one that has. */
function toggleDiff(): void {
  const [edited] = Object.keys(document.edits);
  if (!showsDiff.value && edited && !(file.value in document.edits)) document.file = edited;
  showsDiff.value = !showsDiff.value;
}

function applyFix({ range, replacement }: QuickFix): void {
  if (patches.checkOf(document)) replaceText(model.value, replacement, toEditorRange(range));
}
</script>

<template>
  <section class="pane fill" aria-label="Source" data-pane>
    <div class="toolbar head">
      <button class="button quiet mono file" title="Choose a file" @click="pickFile(document)">
        <span class="truncate">{{ file }}</span>
        <ChevronDown class="muted" />
      </button>
      <span class="fill" />
      <button
        class="button quiet"
        :title="`Go to a function, type or variable (${shortcutText('CmdOrCtrl+Shift+O')})`"
        @click="pickDeclaration(document)"
      >
        <Search /> Function
      </button>
      <button
        class="button quiet"
        :title="`Show the diff against ${document.base}`"
        :aria-pressed="showsDiff"
        @click="toggleDiff"
      >
        <GitCompareArrows /> Diff
      </button>
    </div>
    <CodeEditor
      v-show="!showsDiff"
      :model="model"
      label="Source text"
      :options="{ wordBasedSuggestions: 'off', acceptSuggestionOnEnter: 'smart', wordWrap: 'on' }"
      @ready="editor = $event"
    />
    <DiffEditor
      v-if="showsDiff"
      :key="`${base.info.modelHash} ${file}`"
      :before="document.edits[file]?.original ?? model.getValue()"
      :after="model"
    />
    <ProblemList
      :diagnostics="diagnostics"
      :file="file"
      @reveal="wanted.place = $event"
      @fix="applyFix"
    />
    <ChangedDeclarations :document="document" />
  </section>
</template>

<style scoped>
.head {
  gap: 2px;
  min-height: 30px;
  padding: 0 var(--space-1);
}

.file {
  flex: 0 1 auto;
  min-width: 0;
  font-family: var(--font-mono);
}
</style>
