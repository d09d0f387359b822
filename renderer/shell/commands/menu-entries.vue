<script setup lang="ts">
import { Check, ChevronRight } from "@lucide/vue";
import { DropdownMenuCheckboxItem, DropdownMenuItem, DropdownMenuPortal } from "reka-ui";
import { DropdownMenuSeparator, DropdownMenuSub } from "reka-ui";
import { DropdownMenuSubContent, DropdownMenuSubTrigger } from "reka-ui";
import { computed } from "vue";
import type { ReadyCommand } from "../../base/commands/command";
import { shortcutText } from "../../base/commands/shortcuts";

/** `depth` 0 lists the menus, 1 a menu's commands and submenus, 2 a submenu's commands. */
const { commands, depth } = defineProps<{ commands: ReadyCommand[]; depth: number }>();

const parentOf = (command: ReadyCommand): string | undefined =>
  [command.menu, command.submenu][depth];

const entries = computed(() =>
  commands.filter(
    (command, index) =>
      !parentOf(command) || index === 0 || parentOf(commands[index - 1]) !== parentOf(command),
  ),
);

/** The menu gives the focus back first, so that a command may take it. */
function choose(command: ReadyCommand): void {
  setTimeout(command.run);
}
</script>

<template>
  <template v-for="(entry, index) in entries" :key="entry.id">
    <DropdownMenuSeparator
      v-if="depth > 0 && index > 0 && entries[index - 1].group !== entry.group"
      class="menu-separator"
    />
    <DropdownMenuSub v-if="parentOf(entry)">
      <DropdownMenuSubTrigger class="menu-item">
        <span v-if="depth > 0" class="lucide" />
        <span class="fill">{{ parentOf(entry) }}</span>
        <ChevronRight class="muted" />
      </DropdownMenuSubTrigger>
      <DropdownMenuPortal>
        <DropdownMenuSubContent class="popup menu" :side-offset="4" :align-offset="-4">
          <MenuEntries
            :commands="commands.filter((command) => parentOf(command) === parentOf(entry))"
            :depth="depth + 1"
          />
        </DropdownMenuSubContent>
      </DropdownMenuPortal>
    </DropdownMenuSub>
    <component
      :is="entry.checked === undefined ? DropdownMenuItem : DropdownMenuCheckboxItem"
      v-else
      class="menu-item"
      :model-value="entry.checked"
      :disabled="!entry.enabled"
      @select="choose(entry)"
    >
      <Check v-if="entry.checked" />
      <span v-else class="lucide" />
      <span class="fill">{{ entry.label }}</span>
      <kbd>{{ shortcutText(entry.shortcut) }}</kbd>
    </component>
  </template>
</template>
