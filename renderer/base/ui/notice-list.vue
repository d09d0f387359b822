<script setup lang="ts">
import { Check, TriangleAlert, X } from "@lucide/vue";
import { ToastClose, ToastDescription, ToastProvider } from "reka-ui";
import { ToastRoot, ToastTitle, ToastViewport } from "reka-ui";
import { useNotices } from "./notices";

const notices = useNotices();
</script>

<template>
  <ToastProvider>
    <ToastRoot
      v-for="notice in notices.all"
      :key="notice.id"
      as="div"
      class="popup notice"
      data-testid="notice"
      :duration="notice.failure ? Infinity : notice.detail ? 8000 : 3000"
      @update:open="notices.dismiss(notice.id)"
    >
      <Check v-if="!notice.failure" class="muted" />
      <TriangleAlert v-else class="notice-warning" />
      <div class="notice-text">
        <ToastTitle>{{ notice.title }}</ToastTitle>
        <ToastDescription v-if="notice.detail" class="muted">{{ notice.detail }}</ToastDescription>
      </div>
      <ToastClose class="icon-button" aria-label="Dismiss"><X /></ToastClose>
    </ToastRoot>
    <ToastViewport as="div" class="notices" :hotkey="['altKey', 'F8']" label="Notifications" />
  </ToastProvider>
</template>

<style>
.notices {
  position: fixed;
  right: var(--space-3);
  bottom: var(--space-3);
  z-index: 70;
  display: grid;
  gap: var(--space-2);
  width: 380px;
  outline: none;
}

.notice {
  display: flex;
  gap: var(--space-2);
  padding: var(--space-2) var(--space-2) var(--space-2) var(--space-3);
  pointer-events: auto;
}

.notice > .lucide {
  margin-top: 5px;
}

.notice-warning {
  color: var(--warning);
}

.notice-text {
  flex: 1;
  max-height: 200px;
  padding-top: 3px;
  overflow-y: auto;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
