<script setup lang="ts">
import { Check, CircleDashed, CircleX, ShieldCheck } from "@lucide/vue";
import { computed } from "vue";
import type { VerdictLabel } from "./verdict";

const { label } = defineProps<{ label: VerdictLabel }>();
const words = computed(() => label.text.split(/ (.*)/));

const ICONS = { violated: CircleX, holds: ShieldCheck, incomplete: CircleDashed, "": Check };
</script>

<template>
  <span class="badge verdict-badge" :class="label.tone"
    ><component :is="ICONS[label.tone]" /><span
      >{{ words[0] }}<span v-if="words[1]" class="extent">{{ ` ${words[1]}` }}</span></span
    ></span
  >
</template>
