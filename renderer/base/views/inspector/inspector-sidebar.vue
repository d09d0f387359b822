<script setup lang="ts">
import { ChevronRight } from "@lucide/vue";
import {
  AccordionContent,
  AccordionHeader,
  AccordionItem,
  AccordionRoot,
  AccordionTrigger,
} from "reka-ui";
import { computed } from "vue";
import { useViewState } from "../shared/view-state";
import PanelBody from "./panel-body.vue";
import { PANELS } from "./panels";

const open = defineModel<string[]>({ required: true });
const state = useViewState();

const panels = computed(() => {
  const violated = state.runs.value.some((run) => run.violations.length > 0);
  return PANELS.filter(({ title }) => violated || title !== "Cause");
});
</script>

<template>
  <AccordionRoot v-model="open" type="multiple" class="sidebar">
    <AccordionItem v-for="panel in panels" :key="panel.title" :value="panel.title">
      <AccordionHeader>
        <AccordionTrigger class="section-title"
          ><ChevronRight />{{ panel.title
          }}<component
            :is="panel.key"
            v-if="panel.key && open.includes(panel.title)"
            aria-hidden="true"
        /></AccordionTrigger>
      </AccordionHeader>
      <AccordionContent class="section">
        <PanelBody :panel="panel" :every="panel.title === 'WAL'" />
      </AccordionContent>
    </AccordionItem>
  </AccordionRoot>
</template>

<style scoped>
.sidebar {
  --panel-height: 220px;
  height: 100%;
  overflow-y: scroll;
}

.section {
  content-visibility: auto;
  contain-intrinsic-size: auto 160px;
}

.section-title {
  display: flex;
  align-items: center;
  gap: 2px;
  width: 100%;
  height: 22px;
  padding: 0 var(--space-1);
  border: 0;
  background: var(--bg-panel);
  box-shadow: 0 -1px var(--border);
  cursor: pointer;
}

[data-state="open"] > .lucide {
  rotate: 90deg;
}
</style>
