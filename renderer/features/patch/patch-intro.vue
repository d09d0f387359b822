<script setup lang="ts">
import { computed } from "vue";
import { useCommands } from "../../base/commands/commands";
import { shortcutText } from "../../base/commands/shortcuts";
import { isPlainSource, type PatchDocument } from "../../base/documents/document";
import { useLibrary } from "../../base/library/library";
import { pickDeclaration } from "./navigation";
import { scenarioOf } from "../../base/inputs/patch-inputs";

const { document } = defineProps<{ document: PatchDocument }>();

const commands = useCommands();
const original = computed(() => useLibrary().patches.find(({ name }) => name === document.library));
const scenario = computed(() => scenarioOf(document));
const command = computed(() =>
  commands.find(scenario.value?.races === false ? "run.run" : "run.explore"),
);
</script>

<template>
  <div v-if="isPlainSource(document)" class="empty-state">
    <h2>Try a change of your own</h2>
    <p>
      The model keeps PostgreSQL's names. Find the function that your patch touches, make the same
      change there, and explore.
    </p>
    <button class="button primary" @click="pickDeclaration(document)">Find a function</button>
  </div>
  <div v-else class="empty-state">
    <h2>{{ original && !document.edited ? original.title : document.title || "Your patch" }}</h2>
    <template v-if="original && !document.edited">
      <span class="badge">{{ original.evidence }}</span>
      <p>{{ original.about }}</p>
      <p>Edit the source to try a variant. The library's patch stays as it is.</p>
    </template>
    <button class="button primary" @click="command.run()">
      Try it on {{ scenario?.label ?? "a scenario" }}
    </button>
    <kbd>{{ shortcutText(command.shortcut) }}</kbd>
  </div>
</template>
