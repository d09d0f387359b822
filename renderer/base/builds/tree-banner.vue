<script setup lang="ts">
import { isTreeName } from "../../../engine/client";
import CommandButton from "../commands/command-button.vue";
import InfoBanner from "../ui/info-banner.vue";
import { useTree } from "./tree";

defineProps<{ builds: string[] }>();

const tree = useTree();
</script>

<template>
  <InfoBanner v-if="!tree.isOpen && builds.some(isTreeName)" warning>
    {{
      tree.name
        ? `The browser needs your leave to read ${tree.name} again.`
        : "A build from C needs PostgreSQL's source."
    }}
    <template #actions>
      <button v-if="tree.name" class="button" @click="tree.open().then(tree.list)">Allow</button>
      <CommandButton id="file.chooseTree" text="Choose the folder…" />
    </template>
  </InfoBanner>
</template>
