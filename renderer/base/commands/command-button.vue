<script setup lang="ts">
import { computed, type Component } from "vue";
import { useCommands } from "./commands";
import { shortcutText } from "./shortcuts";

/** Without `text`, the icon stands alone. */
const props = defineProps<{
  id: string;
  text?: string;
  icon?: Component;
  primary?: boolean;
  quiet?: boolean;
}>();

const commands = useCommands();
const command = computed(() => commands.find(props.id));
const name = computed(() => command.value.label.replace("…", ""));
const keys = computed(() => shortcutText(command.value.shortcut));
</script>

<template>
  <button
    :class="[text ? 'button' : 'icon-button', { primary, quiet }]"
    :title="keys ? `${name} (${keys})` : name"
    :aria-label="text ?? name"
    :aria-pressed="icon ? undefined : command.checked"
    :disabled="!command.enabled"
    @click="command.run()"
  >
    <component :is="icon ?? command.icon" v-if="icon ?? command.icon" />
    <span v-if="text" class="button-text">{{ text }}</span>
  </button>
</template>
