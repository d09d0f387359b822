<script setup lang="ts">
import { onBeforeUnmount, onMounted, useTemplateRef } from "vue";
import { MODEL_LANGUAGE } from "./grammars";
import { createModel, EDITOR_OPTIONS, monaco, type TextModel } from "./monaco";

/** A model as `after` can be edited in place. Give the component a key: it reads its props once. */
const {
  before,
  after,
  language = MODEL_LANGUAGE,
} = defineProps<{ language?: string; before: string; after: string | TextModel }>();

const element = useTemplateRef("element");
const original = createModel(before, language);
const modified = typeof after === "string" ? createModel(after, language) : after;
let editor: monaco.editor.IStandaloneDiffEditor | undefined;

onMounted(() => {
  editor = monaco.editor.createDiffEditor(element.value!, {
    ...EDITOR_OPTIONS,
    readOnly: modified !== after,
    hideUnchangedRegions: { enabled: true, contextLineCount: 6 },
    wordWrap: "on",
    renderOverviewRuler: false,
    renderGutterMenu: modified === after,
    renderSideBySideInlineBreakpoint: 1100,
    originalAriaLabel: "Source before",
    modifiedAriaLabel: "Source after",
  });
  editor.setModel({ original, modified });
});

onBeforeUnmount(() => {
  editor?.setModel(null);
  editor?.dispose();
  original.dispose();
  if (modified !== after) modified.dispose();
});
</script>

<template>
  <div class="fill editor-frame" data-testid="diff"><div ref="element" /></div>
</template>
