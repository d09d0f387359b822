<script setup lang="ts">
import { computed } from "vue";
import type { Matrix, MatrixCell, MatrixProgress, MatrixTurn } from "../../../engine/client";
import { counted } from "../../../engine/view";
import "../../base/views/shared/views.css";
import { verdictLabel, type VerdictLabel } from "../../base/views/verdict/verdict";
import VerdictBadge from "../../base/views/verdict/verdict-badge.vue";
import { branchOf, partialColumns, releaseRanges } from "./release-ranges";

const { matrix = null, progress = null } = defineProps<{
  matrix?: Matrix | null;
  /** Shown until there is a matrix, and after a Stop. */
  progress?: MatrixProgress | null;
}>();
defineEmits<{ open: [build: string] }>();

const SUMMARIES = [
  ["violated", "Fails on", "This schedule fails on"],
  ["holds", "Holds on", "This schedule passes on"],
  ["incomplete", "No verdict on", "No verdict on"],
  ["inapplicable", "Does not apply to", "Does not apply to"],
] as const;

const columns = computed(() => matrix?.columns ?? partialColumns(progress?.cells ?? []));
const rows = computed(() => {
  const bases = [...new Set(columns.value.flatMap(({ cells }) => cells.map(({ base }) => base)))];
  return bases.map((base, index) => ({
    base,
    startsBranch: index > 0 && branchOf(bases[index - 1]) !== branchOf(base),
    entries: columns.value.map(({ cells, turns }) => ({
      cell: cells.find((cell) => cell.base === base),
      turn: turns.find(({ to }) => to === base),
    })),
  }));
});

/** Until the matrix says how it judged, no cell is green. */
function labelOf({ verdict }: MatrixCell): VerdictLabel | null {
  if (verdict === "inapplicable") return null;
  return matrix
    ? verdictLabel({ verdict, mode: matrix.mode })
    : { text: verdict, tone: verdict === "holds" ? "" : verdict };
}

/** A change that only upsets a script's timing has fixed nothing. */
function effectOf({ effect }: MatrixTurn): string {
  if (matrix?.mode !== "run") return effect;
  return effect === "fixed" ? "made to pass" : "made to fail";
}
</script>

<template>
  <div class="view-page" tabindex="0" role="region" aria-label="Release matrix">
    <p v-if="!matrix && progress" class="progress" role="status">
      <progress :value="progress.cells.length" :max="progress.total" aria-label="Builds judged" />
      {{ progress.cells.length }} of {{ counted(progress.total, "build") }}
    </p>
    <p v-for="notice in matrix?.notices" :key="notice" class="caveat" role="note">{{ notice }}</p>
    <table v-if="rows.length > 0" class="view-table">
      <thead>
        <tr>
          <th scope="col" class="release">Release</th>
          <th v-for="{ variant } in columns" :key="variant" scope="col" :class="{ mono: variant }">
            {{ variant || "As released" }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-if="matrix" class="summary">
          <th scope="row" class="muted">In short</th>
          <td v-for="{ variant, cells } in columns" :key="variant">
            <template v-for="[verdict, lead, ofScript] in SUMMARIES" :key="verdict">
              <p v-if="releaseRanges(cells, verdict)">
                <strong>{{ matrix.mode === "run" ? ofScript : lead }}</strong>
                {{ releaseRanges(cells, verdict) }}
              </p>
            </template>
          </td>
        </tr>
        <tr
          v-for="{ base, startsBranch, entries } in rows"
          :key="base"
          :class="{ branch: startsBranch }"
        >
          <th scope="row" class="mono">{{ base }}</th>
          <td v-for="({ cell, turn }, column) in entries" :key="column">
            <div v-if="cell" class="cell">
              <button
                v-if="labelOf(cell)"
                class="verdict"
                :title="cell.message"
                :aria-label="`Open ${cell.build}: ${labelOf(cell)!.text}`"
                @click="$emit('open', cell.build)"
              >
                <VerdictBadge :label="labelOf(cell)!" />
              </button>
              <span v-else class="muted truncate" :title="cell.message">
                does not apply: {{ cell.message }}
              </span>
              <span v-if="cell.invariants.length > 0">{{ cell.invariants.join(", ") }}</span>
              <span v-if="cell.verdict === 'holds' && cell.unexercised > 0" class="caveat">
                {{ counted(cell.unexercised, "patched line") }} never ran
              </span>
              <span v-for="text in cell.qualifiers" :key="text" class="caveat">{{ text }}</span>
              <span v-if="turn" class="turn" :title="`Compared with ${turn.from}`">
                {{ effectOf(turn) }} here{{
                  turn.changes.length > 1 ? " by some of" : turn.changes.length > 0 ? " by" : ""
                }}
                <code>{{ turn.changes.join(", ") }}</code>
              </span>
            </div>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-if="matrix" class="muted">
      {{
        matrix.mode === "run"
          ? "Each verdict speaks for the script's one schedule; a release that passes may fail in another."
          : "Each release's interleavings were searched."
      }}
      Choose a verdict to see its trace.
    </p>
  </div>
</template>

<style scoped>
table {
  width: 100%;
  max-width: 1400px;
  table-layout: fixed;
}

.view-table tr:not(.summary) > * {
  vertical-align: middle;
}

.release {
  width: 80px;
}

.branch > * {
  border-top: 2px solid var(--border-strong);
}

.summary > * {
  padding-block: var(--space-2);
  border-bottom: 2px solid var(--border-strong);
}

.cell {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 0 var(--space-2);
}

.verdict {
  display: flex;
  padding: 0;
  border: 0;
  border-radius: var(--radius);
  background: none;
  cursor: pointer;
}

.verdict:hover {
  outline: 1px solid var(--border-strong);
}

.caveat {
  color: var(--warning);
}

strong,
.turn {
  font-weight: 600;
}
</style>
