<script setup lang="ts">
import { computed } from "vue";
import type {
  ReviewedLine,
  LockOrderChange,
  ReviewProgress,
  ReviewResult,
} from "../../../engine/client";
import { counted } from "../../../engine/view";
import "../../base/views/shared/views.css";
import AlteredChecks from "../../base/views/verdict/altered-checks.vue";
import FindingCard from "./finding-card.vue";

const HEADINGS = { introduced: "Introduced", fixed: "Fixed", open: "Open", unchanged: "Unchanged" };
const TONES = { introduced: "violated", fixed: "holds", open: "incomplete", unchanged: "" };

const { review } = defineProps<{
  review: ReviewResult;
  /** Only while it runs. */
  progress: ReviewProgress | null;
}>();
const emit = defineEmits<{
  open: [name: string, text: string, mode: "run" | "explore"];
  lines: [lines: ReviewedLine[]];
}>();

const edge = ({ held, wanted }: LockOrderChange): string =>
  `${wanted.lock} (${wanted.mode}) under ${held.lock} (${held.mode})`;
const locks = computed(() => [
  ...review.lockOrder.cycles.map((ring) => `A new cycle: ${ring.map(edge).join(", and ")}.`),
  ...review.lockOrder.added.map((change) => `${change.function} now asks for ${edge(change)}.`),
  ...review.lockOrder.removed.map(
    (change) => `${change.function} no longer asks for ${edge(change)}.`,
  ),
]);
</script>

<template>
  <div class="view-page report" tabindex="0" role="group" aria-label="Review">
    <header class="stack">
      <h2>
        {{
          review.patches.map(({ name, subject }) => subject || name).join("; ") ||
          review.patched.name
        }}
      </h2>
      <p class="summary" data-testid="review-summary">
        <strong v-if="progress">Still running. </strong>{{ review.summary }}
      </p>
      <AlteredChecks
        v-for="build in [review.base, review.patched]"
        :key="build.name"
        :build="build"
      />
      <p class="tally">
        <span
          v-for="(heading, kind) in HEADINGS"
          :key="kind"
          class="badge"
          :class="review[kind].length > 0 && TONES[kind]"
          >{{ review[kind].length }} {{ heading.toLowerCase() }}</span
        >
        <span class="muted"
          >{{ counted(review.races.decided, "scenario") }} decided ·
          {{ counted(review.states, "state") }} · {{ review.seconds.toFixed(0) }} s</span
        >
      </p>
      <p v-if="progress" class="progress" data-testid="progress">
        <progress :value="progress.seconds" :max="progress.maxSeconds" aria-label="Time used" />
        <span class="truncate muted">{{ progress.activity }}</span>
      </p>
    </header>

    <template v-for="(heading, kind) in HEADINGS" :key="kind">
      <section v-if="review[kind].length > 0" class="stack" :aria-label="heading">
        <h3 class="section-title">{{ kind === "open" && progress ? "Open so far" : heading }}</h3>
        <ul v-if="kind === 'open'" class="plain-list">
          <li
            v-for="({ reason, lines, scenario }, index) in review.open"
            :key="index"
            class="question"
          >
            {{ reason }}
            <button v-if="lines.length" class="link" @click="emit('lines', lines)">
              Show the lines
            </button>
            {{ " "
            }}<button
              v-if="scenario"
              class="link"
              @click="emit('open', 'open-race', scenario, 'explore')"
            >
              Explore the race
            </button>
          </li>
        </ul>
        <ul v-else class="plain-list">
          <FindingCard
            v-for="(finding, index) in review[kind]"
            :key="index"
            :finding="finding"
            :kind="kind"
            @script="emit('open', `${kind}-${finding.invariant}`, finding.scenario, 'run')"
            @race="emit('open', `${kind}-${finding.invariant}-race`, finding.race, 'explore')"
            @lines="emit('lines', [...finding.lines])"
          />
        </ul>
      </section>
    </template>

    <section v-if="review.behaviour.length" class="stack" aria-label="Changes in behaviour">
      <h3 class="section-title">Changes in behaviour</h3>
      <table class="view-table">
        <thead>
          <tr>
            <th scope="col">What</th>
            <th scope="col">Without the patch</th>
            <th scope="col">With it</th>
          </tr>
        </thead>
        <tbody>
          <tr
            v-for="({ subject, before, after, title, scenario }, index) in review.behaviour"
            :key="index"
          >
            <th scope="row">
              <button
                class="link"
                :title="`Open ${title}`"
                @click="emit('open', 'behaviour', scenario, 'run')"
              >
                {{ subject }}
              </button>
            </th>
            <td>{{ before }}</td>
            <td>{{ after }}</td>
          </tr>
        </tbody>
      </table>
    </section>

    <section v-if="locks.length" class="stack" aria-label="Lock order">
      <h3 class="section-title">Lock order</h3>
      <p v-for="text in locks" :key="text">{{ text }}</p>
    </section>

    <section v-if="review.costs.length" class="stack" aria-label="Costs">
      <h3 class="section-title">Costs</h3>
      <p v-for="{ name, before, after, title } in review.costs" :key="name">
        {{ name }}: {{ before }} → {{ after }} <span class="muted">in {{ title }}</span>
      </p>
    </section>

    <section v-if="!progress" class="stack muted" aria-label="What was examined">
      <h3 class="section-title">What was examined</h3>
      <p>{{ review.scope.join(" ") }}</p>
    </section>
  </div>
</template>

<style scoped>
.report {
  gap: var(--space-4);
  padding: var(--space-4);
  overflow-wrap: anywhere;
}

h2 {
  font-size: var(--text-lg);
  font-weight: 600;
}

.summary {
  font-size: var(--text-md);
}

.tally {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: var(--space-1) var(--space-2);
}

.plain-list {
  gap: var(--space-2);
}

.question {
  padding-left: var(--space-3);
  box-shadow: inset 3px 0 var(--warning);
}

table {
  width: 100%;
  table-layout: fixed;
}
</style>
