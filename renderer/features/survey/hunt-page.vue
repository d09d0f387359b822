<script setup lang="ts">
import { counted } from "../../../engine/view";
import type { HuntDocument } from "../../base/documents/document";
import BuildChips from "../../base/builds/build-chips.vue";
import { openResult } from "../../base/results/open-result";
import SurveyFrame from "../../base/results/survey-frame.vue";
import { useSurveys } from "../../base/results/surveys";
import HuntView from "./hunt-view.vue";

const DURATIONS = [1, 5, 15, 60];

const { document } = defineProps<{ document: HuntDocument }>();
const hunt = document;

/** Findings must never stand under another build's name. */
function changeBuild([build]: string[]): void {
  if (build === hunt.build) return;
  useSurveys().stop(hunt.id);
  Object.assign(hunt, { build, result: null, progress: null });
}

function open({ kind, text }: { kind: "race" | "counterexample"; text: string }): void {
  openResult(`hunt-${kind}`, text, {
    mode: kind === "race" ? "explore" : "run",
    builds: [hunt.build],
    patchFiles: hunt.embeddedPatches,
  });
}
</script>

<template>
  <SurveyFrame :document="hunt" action="Hunt">
    <template #options>
      <BuildChips :builds="[hunt.build]" :least="1" :most="1" @change="changeBuild" />
      <select v-model="hunt.minutes" class="field" aria-label="How long to hunt">
        <option v-for="minutes in DURATIONS" :key="minutes" :value="minutes">
          for {{ counted(minutes, "minute") }}
        </option>
      </select>
    </template>
    <template #intro>
      <h2>Look for races that nobody has written down</h2>
      <p>
        A hunt makes up small races of slot operations, checkpoints and faults, and explores each,
        smallest first. You can work in other tabs meanwhile.
      </p>
    </template>
    <HuntView
      :result="hunt.result"
      :progress="hunt.progress"
      :stopped="!useSurveys().running.has(hunt.id)"
      @open="open"
    />
  </SurveyFrame>
</template>
