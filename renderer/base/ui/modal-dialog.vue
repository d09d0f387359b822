<script setup lang="ts">
import { X } from "@lucide/vue";
import { DialogClose, DialogContent, DialogDescription, DialogOverlay } from "reka-ui";
import { DialogPortal, DialogRoot, DialogTitle } from "reka-ui";

defineProps<{ title: string; description: string; width: number; height?: number }>();
const emit = defineEmits<{ close: [] }>();
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="scrim" />
      <DialogContent
        class="popup modal"
        :style="{ width: `${width}px`, height: height && `${height}px` }"
      >
        <div class="modal-head">
          <DialogTitle class="modal-title">{{ title }}</DialogTitle>
          <DialogDescription class="muted">{{ description }}</DialogDescription>
        </div>
        <slot />
        <div v-if="$slots.actions" class="modal-actions"><slot name="actions" /></div>
        <DialogClose class="icon-button modal-close" aria-label="Close"><X /></DialogClose>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.scrim {
  position: fixed;
  inset: 0;
  z-index: 50;
  background: var(--scrim);
}

.modal {
  position: fixed;
  top: 50%;
  left: 50%;
  display: flex;
  flex-direction: column;
  max-width: calc(100vw - 48px);
  max-height: calc(100vh - 48px);
  outline: none;
  transform: translate(-50%, -50%);
}

.modal-head {
  display: grid;
  gap: var(--space-1);
  padding: var(--space-4) 48px var(--space-3) var(--space-4);
  overflow-wrap: anywhere;
}

.modal-title {
  font-size: var(--text-lg);
  font-weight: 600;
}

.modal-actions {
  display: flex;
  align-items: center;
  justify-content: flex-end;
  gap: var(--space-2);
  padding: var(--space-3) var(--space-4);
}

.modal-close {
  position: absolute;
  top: var(--space-3);
  right: var(--space-3);
}
</style>
