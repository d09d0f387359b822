<script setup lang="ts">
import { onUnmounted, watch } from "vue";
import CodeEditor from "./code-editor.vue";
import { useDecorations } from "./decorations";
import { createModel, monaco, type Decoration, type Editor } from "./monaco";

const props = defineProps<{
  text: string;
  language: string;
  label: string;
  /** Kept in view. */
  line?: number;
  decorations?: Decoration[];
  options?: monaco.editor.IEditorOptions;
}>();

const model = createModel(props.text, props.language);
let editor: Editor | undefined;

function reveal(): void {
  if (props.line) editor?.revealLineInCenter(props.line, monaco.editor.ScrollType.Immediate);
}

function attach(created: Editor): void {
  editor = created;
  editor.onDidLayoutChange(reveal);
  reveal();
}

watch(
  () => props.text,
  (text) => model.setValue(text),
  { flush: "sync" },
);
watch(() => [props.text, props.line], reveal, { flush: "post" });
useDecorations(
  () => model,
  () => props.decorations ?? [],
);
onUnmounted(() => model.dispose());
</script>

<template>
  <CodeEditor
    :model="model"
    :label="label"
    :options="{ readOnly: true, domReadOnly: true, occurrencesHighlight: 'off', ...options }"
    @ready="attach"
  />
</template>
