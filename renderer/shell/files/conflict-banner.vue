<script setup lang="ts">
import InfoBanner from "../../base/ui/info-banner.vue";
import { adoptText, keepOwnText } from "../../base/documents/disk";
import type { LabDocument } from "../../base/documents/document";
import { save } from "./save";

defineProps<{ document: LabDocument }>();
</script>

<template>
  <InfoBanner v-if="document.conflict?.text === null" warning>
    {{ document.name }} is no longer on disk. Its text is still here.
    <template #actions>
      <button class="button" @click="save(document)">Save it again</button>
    </template>
  </InfoBanner>
  <InfoBanner v-else-if="document.conflict" warning>
    {{ document.name }} changed on disk, and you have unsaved changes.
    <template #actions>
      <button class="button" @click="keepOwnText(document)">Keep mine</button>
      <button class="button" @click="adoptText(document, document.conflict.text!)">
        Load from disk
      </button>
    </template>
  </InfoBanner>
</template>
