<script setup lang="ts">
import { CircleStop, FolderOpen, LoaderCircle, Play } from "@lucide/vue";
import { onUnmounted, ref, shallowRef } from "vue";
import { EngineStopped, type ResultOf } from "../../../engine/client";
import type { ScenarioDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { useDiagnoses } from "../../base/inputs/diagnoses";
import { engines } from "../../base/engines/engines";
import { host } from "../../base/host/index";
import { messageOf, stem } from "../../base/ui/format";
import InfoBanner from "../../base/ui/info-banner.vue";
import ModalDialog from "../../base/ui/modal-dialog.vue";
import { usePreferences } from "../../base/preferences/preferences";
import ReplayReport from "./replay-report.vue";
import { openScenarioText } from "../../base/documents/open-text";
import { writeUsedPatches } from "../../base/inputs/current";

const emit = defineEmits<{ close: [] }>();

const preferences = usePreferences();
const diagnoses = useDiagnoses();
const document = useDocuments().active as ScenarioDocument;

/** Empty for the server's own release. */
const build = ref("");
const running = shallowRef<AbortController | null>(null);
const progress = ref("");
const failure = ref<string | null>(null);
const report = shallowRef<ResultOf<"replay"> | null>(null);

async function chooseDirectory(): Promise<void> {
  const chosen = await host.files.chooseDirectory("Choose PostgreSQL's bin directory");
  if (chosen !== null) preferences.postgresBin = chosen;
}

async function replay(): Promise<void> {
  const stop = new AbortController();
  [running.value, report.value, failure.value, progress.value] = [stop, null, null, "Starting"];
  try {
    await writeUsedPatches([build.value]);
    report.value = await engines.replay.request(
      "replay",
      {
        ...diagnoses.availableTo(document),
        pgBin: preferences.postgresBin,
        build: build.value || undefined,
      },
      { stop: stop.signal, onProgress: ({ text }) => (progress.value = text) },
    );
  } catch (error) {
    failure.value =
      error instanceof EngineStopped
        ? `Stopped. Its last report was: ${progress.value}`
        : messageOf(error);
  }
  running.value = null;
}

function openScript(script: string): void {
  openScenarioText(`${stem(document.name)}-replayed`, script, true);
  emit("close");
}

onUnmounted(() => running.value?.abort());
</script>

<template>
  <ModalDialog
    title="Replay on real servers"
    description="Runs the scenario on throw-away clusters, holding their processes with gdb, and compares them with the model. A race is explored first."
    :width="host.kind === 'desktop' ? 940 : 620"
    :height="host.kind === 'desktop' ? (report ? 680 : 300) : undefined"
    @close="emit('close')"
  >
    <div v-if="host.kind === 'browser'" class="elsewhere">
      <p>A browser cannot start servers. Use the desktop app, or the command line:</p>
      <pre>slotlab replay {{ document.library ?? document.name }} --pg-bin DIR</pre>
    </div>
    <template v-else>
      <div class="toolbar options">
        <button class="button directory" :disabled="!!running" @click="chooseDirectory">
          <FolderOpen />
          <span class="truncate">{{
            preferences.postgresBin || "Choose PostgreSQL's bin directory…"
          }}</span>
        </button>
        <label class="muted" for="replay-build">against the model of</label>
        <select id="replay-build" v-model="build" class="field" :disabled="!!running">
          <option value="">the server's release</option>
          <option v-for="name in diagnoses.buildsOf(document)" :key="name">{{ name }}</option>
        </select>
        <span class="fill" />
        <button v-if="running" class="button" @click="running.abort()"><CircleStop /> Stop</button>
        <button v-else class="button primary" :disabled="!preferences.postgresBin" @click="replay">
          <Play /> Replay
        </button>
      </div>
      <InfoBanner v-if="failure" warning
        ><span class="failure">{{ failure }}</span></InfoBanner
      >
      <ReplayReport v-if="report" :report="report" />
      <div v-else class="fill empty-state" role="status">
        <LoaderCircle v-if="running" class="spinning" />
        <p>
          {{
            running
              ? progress
              : "It uses only Unix sockets, and removes every file and process when it ends."
          }}
        </p>
      </div>
    </template>
    <template v-if="report?.script" #actions>
      <button class="button" @click="openScript(report.script)">Open the replayed script</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.options {
  padding: 0 var(--space-4) var(--space-3);
  font-size: var(--text-sm);
}

.directory {
  flex: 0 1 auto;
  min-width: 0;
}

.failure {
  white-space: pre-line;
}

.elsewhere {
  padding: 0 var(--space-4) var(--space-4);
}

pre {
  margin: var(--space-2) 0 0;
  padding: var(--space-2) var(--space-3);
  border-radius: var(--radius);
  background: var(--bg-hover);
  white-space: pre-wrap;
  user-select: all;
}
</style>
