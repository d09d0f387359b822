<script setup lang="ts">
import { computed, nextTick, ref, useTemplateRef } from "vue";
import type { BridgedHunk, BridgeReport, Relation } from "../../../engine/client";
import { counted } from "../../../engine/view";
import type { PatchDocument } from "../../base/documents/document";
import { placeOf } from "./navigation";
import { useWantedPlace } from "../../base/builds/open-patch";
import HunkCard from "./hunk-card.vue";
import TouchedFunctions from "./touched-functions.vue";
import { editedHunks } from "./use-bridge";

const HEADINGS: Record<Relation, string> = {
  modelled: "In the model",
  added: "New in the patch",
  unseen: "The model cannot see these",
  inert: "No effect on behaviour",
};

/** With more, the list no longer shows at a glance which functions are touched. */
const FEW_HUNKS = 3;

const { document, report } = defineProps<{ document: PatchDocument; report: BridgeReport }>();

const hunksOf = (relation: Relation): BridgedHunk[] =>
  report.hunks.filter((hunk) => hunk.relation === relation);
const edited = computed(() => editedHunks(document, report));
const current = ref<number | null>(null);

function show(hunk: BridgedHunk): void {
  current.value = report.hunks.indexOf(hunk);
  useWantedPlace().place = placeOf(document, hunk.target!);
}

const panel = useTemplateRef("panel");

async function goTo(hunk: BridgedHunk): Promise<void> {
  current.value = report.hunks.indexOf(hunk);
  if (hunk.target) show(hunk);
  await nextTick();
  panel.value?.querySelector("article.current")?.scrollIntoView({ block: "start" });
}

const [first] = hunksOf("modelled");
if (first && !document.edited) show(first);
</script>

<template>
  <div ref="panel" class="fill bridge" data-pane>
    <header>
      <h2>{{ report.title ?? document.cPatch?.name }}</h2>
      <p class="muted" data-testid="bridge-summary">
        Of {{ counted(report.hunks.length, "hunk") }}, the model has a place for
        {{ hunksOf("modelled").length + hunksOf("added").length }}. Nothing is translated for you:
        make each change in the source on the left.
        <strong v-if="hunksOf('unseen').length">
          The model cannot see {{ counted(hunksOf("unseen").length, "hunk") }} of code, and no
          verdict says anything about that code.
        </strong>
      </p>
      <template v-if="report.hunks.length > FEW_HUNKS">
        <TouchedFunctions label="The model has" :hunks="hunksOf('modelled')" @pick="goTo" />
        <TouchedFunctions label="New" :hunks="hunksOf('added')" @pick="goTo" />
        <TouchedFunctions label="It lacks" :hunks="hunksOf('unseen')" @pick="goTo" />
      </template>
    </header>
    <template v-for="(heading, relation) in HEADINGS" :key="relation">
      <section v-if="hunksOf(relation).length" :aria-label="heading">
        <h3 class="section-title">{{ heading }} · {{ hunksOf(relation).length }}</h3>
        <HunkCard
          v-for="(hunk, index) in hunksOf(relation)"
          :key="index"
          :hunk="hunk"
          :current="hunk === report.hunks[current ?? -1]"
          :edited="edited.includes(hunk)"
          @show="show(hunk)"
        />
      </section>
    </template>
  </div>
</template>

<style scoped>
.bridge {
  padding: var(--space-3);
  overflow-y: auto;
}

h2 {
  margin-bottom: var(--space-1);
  font-size: var(--text-lg);
  font-weight: 600;
  overflow-wrap: anywhere;
}

strong {
  color: var(--warning);
  font-weight: 500;
}

section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: var(--space-2);
  margin-top: var(--space-4);
}
</style>
