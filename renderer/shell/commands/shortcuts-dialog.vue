<script setup lang="ts">
import { STEPPING_KEYS } from "../../features/stepping/keys";
import ModalDialog from "../../base/ui/modal-dialog.vue";
import { VIEW_COMMANDS } from "../../base/views";
import { useCommands } from "../../base/commands/commands";
import { shortcutText } from "../../base/commands/shortcuts";

const emit = defineEmits<{ close: [] }>();

function keysOf(...menus: string[]): string[][] {
  return useCommands().all.flatMap(({ menu, label, shortcut }) =>
    shortcut && menus.includes(menu) ? [[label.replace("…", ""), shortcutText(shortcut)]] : [],
  );
}

const sections = {
  Files: keysOf("File"),
  "The window": keysOf("Edit", "View", "Help"),
  Running: keysOf("Run"),
  "In an editor": [
    ["Complete", "Ctrl+Space"],
    ["Quick fix", shortcutText("CmdOrCtrl+.")],
    ["Next problem", "F8"],
    ["Go to definition", "F12"],
    ["Find", shortcutText("CmdOrCtrl+F")],
  ],
  "When stepping by hand": Object.values(STEPPING_KEYS).map(({ title, key }) => [title, key]),
  "In the timeline": VIEW_COMMANDS.map(({ title, keys }) => [title, keys]),
};
</script>

<template>
  <ModalDialog
    title="Keyboard shortcuts"
    description="Every other command is in the command palette."
    :width="1000"
    @close="emit('close')"
  >
    <div class="sections" tabindex="0" role="group" aria-label="Shortcuts">
      <div class="columns">
        <section v-for="(rows, heading) in sections" :key="heading">
          <h3 class="section-title">{{ heading }}</h3>
          <dl>
            <div v-for="[what, keys] in rows" :key="what">
              <dt>{{ what }}</dt>
              <dd>
                <kbd>{{ keys }}</kbd>
              </dd>
            </div>
          </dl>
        </section>
      </div>
    </div>
  </ModalDialog>
</template>

<style scoped>
.sections {
  padding: var(--space-3) var(--space-4);
  overflow-y: auto;
  border-top: 1px solid var(--border);
  outline: none;
  font-size: var(--text-sm);
}

.columns {
  columns: 3 260px;
  column-gap: 40px;
}

section {
  break-inside: avoid;
}

dl {
  margin: var(--space-1) 0 var(--space-4);
}

dl > div {
  display: flex;
  justify-content: space-between;
  padding: 2px 0;
}
</style>
