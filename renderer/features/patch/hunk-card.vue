<script setup lang="ts">
import { ArrowLeft, ChevronRight } from "@lucide/vue";
import { ref } from "vue";
import type { BridgedHunk } from "../../../engine/client";
import { baseName } from "../../base/ui/format";

const LINE_CLASSES = { "+": "added", "-": "removed", " ": "" };

const { hunk } = defineProps<{ hunk: BridgedHunk; current: boolean; edited: boolean }>();
const emit = defineEmits<{ show: [] }>();

const open = ref(hunk.target !== null);
</script>

<template>
  <article :class="{ current }">
    <div class="head">
      <button class="toggle fill" :aria-expanded="open" @click="open = !open">
        <ChevronRight class="muted" />
        <code v-if="hunk.name ?? hunk.target?.name" class="truncate">{{
          hunk.name ?? hunk.target?.name
        }}</code>
        <span class="truncate muted" :title="hunk.path"
          >{{ baseName(hunk.path) }}:{{ hunk.line }}</span
        >
      </button>
      <span v-if="edited" class="badge">edited</span>
      <button v-if="hunk.target" class="button quiet" @click="emit('show')">
        <ArrowLeft /> {{ hunk.target.name ? "Show in model" : "Add to model" }}
      </button>
    </div>
    <p class="muted">{{ hunk.explanation }}</p>
    <div v-if="open" class="lines mono">
      <div v-for="({ sign, text }, index) in hunk.lines" :key="index" :class="LINE_CLASSES[sign]">
        <span class="sign muted">{{ sign }}</span>
        <span>{{ text }}</span>
      </div>
    </div>
  </article>
</template>

<style scoped>
article {
  overflow: hidden;
  border: 1px solid var(--border);
  border-radius: var(--radius);
  background: var(--bg-panel);
  font-size: var(--text-sm);
}

.current {
  border-color: var(--accent);
}

.head,
.toggle {
  display: flex;
  align-items: center;
  gap: 6px;
}

.toggle {
  height: 28px;
  padding: 0 6px;
  border: 0;
  background: none;
  cursor: pointer;
}

.toggle[aria-expanded="true"] .lucide {
  transform: rotate(90deg);
}

code {
  font-weight: 600;
}

p {
  padding: 0 var(--space-2) 6px 26px;
}

.lines {
  padding: var(--space-1) 0;
  border-top: 1px solid var(--border);
  background: var(--bg);
  line-height: 19px;
  overflow-wrap: anywhere;
  tab-size: 2;
  white-space: pre-wrap;
}

.lines > div {
  display: flex;
}

.sign {
  flex: 0 0 26px;
  text-align: center;
  user-select: none;
}

.added {
  background: var(--accent-soft);
}

.removed {
  background: var(--warning-soft);
}
</style>
