<script setup lang="ts">
import type { MatrixDocument } from "../../base/documents/document";
import BuildChips from "../../base/builds/build-chips.vue";
import { openResult } from "../../base/results/open-result";
import { MAX_BUILDS } from "../../base/inputs/task";
import { stem } from "../../base/ui/format";
import InfoBanner from "../../base/ui/info-banner.vue";
import SurveyFrame from "../../base/results/survey-frame.vue";
import MatrixView from "./matrix-view.vue";
import { isScript } from "../../base/results/start";
import { forAnyRelease } from "./for-any-release";
import { checkReleases } from "./open-survey";

const { document } = defineProps<{ document: MatrixDocument }>();

function change(fields: Partial<MatrixDocument>): void {
  void checkReleases(Object.assign(document, fields));
}

async function open(build: string): Promise<void> {
  const scenario = {
    name: document.name,
    text: document.rewritten ?? forAnyRelease(document.text),
  };
  const mode = (await isScript(scenario)) ? "run" : "explore";
  const patchFiles = document.embeddedPatches;
  openResult(
    `${stem(document.name)}-on-${build}`,
    scenario.text,
    { mode, builds: [build], patchFiles },
    { unsaved: false },
  );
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
        @change="change({ builds: $event })"
      />
    </template>
    <template #note>
      <InfoBanner v-if="document.result?.mode === 'run'">
        This is one schedule. A release on which it holds may still fail in another.
        <template #actions>
          <button class="button" @click="change({ asRace: true })">Search every schedule</button>
        </template>
      </InfoBanner>
      <InfoBanner v-if="document.rewritten && forAnyRelease(document.text) !== document.text"
        >Checks with <code>per_build</code> are left out, since they speak of particular
        builds.</InfoBanner
      >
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
