<script setup lang="ts">
import { computed } from "vue";
import { labelOf } from "../documents/document";
import { useDocuments } from "../documents/documents";
import InfoBanner from "../ui/info-banner.vue";

/** `ahead` is the id of the tab that has the engine. */
const { ahead } = defineProps<{ ahead: string | undefined }>();

const documents = useDocuments();
const tab = computed(() => documents.all.find(({ id }) => id === ahead));
</script>

<template>
  <InfoBanner v-if="tab">
    One search runs at a time. This one starts when {{ labelOf(tab) }} ends or is stopped.
    <template #actions>
      <button class="button" @click="documents.activeId = tab.id">Go to that tab</button>
    </template>
  </InfoBanner>
</template>
