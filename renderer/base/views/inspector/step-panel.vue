<script setup lang="ts">
import { computed, shallowRef } from "vue";
import type { Read } from "../../../../engine/client";
import {
  describeStep,
  nextWriterOf,
  processName,
  shownValue,
  variableName,
  writerOf,
} from "../../../../engine/view";
import CallStack from "../shared/call-stack.vue";
import EventLine from "../shared/event-line.vue";
import { useViewState } from "../shared/view-state";
import StatementResult from "./statement-result.vue";

const { column, step } = defineProps<{ column: number; step: number }>();
const state = useViewState();

const run = computed(() => state.runs.value[column]);
const taken = computed(() => run.value.trace.steps[step]);
const events = computed(() =>
  describeStep(run.value, step).events.filter(
    ({ kind }) => !["read", "write", "disk"].includes(kind),
  ),
);
const results = computed(() => run.value.results.filter((result) => result.step === step));

interface AccessRow {
  access: Read;
  verb: string;
  value: string;
  /** Stores that change nothing, and what only an invariant reads. */
  minor: boolean;
}

const MAX_ROWS = 8;
const showAll = shallowRef(false);

const accesses = computed((): AccessRow[] => [
  ...taken.value.writes.map((access) => {
    const minor = access.before === access.value;
    const value = `${shownValue(access.before)} ${minor ? "again" : `→ ${shownValue(access.value)}`}`;
    return { access, verb: "writes", value, minor };
  }),
  ...taken.value.reads.map((access) => {
    const minor = access.judging === true;
    return { access, verb: minor ? "judged" : "reads", value: shownValue(access.value), minor };
  }),
]);
const shown = computed(() =>
  showAll.value ? accesses.value : accesses.value.filter(({ minor }) => !minor).slice(0, MAX_ROWS),
);

/** The steps that gave a variable the value that this step met, and that change it next. */
function neighbours({ address }: Read): [string, number][] {
  const links: [string, number][] = [
    ["set at", writerOf(run.value.trace, address, step)],
    ["next at", nextWriterOf(run.value.trace, address, step)],
  ];
  return links.filter(([, other]) => other >= 0);
}
</script>

<template>
  <div v-if="taken" class="step">
    <div class="facts">
      <p>
        <strong>Step {{ step + 1 }}</strong> ·
        <strong :style="{ color: state.paints.value[column][taken.process] }">{{
          processName(run.trace, taken.process)
        }}</strong>
        <template v-if="taken.range">
          ·
          <button class="link" @click="state.openScenario(taken.range)">
            scenario line {{ taken.range.line }}
          </button>
        </template>
        <template v-if="taken.brokeAt">
          ·
          <button class="link" @click="state.openSource({ build: run.build, ...taken.brokeAt })">
            goes wrong at {{ taken.brokeAt.file.split("/").at(-1) }}:{{ taken.brokeAt.line }}
          </button></template
        >
      </p>
      <EventLine v-for="(event, index) in events" :key="index" :event="event" />
      <StatementResult v-for="(result, index) in results" :key="index" :result="result" />
      <table v-if="shown.length > 0" class="view-table" aria-label="Reads and writes">
        <tbody>
          <tr v-for="({ access, verb, value }, index) in shown" :key="index">
            <td class="muted verb">{{ verb }}</td>
            <th scope="row" class="mono" :title="access.name">{{ variableName(access) }}</th>
            <td class="mono">{{ value }}</td>
            <td class="links">
              <button
                v-for="[text, other] in neighbours(access)"
                :key="text"
                class="link step-link"
                :title="`By ${processName(run.trace, run.trace.steps[other].process)}`"
                @click="state.jumpTo(column, other)"
              >
                {{ text }} {{ other + 1 }}
              </button>
            </td>
          </tr>
        </tbody>
      </table>
      <button
        v-if="showAll || shown.length < accesses.length"
        class="link more"
        @click="showAll = !showAll"
      >
        {{ showAll ? "Fewer accesses" : `All ${accesses.length} accesses` }}
      </button>
    </div>
    <div class="where">
      <CallStack :build="run.build" :stack="taken.stack" />
    </div>
  </div>
  <p v-else class="muted">No step has been taken yet.</p>
</template>

<style scoped>
.step {
  display: flex;
  flex-wrap: wrap;
  gap: var(--space-2) var(--space-4);
}

.facts,
.where {
  display: grid;
  flex: 3 1 520px;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 2px;
}

.where {
  flex: 2 1 260px;
}

strong {
  font-weight: 600;
}

.view-table :is(th, td) {
  padding-block: 1px;
  padding-right: var(--space-2);
}

.mono,
.more,
.links,
.verb {
  font-size: var(--text-xs);
}

.view-table {
  overflow-wrap: break-word;
}

.verb {
  width: 1%;
  white-space: nowrap;
}

.view-table .links {
  padding-right: 0;
  text-align: right;
  white-space: nowrap;
}

.links .link {
  margin-left: var(--space-2);
}
</style>
