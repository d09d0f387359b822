<script setup lang="ts">
import { Columns3, Pin } from "@lucide/vue";
import {
  DropdownMenuCheckboxItem,
  DropdownMenuContent,
  DropdownMenuLabel,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from "reka-ui";
import { computed } from "vue";
import { counted, type TimelineLayout } from "../../../../engine/view";
import { useViewState } from "../shared/view-state";

const { layout } = defineProps<{ layout: TimelineLayout }>();
const state = useViewState();

const lanes = computed(() => layout.comparison.lanes);
const severalNodes = computed(() => lanes.value.some((lane) => lane.node !== lanes.value[0].node));
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger
      class="button quiet"
      :aria-label="`Lanes: ${layout.lanes.length}/${lanes.length} shown`"
      title="Lanes. Those with nothing to show are hidden."
    >
      <Columns3 />{{ layout.lanes.length }}/{{ lanes.length }}
    </DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent class="popup menu" align="end" :side-offset="4">
        <DropdownMenuLabel class="menu-item muted"
          >Pin a lane to see all its changes</DropdownMenuLabel
        >
        <DropdownMenuCheckboxItem
          v-for="lane in lanes"
          :key="lane.key"
          class="menu-item"
          :model-value="state.pinned.value.includes(lane.key)"
          @select.prevent
          @update:model-value="state.togglePin(lane.key)"
        >
          <Pin :style="{ opacity: state.pinned.value.includes(lane.key) ? 1 : 0 }" />
          <span :style="{ color: lane.paint, flex: 1 }"
            >{{ severalNodes ? `${lane.node}: ` : "" }}{{ lane.name }}</span
          >
          <span class="muted">{{
            lane.steps > 0 ? counted(lane.steps, "step") : "never moves"
          }}</span>
        </DropdownMenuCheckboxItem>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style scoped>
.button {
  gap: var(--space-1);
  height: 24px;
  padding: 0 6px;
  color: var(--fg-muted);
  font-size: var(--text-xs);
}
</style>
