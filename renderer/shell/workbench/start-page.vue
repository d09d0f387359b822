<script setup lang="ts">
import { useCommands } from "../../base/commands/commands";
import { shortcutText } from "../../base/commands/shortcuts";
import mark from "../../../build/icons/icon.svg";

const IDS = [
  "run.review",
  "help.example",
  "file.new",
  "file.newPatch",
  "file.open",
  "file.goTo",
  "run.hunt",
  "view.palette",
];
const commands = useCommands();
</script>

<template>
  <div class="empty-state" data-pane>
    <img :src="mark" alt="" width="40" height="40" />
    <p>Review a patch, or describe a situation in SQL and find the interleaving that breaks it.</p>
    <div class="actions">
      <button
        v-for="command in IDS.map(commands.find)"
        :key="command.id"
        class="button quiet"
        @click="command.run()"
      >
        {{ command.label }} <kbd>{{ shortcutText(command.shortcut) }}</kbd>
      </button>
    </div>
  </div>
</template>

<style scoped>
.actions {
  display: grid;
  gap: 2px;
  width: 300px;
  color: var(--fg);
}

.button {
  justify-content: space-between;
}
</style>
