<script setup lang="ts">
import { CircleAlert, Lightbulb } from "@lucide/vue";
import type { Diagnostic, QuickFix, SourceRange } from "../../../engine/client";

/** Problems in other files than `file` are listed with that file's name. */
defineProps<{ diagnostics: Diagnostic[]; file: string | null }>();
const emit = defineEmits<{ reveal: [range: SourceRange]; fix: [fix: QuickFix] }>();
</script>

<template>
  <ul v-if="diagnostics.length" class="problems" aria-label="Problems">
    <li v-for="({ range, message, fix }, index) in diagnostics" :key="index">
      <CircleAlert />
      <div class="fill">
        <button class="problem" @click="emit('reveal', range)">
          <span class="muted">
            {{ range.file === file ? "" : `${range.file}:` }}{{ range.line }}:{{ range.column }}
          </span>
          {{ message }}
        </button>
        <button v-if="fix?.range.file === file" class="link fix" @click="emit('fix', fix)">
          <Lightbulb /> {{ fix.title }}
        </button>
      </div>
    </li>
  </ul>
</template>

<style scoped>
.problems {
  flex: none;
  max-height: 132px;
  margin: 0;
  padding: 0;
  overflow-y: auto;
  border-top: 1px solid var(--border);
  background: var(--warning-soft);
  font-size: var(--text-sm);
  list-style: none;
}

li {
  display: flex;
  gap: var(--space-2);
  padding: var(--space-1) var(--space-3);
}

li > .lucide {
  margin-top: 5px;
  color: var(--warning);
}

.problem {
  display: block;
  min-height: 24px;
  padding: 3px 0;
  border: 0;
  background: none;
  text-align: left;
  overflow-wrap: anywhere;
  white-space: pre-line;
  cursor: pointer;
}

.fix {
  display: flex;
  align-items: center;
  gap: var(--space-1);
  min-height: 24px;
}
</style>
