<script setup lang="ts">
import { computed, shallowRef } from "vue";
import type { RunResult } from "../../../../engine/client";
import { counted, lineRanges } from "../../../../engine/view";
import { useViewState } from "../shared/view-state";

const { result } = defineProps<{ result: RunResult }>();
const state = useViewState();
const query = shallowRef("");
const kind = shallowRef("partly");

/** The slots' own code is what reviewers ask about. Invariants are no part of PostgreSQL. */
function rankOf(file: string): number {
  if (file.startsWith("slot")) return 0;
  return file.startsWith("invariants/") ? 2 : 1;
}

const functions = computed(() =>
  (result.coverage ?? [])
    .filter(({ statements }) => statements > 0)
    .map((entry) => {
      const ran = entry.statements - entry.neverRan.length;
      const patched = result.unexercised.filter(
        ({ file, line }) => file === entry.file && entry.neverRan.includes(line),
      );
      return {
        ...entry,
        ran,
        kind: ran === 0 ? "never" : ran < entry.statements ? "partly" : "fully",
        patched: patched.map(({ line }) => line),
        ranges: lineRanges(entry.neverRan.map((line) => ({ file: entry.file, line }))),
      };
    })
    .sort(
      (a, b) =>
        Number(b.patched.length > 0) - Number(a.patched.length > 0) ||
        rankOf(a.file) - rankOf(b.file) ||
        a.file.localeCompare(b.file) ||
        a.line - b.line,
    ),
);
const count = (wanted: string): number =>
  functions.value.filter((entry) => entry.kind === wanted).length;

/** A search looks through all functions, and a patch's unexercised lines are never filtered out. */
const shown = computed(() => {
  const words = query.value.trim().toLowerCase();
  return functions.value.filter((entry) =>
    words
      ? `${entry.function} ${entry.file}`.toLowerCase().includes(words)
      : entry.kind === kind.value || entry.patched.length > 0,
  );
});

const scope = computed(() => {
  if (result.mode === "run") return "in this schedule";
  return result.verdict === "holds"
    ? "in any schedule of this scenario"
    : "in the schedules explored before the search stopped";
});
</script>

<template>
  <div class="view-page" tabindex="0">
    <p>
      Lines of the model that never ran {{ scope }}.
      <span v-if="result.unexercised.length > 0" class="badge incomplete">
        {{ counted(result.unexercised.length, "patched line") }}
      </span>
    </p>
    <div class="filters">
      <input
        v-model="query"
        class="field"
        type="search"
        aria-label="Filter functions"
        placeholder="Function or file"
      />
      <select
        v-model="kind"
        class="field"
        aria-label="Functions shown"
        :disabled="query.trim() !== ''"
      >
        <option value="partly">Partly run ({{ count("partly") }})</option>
        <option value="never">Never called ({{ count("never") }})</option>
        <option value="fully">Fully run ({{ count("fully") }})</option>
      </select>
    </div>
    <table v-if="shown.length > 0" class="view-table">
      <thead>
        <tr>
          <th scope="col">Function</th>
          <th scope="col">Statements run</th>
          <th scope="col">Lines that never ran</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="entry in shown" :key="entry.function">
          <th scope="row">
            <button
              class="link mono"
              @click="state.openSource({ build: result.build, file: entry.file, line: entry.line })"
            >
              {{ entry.function }}
            </button>
            <span class="muted file">{{ entry.file.split("/").at(-1) }}</span>
          </th>
          <td class="share">
            <span class="bar"
              ><span :style="{ width: `${(100 * entry.ran) / entry.statements}%` }"
            /></span>
            {{ entry.ran }} of {{ entry.statements }}
          </td>
          <td>
            <button
              v-for="{ file, line, last } in entry.ranges"
              :key="line"
              class="link lines"
              :class="{ patched: entry.patched.some((at) => at >= line && at <= last) }"
              @click="state.openSource({ build: result.build, file, line })"
            >
              {{ line }}{{ last > line ? `–${last}` : "" }}
            </button>
            <span v-if="entry.patched.length > 0" class="badge incomplete">patched</span>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-else class="muted">No function matches.</p>
  </div>
</template>

<style scoped>
.filters {
  display: flex;
  gap: var(--space-2);
}

.filters input {
  flex: 0 1 260px;
}

.file {
  margin-left: var(--space-2);
}

.share {
  white-space: nowrap;
}

.bar {
  display: inline-flex;
  width: 48px;
  height: 6px;
  margin-right: var(--space-1);
  overflow: hidden;
  border-radius: 3px;
  background: var(--border);
}

.bar span {
  background: var(--accent);
}

.lines {
  margin-right: var(--space-2);
}

.patched {
  color: var(--warning);
  font-weight: 700;
}
</style>
