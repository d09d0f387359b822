<script setup lang="ts">
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from "reka-ui";
import { computed, useTemplateRef } from "vue";
import { useWidth } from "../shared/use-width";
import { useViewState } from "../shared/view-state";
import PanelBody from "./panel-body.vue";
import { PANELS } from "./panels";

const tab = defineModel<string>({ required: true });
const state = useViewState();
const width = useWidth(useTemplateRef("dock"));
const key = computed(() => PANELS.find(({ title }) => title === tab.value)?.key);
</script>

<template>
  <div ref="dock" class="dock">
    <TabsRoot v-model="tab" class="dock">
      <div class="tab-list">
        <TabsList class="tabs" aria-label="State at the selected step">
          <TabsTrigger v-for="{ title } in PANELS" :key="title" class="tab" :value="title">{{
            title
          }}</TabsTrigger> </TabsList
        ><component :is="key" v-if="key" />
      </div>
      <TabsContent v-for="panel in PANELS" :key="panel.title" class="content" :value="panel.title">
        <div class="columns">
          <PanelBody :panel="panel" :every="width / state.runs.value.length >= panel.minWidth" />
        </div>
      </TabsContent>
    </TabsRoot>
  </div>
</template>

<style scoped>
.dock {
  display: flex;
  flex-direction: column;
  height: 100%;
}

.tab-list {
  height: 26px;
  background: var(--bg-panel);
}

.tabs {
  display: flex;
}

.content {
  flex: 1;
  min-height: 0;
  overflow-y: auto;
  container-type: size;
}

.columns {
  --panel-height: calc(100cqh - 28px);
  display: flex;
  min-height: 100%;
}

.columns > :deep(* + *) {
  border-left: 1px solid var(--border);
}
</style>
