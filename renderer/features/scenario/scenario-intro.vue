<script setup lang="ts">
import { shortcutText } from "../../base/commands/shortcuts";
import { useCommands } from "../../base/commands/commands";
import type { Checked } from "../../base/inputs/diagnoses";

defineProps<{ checked?: Checked; busy: boolean }>();

const explore = useCommands().find("run.explore");
</script>

<template>
  <div v-if="checked" class="empty-state">
    <p v-if="checked.diagnostics.length">Fix the problems under the editor, and it can run.</p>
    <template v-else-if="checked.summary">
      <h2>{{ checked.summary.title }}</h2>
      <p v-if="checked.summary.races">
        This scenario has a race. Explore tries every interleaving, and shows the simplest one that
        breaks an invariant.
      </p>
      <button v-if="checked.summary.races && !busy" class="button primary" @click="explore.run()">
        Find a failing schedule
      </button>
      <kbd v-if="checked.summary.races && !busy">{{ shortcutText(explore.shortcut) }}</kbd>
    </template>
  </div>
</template>
