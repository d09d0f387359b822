<script setup lang="ts">
import { Search } from "@lucide/vue";
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from "reka-ui";
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot } from "reka-ui";
import { computed, ref, useTemplateRef, watch } from "vue";
import { filterItems } from "./filter-items";
import type { Pick } from "./prompts";

const SHOWN_ITEMS = 80;

const { pick } = defineProps<{ pick: Pick }>();
const emit = defineEmits<{ answer: [value: unknown] }>();

const query = ref("");
const items = computed(() => {
  const { items: offered } = pick;
  const found = Array.isArray(offered) ? filterItems(offered, query.value) : offered(query.value);
  return found.slice(0, SHOWN_ITEMS);
});

const list = useTemplateRef<{ highlightFirstItem(): void }>("list");
watch([list, items], () => list.value?.highlightFirstItem(), { flush: "post" });
</script>

<template>
  <DialogRoot open @update:open="emit('answer', null)">
    <DialogPortal>
      <DialogOverlay class="scrim" />
      <DialogContent class="popup quick-pick" :aria-describedby="undefined">
        <DialogTitle class="visually-hidden">{{ pick.title }}</DialogTitle>
        <ListboxRoot ref="list" @leave="list?.highlightFirstItem()">
          <div class="quick-pick-query">
            <Search class="muted" />
            <ListboxFilter
              v-model="query"
              :aria-label="pick.title"
              :placeholder="pick.placeholder"
              spellcheck="false"
            />
          </div>
          <ListboxContent v-show="items.length" class="quick-pick-items" :aria-label="pick.title">
            <ListboxItem
              v-for="(item, index) in items"
              :key="`${index} ${item.label}`"
              class="menu-item"
              :value="index"
              @select="emit('answer', item.value)"
            >
              <component :is="item.icon" v-if="item.icon" class="muted" />
              <span class="truncate quick-pick-label">{{ item.label }}</span>
              <span class="truncate muted quick-pick-detail">{{ item.detail }}</span>
              <kbd v-if="item.hint">{{ item.hint }}</kbd>
            </ListboxItem>
          </ListboxContent>
          <p v-if="!items.length" class="muted quick-pick-none" role="status">Nothing matches.</p>
        </ListboxRoot>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.quick-pick {
  position: fixed;
  top: 48px;
  left: 50%;
  width: min(680px, 100vw - 48px);
  outline: none;
  transform: translateX(-50%);
}

.quick-pick-query {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  padding: 0 var(--space-3);
  border-bottom: 1px solid var(--border);
}

.quick-pick-query input {
  flex: 1;
  height: 40px;
  border: 0;
  outline: none;
  background: none;
}

.quick-pick-query input::placeholder {
  color: var(--fg-muted);
}

.quick-pick-items {
  max-height: min(424px, 70vh);
  padding: var(--space-1);
  overflow-y: auto;
}

.quick-pick .menu-item:hover:not([data-highlighted]) {
  background: var(--bg-hover);
}

.quick-pick-label {
  flex: 0 1 auto;
}

.quick-pick-detail {
  flex: 1 1 0;
  font-size: var(--text-sm);
}

.quick-pick-none {
  padding: var(--space-3);
}
</style>
