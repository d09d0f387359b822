<script setup lang="ts">
import { ChevronRight, FolderOpen, Search } from "@lucide/vue";
import { TreeItem, TreeRoot } from "reka-ui";
import { computed, nextTick, ref, useTemplateRef, watch } from "vue";
import { useDocuments } from "../../base/documents/documents";
import { openLibraryPatch } from "../../base/builds/open-patch";
import { usePreferences } from "../../base/preferences/preferences";
import { groupRows, searchGroups, type Group, type Row } from "./groups";
import { useLibrary } from "../../base/library/library";
import LibraryRow from "./library-row.vue";
import { openLibraryScenario } from "../../base/library/open-entry";
import { useWorkspace } from "../../base/library/workspace";

type Item = Group | Row;

const emit = defineEmits<{ openFile: [path: string] }>();

const library = useLibrary();
const workspace = useWorkspace();
const documents = useDocuments();
const preferences = usePreferences();
const panel = useTemplateRef("panel");
const query = ref("");

const everything = computed(() => groupRows(workspace.folder, library.entries, library.patches));
const groups = computed(() => searchGroups(everything.value, query.value));

const expanded = computed({
  get: () =>
    groups.value
      .map(({ id }) => id)
      .filter((id) => query.value !== "" || preferences.expandedGroups.includes(id)),
  set(ids) {
    if (query.value === "") preferences.expandedGroups = ids;
  },
});

const current = computed(() => {
  const { active } = documents;
  const isActive = ({ kind, name }: Row): boolean =>
    kind === "file" ? name === active?.path : kind === active?.kind && name === active.library;
  return everything.value.flatMap((group) => group.rows).filter(isActive);
});

watch([() => current.value[0]?.name, () => query.value === ""], async () => {
  const group = everything.value.find(({ rows }) => rows.includes(current.value[0]));
  if (!group) return;
  preferences.expandedGroups = [...new Set([...preferences.expandedGroups, group.id])];
  await nextTick();
  panel.value?.querySelector("[data-selected]")?.scrollIntoView({ block: "nearest" });
});

const isGroup = (item: Item): item is Group => "rows" in item;
const keyOf = (item: Item): string => (isGroup(item) ? item.id : `${item.kind} ${item.name}`);
const childrenOf = (item: Item): Item[] | undefined => (isGroup(item) ? item.rows : undefined);

function open(item: Item | undefined, preview: boolean): void {
  if (!item || isGroup(item)) return;
  if (item.kind === "file") emit("openFile", item.name);
  else if (item.kind === "patch") openLibraryPatch(item.name, preview);
  else openLibraryScenario(item.name, preview);
}

function focusFirstRow(): void {
  panel.value?.querySelector<HTMLElement>("[aria-level='2']")?.focus();
}
</script>

<template>
  <div ref="panel" class="pane fill">
    <label class="search">
      <Search class="muted" />
      <input
        id="library-search"
        v-model="query"
        class="field"
        type="search"
        placeholder="Search the library"
        aria-label="Search the library"
        spellcheck="false"
        @keydown.down.prevent="focusFirstRow"
        @keydown.enter="open(groups[0]?.rows[0], true)"
      />
    </label>
    <TreeRoot
      v-if="groups.length"
      v-slot="{ flattenItems }"
      v-model:expanded="expanded"
      class="tree fill"
      aria-label="Library"
      multiple
      :aria-multiselectable="false"
      :model-value="current"
      :items="groups as Item[]"
      :get-key="keyOf"
      :get-children="childrenOf"
    >
      <TreeItem
        v-for="item in flattenItems"
        :key="item._id"
        v-bind="item.bind"
        :class="isGroup(item.value) ? 'group' : 'row'"
        :data-name="isGroup(item.value) ? undefined : item.value.name"
        @select.prevent="open(item.value, true)"
        @dblclick="open(item.value, false)"
      >
        <template v-if="isGroup(item.value)">
          <ChevronRight class="chevron muted" />
          <FolderOpen v-if="item.value.id === 'folder'" class="muted" />
          <span class="fill">{{ item.value.title }}</span>
          <span class="muted total">{{ item.value.rows.length }}</span>
        </template>
        <LibraryRow v-else :row="item.value" />
      </TreeItem>
    </TreeRoot>
    <p v-else class="muted none" role="status">
      {{ query ? "Nothing in the library has those words." : library.loading ? "Loading…" : "" }}
    </p>
  </div>
</template>

<style scoped>
.search {
  position: relative;
  display: flex;
  align-items: center;
  margin: 6px var(--space-2);
}

.search .lucide {
  position: absolute;
  left: 7px;
}

.search .field {
  flex: 1;
  padding-left: 26px;
}

.tree {
  margin: 0;
  padding: 0 0 var(--space-4);
  overflow-y: auto;
  font-size: var(--text-sm);
  line-height: 1.4;
  list-style: none;
  user-select: none;
}

.tree :deep(li) {
  display: flex;
  gap: 6px;
  padding: var(--space-1) var(--space-2) var(--space-1) var(--space-3);
  cursor: pointer;
}

.tree :deep(li.group) {
  gap: var(--space-1);
  padding: 6px var(--space-2) 6px 6px;
  border-top: 1px solid var(--border);
  font-weight: 600;
}

.tree :deep(li.row + li.group) {
  margin-top: 6px;
}

.tree :deep(li:hover) {
  background: var(--bg-hover);
}

.tree :deep(li[data-selected]) {
  background: var(--bg-selected);
}

.tree :deep(.group > .lucide) {
  margin-top: 2px;
}

[aria-expanded="true"] > .chevron {
  transform: rotate(90deg);
}

.total {
  font-weight: 400;
}

.none {
  padding: var(--space-2) var(--space-3);
  font-size: var(--text-sm);
}
</style>
