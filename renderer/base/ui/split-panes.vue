<script setup lang="ts">
import { SplitterGroup, SplitterPanel, SplitterResizeHandle } from "reka-ui";
import { settings } from "../preferences/settings";

const { only = null } = defineProps<{
  /** The sizes are remembered under this name. */
  name: string;
  label: string;
  direction: "horizontal" | "vertical";
  /** Of the first pane, in percent. */
  size: number;
  /** Hides the other pane, which keeps its state. */
  only?: "first" | "second" | null;
}>();
</script>

<template>
  <SplitterGroup :direction="direction" :auto-save-id="`${name}.v1`" :storage="settings">
    <SplitterPanel v-show="only !== 'second'" class="pane" :default-size="size" :min-size="12">
      <slot name="first" />
    </SplitterPanel>
    <SplitterResizeHandle
      v-show="!only"
      class="splitter"
      :aria-label="label"
      :disabled="only !== null"
    />
    <SplitterPanel v-show="only !== 'first'" class="pane" :default-size="100 - size" :min-size="12">
      <slot name="second" />
    </SplitterPanel>
  </SplitterGroup>
</template>
