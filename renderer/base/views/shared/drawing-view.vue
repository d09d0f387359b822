<script setup lang="ts">
import type { Drawing } from "../../../../engine/view";
import { SvgShapes } from "./svg-shapes";

defineProps<{ drawing: Drawing }>();
defineEmits<{ pick: [target: number] }>();
</script>

<template>
  <svg
    class="drawing"
    role="img"
    :aria-label="drawing.label"
    :width="drawing.width"
    :viewBox="`0 0 ${drawing.width} ${drawing.height}`"
  >
    <SvgShapes :shapes="drawing.shapes" @pick="$emit('pick', $event)" />
  </svg>
</template>

<style scoped>
.drawing {
  display: block;
  flex: none;
  max-width: 100%;
  overflow: visible;
}
</style>
