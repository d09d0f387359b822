<script setup lang="ts">
import { LoaderCircle, X } from "@lucide/vue";
import { ContextMenuContent, ContextMenuItem, ContextMenuPortal } from "reka-ui";
import { ContextMenuRoot, ContextMenuTrigger } from "reka-ui";
import { useElementSize } from "@vueuse/core";
import { computed, nextTick, ref, useTemplateRef, watch } from "vue";
import { useOutcomes } from "../../base/results/outcomes";
import { host } from "../../base/host/index";
import { useSurveys } from "../../base/results/surveys";
import { isUnsaved, labelOf, type LabDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { DOCUMENT_ICONS } from "../../base/documents/icons";
import { close, closeAll } from "../files/save";
import BuildName from "../../base/ui/build-name.vue";

const documents = useDocuments();
const outcomes = useOutcomes();
const surveys = useSurveys();
const strip = useTemplateRef("strip");
const dragged = ref<string | null>(null);

/** What tells tabs of one name apart: their folders, or else numbers. */
const hints = computed(() => {
  const folderOf = ({ path }: LabDocument): string => path?.split(/[\\/]/).at(-2) ?? "";
  const entries = documents.all.map((document): [string, string] => {
    const twins = documents.all.filter((other) => labelOf(other) === labelOf(document));
    if (twins.length === 1) return [document.id, ""];
    const byFolder = new Set(twins.map(folderOf)).size === twins.length;
    return [document.id, byFolder ? folderOf(document) : `${twins.indexOf(document) + 1}`];
  });
  return new Map(entries);
});

function activeTab(): HTMLElement | null | undefined {
  return strip.value?.querySelector("[aria-selected=true]");
}

const { width } = useElementSize(strip);
watch(
  () => [documents.activeId, documents.active && labelOf(documents.active), width.value],
  () => activeTab()?.scrollIntoView({ inline: "nearest", block: "nearest" }),
  { flush: "post" },
);

async function cycle(by: 1 | -1): Promise<void> {
  documents.cycle(by);
  await nextTick();
  activeTab()?.focus();
}

function isSearching({ id }: LabDocument): boolean {
  return outcomes.jobs.get(id)?.task.mode === "explore" || surveys.running.has(id);
}
</script>

<template>
  <div
    ref="strip"
    class="strip"
    :role="documents.all.length ? 'tablist' : undefined"
    :aria-label="documents.all.length ? 'Open documents' : undefined"
    @keydown.left="cycle(-1)"
    @keydown.right="cycle(1)"
    @wheel.passive="strip!.scrollLeft += $event.deltaY"
  >
    <ContextMenuRoot v-for="(document, index) in documents.all" :key="document.id" :modal="false">
      <ContextMenuTrigger as-child>
        <div
          class="document-tab"
          :class="{ preview: document.preview, unsaved: isUnsaved(document) }"
          role="tab"
          :aria-selected="document.id === documents.activeId"
          :aria-label="labelOf(document) + (isUnsaved(document) ? ', unsaved' : '')"
          :tabindex="document.id === documents.activeId ? 0 : -1"
          :title="document.path ?? labelOf(document)"
          draggable="true"
          @click="documents.activeId = document.id"
          @dblclick="document.preview = false"
          @mouseup.middle="close(document)"
          @keydown.delete="close(document)"
          @dragstart="dragged = document.id"
          @dragend="dragged = null"
          @dragover="dragged && $event.preventDefault()"
          @drop="dragged && documents.move(dragged, index)"
        >
          <LoaderCircle v-if="isSearching(document)" class="spinning" />
          <component :is="DOCUMENT_ICONS[document.kind]" v-else />
          <BuildName class="label" :build="labelOf(document)" />
          <span v-if="hints.get(document.id)" class="muted hint">{{ hints.get(document.id) }}</span>
          <span class="close" title="Close" aria-hidden="true" @click.stop="close(document)">
            <X />
          </span>
        </div>
      </ContextMenuTrigger>
      <ContextMenuPortal>
        <ContextMenuContent class="popup menu">
          <ContextMenuItem class="menu-item" @select="close(document)">Close</ContextMenuItem>
          <ContextMenuItem class="menu-item" @select="closeAll(document)">
            Close Others
          </ContextMenuItem>
          <ContextMenuItem class="menu-item" @select="closeAll()">Close All</ContextMenuItem>
          <ContextMenuItem
            class="menu-item"
            :disabled="document.path === null"
            @select="host.copyText(document.path!)"
          >
            Copy Path
          </ContextMenuItem>
        </ContextMenuContent>
      </ContextMenuPortal>
    </ContextMenuRoot>
  </div>
</template>

<style scoped>
.strip {
  display: flex;
  align-self: stretch;
  min-width: 0;
  margin-bottom: -1px;
  overflow-x: auto;
}

.strip::-webkit-scrollbar {
  display: none;
}

.document-tab {
  display: flex;
  flex: none;
  align-items: center;
  gap: 6px;
  max-width: 340px;
  padding: 0 6px 0 var(--space-3);
  border-right: 1px solid var(--border);
  color: var(--fg-muted);
  font-size: var(--text-sm);
  cursor: pointer;
  user-select: none;
}

.document-tab[aria-selected="true"] {
  background: var(--bg);
  box-shadow: inset 0 2px var(--accent);
  color: var(--fg);
}

.hint {
  font-size: var(--text-xs);
  white-space: nowrap;
}

.preview .label {
  font-style: italic;
}

.preview .label > :deep(:last-child) {
  padding-right: 2px;
}

.close {
  position: relative;
  display: grid;
  flex: none;
  place-content: center;
  width: 20px;
  height: 20px;
  border-radius: var(--radius);
}

.close:hover {
  background: var(--bg-hover);
}

.document-tab:not(:hover, [aria-selected="true"]) .close > *,
.unsaved .close:not(:hover) > * {
  visibility: hidden;
}

.unsaved .close:not(:hover)::after {
  position: absolute;
  inset: 6px;
  border-radius: 50%;
  background: currentcolor;
  content: "";
}
</style>
