<script setup lang="ts">
import { Moon, Sun } from "@lucide/vue";
import { useEventListener } from "@vueuse/core";
import { computed, watch } from "vue";
import CommandButton from "../../base/commands/command-button.vue";
import MainMenu from "../commands/main-menu.vue";
import ShortcutsDialog from "../commands/shortcuts-dialog.vue";
import { useCommandInput } from "../commands/use-command-input";
import ConflictBanner from "../files/conflict-banner.vue";
import DocumentTabs from "./document-tabs.vue";
import { useDocuments } from "../../base/documents/documents";
import ExportDialog from "../../features/export/export-dialog.vue";
import LibraryPanel from "../../features/library/library-panel.vue";
import { useLibrary } from "../../base/library/library";
import { useWorkspace } from "../../base/library/workspace";
import ReplayDialog from "../../features/replay/replay-dialog.vue";
import { host } from "../../base/host/index";
import mark from "../../../build/icons/icon.svg";
import NoticeList from "../../base/ui/notice-list.vue";
import { usePrompts } from "../../base/ui/prompts";
import QuestionDialog from "../../base/ui/question-dialog.vue";
import QuickPick from "../../base/ui/quick-pick.vue";
import SplitPanes from "../../base/ui/split-panes.vue";
import DropTarget from "./drop-target.vue";
import { useLayout } from "../../base/preferences/layout";
import { usePreferences } from "../../base/preferences/preferences";
import StartPage from "./start-page.vue";
import { useTheme } from "./use-theme";
import { openPath } from "../files/open";
import { kindOf } from "../document-kinds";

const DIALOGS = { export: ExportDialog, replay: ReplayDialog, shortcuts: ShortcutsDialog };

const documents = useDocuments();
const preferences = usePreferences();
const layout = useLayout();
const prompts = usePrompts();
const library = useLibrary();
const workspace = useWorkspace();

useTheme();
useCommandInput();
useEventListener("focus", () => workspace.refresh());
watch(
  () => documents.activeId,
  () => Object.assign(layout, { resultsMaximised: false, dialog: null }),
  { flush: "sync" },
);

const active = computed(() => (documents.restored ? documents.active : null));
const sidebar = computed(() => preferences.sidebar && !layout.resultsMaximised);
</script>

<template>
  <SplitPanes
    name="sidebar"
    label="Resize the library"
    direction="horizontal"
    :size="18"
    :only="sidebar ? null : 'second'"
  >
    <template #first>
      <nav class="pane fill sidebar" aria-label="Library">
        <div class="toolbar top">
          <MainMenu v-if="host.kind === 'browser' && sidebar" />
          <img v-else :src="mark" alt="" width="16" height="16" class="mark" />
          <h1 class="fill truncate">slotlab</h1>
          <CommandButton id="file.new" />
          <CommandButton id="file.openFolder" />
        </div>
        <CommandButton id="run.review" text="Review a patch" class="review" />
        <LibraryPanel data-pane @open-file="openPath" />
      </nav>
    </template>
    <template #second>
      <main class="pane fill">
        <div class="toolbar top tabs">
          <span v-if="host.kind === 'browser' && !sidebar" class="menu-place"><MainMenu /></span>
          <DocumentTabs class="fill" />
          <CommandButton id="view.palette" />
          <CommandButton
            :id="`view.theme.${preferences.dark ? 'light' : 'dark'}`"
            :icon="preferences.dark ? Sun : Moon"
            :title="`Switch to the ${preferences.dark ? 'light' : 'dark'} theme`"
            aria-label="Switch theme"
          />
          <CommandButton id="view.sidebar" :aria-pressed="undefined" />
        </div>
        <div v-if="active" :key="active.id" class="pane fill page">
          <ConflictBanner :document="active" />
          <component :is="kindOf(active).page" :document="active" />
        </div>
        <StartPage v-else-if="documents.restored && !library.loading" />
        <p v-else class="empty-state" role="status">Opening the lab…</p>
      </main>
    </template>
  </SplitPanes>
  <component :is="DIALOGS[layout.dialog]" v-if="layout.dialog" @close="layout.dialog = null" />
  <QuickPick v-if="prompts.picking" :pick="prompts.picking" @answer="prompts.picking.settle" />
  <QuestionDialog
    v-if="prompts.question"
    :question="prompts.question"
    @answer="prompts.question.settle"
  />
  <NoticeList />
  <DropTarget />
</template>

<style scoped>
.sidebar,
.top {
  background: var(--bg-panel);
}

.top {
  gap: 2px;
}

.review {
  margin: 6px var(--space-2) 0;
}

.tabs {
  padding-left: 0;
}

.page {
  container: page / inline-size;
}

.menu-place {
  padding: 0 var(--space-2);
}

.mark {
  margin: 0 var(--space-1);
}

h1 {
  padding-left: 2px;
  font-size: var(--text-md);
  font-weight: 600;
}
</style>
