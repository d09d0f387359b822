<script setup lang="ts">
import { Menu } from "@lucide/vue";
import { DropdownMenuContent, DropdownMenuPortal } from "reka-ui";
import { DropdownMenuRoot, DropdownMenuTrigger } from "reka-ui";
import { useCommands } from "../../base/commands/commands";
import MenuEntries from "./menu-entries.vue";

const commands = useCommands();
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger class="icon-button" aria-label="Menu"><Menu /></DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent
        class="popup menu"
        align="start"
        :side-offset="4"
        style="min-width: 140px"
      >
        <MenuEntries :commands="commands.all" :depth="0" />
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>
