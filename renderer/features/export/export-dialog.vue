<script setup lang="ts">
import { Check, Copy, Save } from "@lucide/vue";
import { refAutoReset } from "@vueuse/core";
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from "reka-ui";
import { computed, ref } from "vue";
import {
  SVG_VIEWS,
  type ExportedFile,
  type ReviewFormat,
  type ExportFormat,
  type SvgView,
} from "../../../engine/client";
import { useDocuments } from "../../base/documents/documents";
import { describeGap } from "../../base/results/describe-gap";
import { useOutcomes } from "../../base/results/outcomes";
import { useSelection } from "../../base/results/selection";
import { outdatedBy } from "../../base/results/start";
import { engines } from "../../base/engines/engines";
import { host } from "../../base/host/index";
import InfoBanner from "../../base/ui/info-banner.vue";
import ModalDialog from "../../base/ui/modal-dialog.vue";
import { useNotices } from "../../base/ui/notices";
import { useRequest } from "../../base/ui/use-request";
import ExportPreview from "./export-preview.vue";
import { FORMATS, REVIEW_FORMATS, SVG_LABELS } from "./formats";
import { plain } from "../../base/ui/format";

const emit = defineEmits<{ close: [] }>();

const notices = useNotices();
const document = useDocuments().active!;
const review = document.kind === "review" ? (document.result ?? document.progress) : null;
const outcome = useOutcomes().outcomes.get(document.id);
const results = outcome?.results ?? [];
const shown = useSelection().views.get(document.id);
const formats = review ? REVIEW_FORMATS : FORMATS;

const format = ref<ExportFormat>("mail");
const view = ref<SvgView>(shown?.showsStory ? "story" : "timeline");
/** Empty for all builds. */
const chosenBuild = ref("");
const copied = refAutoReset(false, 1500);

const showsOneStep = computed(
  () => format.value === "svg" && ["locks", "wal"].includes(view.value),
);
/** Side by side, schedules that are each build's own would pass for the effect of a patch. */
const showsOneBuild = computed(
  () => showsOneStep.value || (format.value === "svg" && shown?.comparable === false),
);
const build = computed({
  get: () => chosenBuild.value || (showsOneBuild.value ? (shown?.build ?? results[0].build) : ""),
  set: (name) => (chosenBuild.value = name),
});

function write(skip: AbortSignal): Promise<ExportedFile> {
  if (review)
    return engines.live.request(
      "exportReview",
      { review: plain(review), format: format.value as ReviewFormat },
      { skip },
    );
  const { scenario, patchFiles } = outcome!.task;
  // A picture is of the schedule and the step on screen.
  const asShown = format.value === "svg" && shown !== undefined;
  const runs = (asShown ? shown.runs : results).filter((run) =>
    ["", run.build].includes(build.value),
  );
  const missing = (build.value ? [] : outcome!.gaps)
    .filter((gap) => results.every((result) => result.build !== gap.build))
    .map((gap) => ({ build: gap.build, reason: describeGap(gap) }));
  const step = showsOneStep.value ? shown?.steps[build.value] : undefined;
  return engines.live.request(
    "export",
    {
      scenario,
      patchFiles,
      format: format.value,
      results: runs,
      missing,
      asShown,
      view: view.value,
      step,
    },
    { skip },
  );
}

const { answer: file, failure, pending } = useRequest(write);

async function copy(): Promise<void> {
  await host.copyText(file.value!.text);
  copied.value = true;
}

async function save(): Promise<void> {
  const saved = await host.files.saveAs(file.value!.name, file.value!.text);
  if (!saved) return;
  notices.tell(`Saved ${saved.name}`);
  emit("close");
}
</script>

<template>
  <ModalDialog
    title="Export"
    description="Evidence that others can read without the lab."
    :width="900"
    :height="720"
    @close="emit('close')"
  >
    <TabsRoot v-model="format" class="fill body" orientation="vertical">
      <TabsList class="formats" aria-label="Format">
        <TabsTrigger v-for="(words, id) in formats" :key="id" :value="id" class="format">
          <span>{{ words.label }}</span>
          <span class="muted">{{ words.about }}</span>
        </TabsTrigger>
      </TabsList>
      <TabsContent :value="format" class="pane fill preview" tabindex="-1" :aria-busy="pending">
        <div v-if="results.length > 1 || format === 'svg'" class="toolbar">
          <select v-if="results.length > 1" v-model="build" class="field" aria-label="Builds">
            <option value="" :disabled="showsOneBuild">All builds, compared</option>
            <option v-for="result in results" :key="result.build">{{ result.build }}</option>
          </select>
          <select v-if="format === 'svg'" v-model="view" class="field" aria-label="View">
            <option v-for="id in SVG_VIEWS" :key="id" :value="id">{{ SVG_LABELS[id] }}</option>
          </select>
        </div>
        <InfoBanner v-if="outdatedBy(document).length > 0" warning>
          This exports the results on screen, which are from before your last change.
        </InfoBanner>
        <InfoBanner v-for="notice in file?.notices" :key="notice">{{ notice }}</InfoBanner>
        <p v-if="failure" class="empty-state" role="alert">{{ failure }}</p>
        <ExportPreview v-else-if="file" :file="file" />
      </TabsContent>
    </TabsRoot>
    <template #actions>
      <span v-if="file" class="fill truncate muted mono">{{ file.name }}</span>
      <button
        class="button"
        :disabled="pending || !file"
        @click="notices.attempt('Could not copy', copy)"
      >
        <component :is="copied ? Check : Copy" /> {{ copied ? "Copied" : "Copy" }}
      </button>
      <button
        class="button primary"
        :disabled="pending || !file"
        @click="notices.attempt('Could not save the export', save)"
      >
        <Save /> Save…
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.body {
  display: flex;
  border-block: 1px solid var(--border);
}

.formats {
  display: flex;
  flex: 0 0 220px;
  flex-direction: column;
  gap: 2px;
  padding: var(--space-2);
  border-right: 1px solid var(--border);
}

.format {
  display: grid;
  padding: 6px var(--space-2);
  border: 0;
  border-radius: var(--radius);
  background: none;
  font-weight: 500;
  text-align: left;
  cursor: pointer;
}

.format .muted {
  font-size: var(--text-sm);
  font-weight: 400;
}

.format:hover {
  background: var(--bg-hover);
}

.format[data-state="active"] {
  background: var(--bg-selected);
}

.preview {
  outline: none;
  background: var(--bg);
}
</style>
