<script setup lang="ts">
import { computed } from "vue";

/** Cut in the middle where it must be: builds that are compared differ at the end. */
const { build } = defineProps<{ build: string }>();
/** Before its last patch if that is short, else before the last word; the head must fill its 2ch. */
const cut = computed(() => Math.max(0, build.search(/(?<=.{4})([+~][^+~]{1,20}|-[^-+~]+)$/)));
</script>

<template>
  <span class="build-name"
    ><span class="truncate">{{ build.slice(0, cut) }}</span
    ><span class="truncate">{{ build.slice(cut) }}</span></span
  >
</template>

<style scoped>
.build-name {
  display: flex;
  min-width: 0;
}

.build-name > :first-child:not(:empty) {
  min-width: 2ch;
}

.build-name > :first-child {
  flex-shrink: 10000;
}
</style>
