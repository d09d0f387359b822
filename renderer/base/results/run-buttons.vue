<script setup lang="ts">
import CommandButton from "../commands/command-button.vue";

defineProps<{ races: boolean }>();
</script>

<template>
  <CommandButton id="run.run" text="Run" :primary="!races" />
  <CommandButton id="run.explore" text="Explore" :primary="races" />
  <CommandButton id="run.step" text="Step" />
  <CommandButton id="run.stop" />
</template>
