<script lang="ts">
const viewStates = new WeakMap<TextModel, monaco.editor.ICodeEditorViewState | null>();
</script>

<script setup lang="ts">
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from "vue";
import { EDITOR_OPTIONS, monaco, type Editor, type TextModel } from "./monaco";

const { model, label, options } = defineProps<{
  model: TextModel;
  label: string;
  options?: monaco.editor.IStandaloneEditorConstructionOptions;
}>();
const emit = defineEmits<{ ready: [editor: Editor] }>();

const element = useTemplateRef("element");
let editor: Editor | undefined;

function show(next: TextModel | null): void {
  const previous = editor?.getModel();
  if (previous) viewStates.set(previous, editor!.saveViewState());
  editor?.setModel(next);
  if (next) editor?.restoreViewState(viewStates.get(next) ?? null);
}

onMounted(() => {
  editor = monaco.editor.create(element.value!, {
    ...EDITOR_OPTIONS,
    ...options,
    ariaLabel: label,
    model: null,
  });
  show(model);
  emit("ready", editor);
});
watch(() => model, show);
onBeforeUnmount(() => {
  show(null);
  editor?.dispose();
});
</script>

<template>
  <div class="fill editor-frame"><div ref="element" /></div>
</template>
