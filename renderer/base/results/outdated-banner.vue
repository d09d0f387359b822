<script setup lang="ts">
import { listed } from "../../../engine/view";
import CommandButton from "../commands/command-button.vue";
import InfoBanner from "../ui/info-banner.vue";

defineProps<{ changes: string[]; action: string }>();
</script>

<template>
  <InfoBanner v-if="changes.length > 0" warning data-testid="outdated">
    <strong>Out of date.</strong> This is from before a change to {{ listed(changes) }}.
    <template #actions><CommandButton id="run.again" :text="action" /></template>
  </InfoBanner>
</template>
