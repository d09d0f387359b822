<script setup lang="ts">
import type { SourceFile } from "../../../engine/client";
import { engines } from "../engines/engines";
import { useRequest } from "../ui/use-request";
import FileDiffs from "./file-diffs.vue";

const props = defineProps<{ from: string; to: string; patchFiles: SourceFile[] }>();

const { answer: diffs, failure } = useRequest((skip) =>
  engines.model.request("diff", { ...props }, { skip }),
);
</script>

<template>
  <div class="pane diffs">
    <p v-if="failure" class="empty-state">{{ failure }}</p>
    <FileDiffs v-else-if="diffs?.length" :diffs="diffs" />
    <p v-else-if="diffs" class="empty-state">The source is the same in {{ from }} and {{ to }}.</p>
  </div>
</template>

<style scoped>
.diffs {
  flex: 1;
  height: 100%;
}
</style>
