<script setup lang="ts">
import type { MatrixDocument } from "../../base/documents/document";
import BuildChips from "../../base/builds/build-chips.vue";
import { isScript, raceOf } from "../../base/results/explore";
import { openResult } from "../../base/results/open-result";
import { MAX_BUILDS } from "../../base/inputs/trial";
import { stem } from "../../base/ui/format";
import InfoBanner from "../../base/ui/info-banner.vue";
import { useNotices } from "../../base/ui/notices";
import SurveyFrame from "./survey-frame.vue";
import { useSurveys } from "./surveys";
import MatrixView from "./matrix-view.vue";

const { document } = defineProps<{ document: MatrixDocument }>();

function changeVariants(builds: string[]): void {
  Object.assign(document, { builds });
  void useSurveys().start(document);
}

async function searchAll(): Promise<void> {
  const race = await raceOf({ name: document.name, text: document.text });
  Object.assign(document, race);
  await useSurveys().start(document);
}

async function open(build: string): Promise<void> {
  const mode = (await isScript({ name: document.name, text: document.text })) ? "run" : "explore";
  openResult(stem(document.name), document.text, {
    mode,
    builds: [build],
    patchFiles: document.embeddedPatches,
  });
}
</script>

<template>
  <SurveyFrame :document="document" action="Check again">
    <template #options>
      <span class="muted label">{{
        document.builds?.length
          ? "Each release, and also with the patches of"
          : "Each release as it is. Add a patch:"
      }}</span>
      <BuildChips
        class="fill"
        :builds="document.builds ?? []"
        :least="0"
        :most="MAX_BUILDS"
        @change="changeVariants"
      />
    </template>
    <template #note>
      <InfoBanner v-if="document.result?.mode === 'run'">
        This is one schedule. A release on which it holds may still fail in another.
        <template #actions>
          <button class="button" @click="useNotices().attempt('Could not make a race', searchAll)">
            Search every schedule
          </button>
        </template>
      </InfoBanner>
    </template>
    <template #intro>
      <p>
        This runs the scenario on every release, and names the change behind each turn of the
        verdict.
      </p>
    </template>
    <MatrixView :matrix="document.result" :progress="document.progress" @open="open" />
  </SurveyFrame>
</template>

<style scoped>
.label {
  font-size: var(--text-sm);
}
</style>
