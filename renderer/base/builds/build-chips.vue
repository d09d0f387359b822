<script setup lang="ts">
import { Plus, X } from "@lucide/vue";
import BuildName from "../ui/build-name.vue";
import { pickBuild } from "./pick-build";

const { builds, most, least } = defineProps<{ builds: string[]; most: number; least: number }>();
const emit = defineEmits<{ change: [builds: string[]] }>();

async function choose(index: number): Promise<void> {
  const build = await pickBuild(index < builds.length ? `Replace ${builds[index]}` : "Add a build");
  if (build !== null) emit("change", [...new Set(builds.toSpliced(index, 1, build))]);
}
</script>

<template>
  <div class="builds" role="group" aria-label="Builds to compare">
    <span
      v-for="(build, index) in builds"
      :key="build"
      class="chip"
      :class="{ unused: index >= most }"
    >
      <button
        class="truncate name"
        :title="index < most ? `Replace ${build}` : `Not run: the window compares ${most} builds`"
        :aria-label="build"
        @click="choose(index)"
      >
        <BuildName :build="build" />
      </button>
      <button
        v-if="builds.length > least"
        class="remove"
        :aria-label="`Remove ${build}`"
        @click="emit('change', builds.toSpliced(index, 1))"
      >
        <X />
      </button>
    </span>
    <slot />
    <button
      v-if="builds.length < most"
      class="icon-button"
      title="Add a build"
      aria-label="Add a build"
      @click="choose(builds.length)"
    >
      <Plus />
    </button>
  </div>
</template>

<style scoped>
.builds {
  display: flex;
  align-items: center;
  flex-wrap: wrap;
  gap: var(--space-1);
  min-width: 0;
  padding-block: var(--space-1);
}

.unused .name {
  color: var(--fg-muted);
  text-decoration: line-through;
}

.chip {
  display: flex;
  min-width: 72px;
  height: 24px;
  border-radius: var(--radius);
  background: var(--bg-hover);
}

.chip:has(.name:only-child) {
  min-width: 0;
}

.chip button {
  border: 0;
  border-radius: var(--radius);
  background: none;
  cursor: pointer;
}

.name {
  flex: 1;
  padding: 0 var(--space-2);
  font: var(--text-sm) var(--font-mono);
}

.name:not(:only-child) {
  padding-right: 0;
}

.remove {
  display: grid;
  flex: none;
  place-content: center;
  width: 24px;
  padding: 0;
  color: var(--fg-muted);
}

.chip button:hover {
  color: var(--accent);
}
</style>
