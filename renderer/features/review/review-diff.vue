<script setup lang="ts">
import { computed, useTemplateRef, watch } from "vue";
import type { ReviewedLine, ReviewResult } from "../../../engine/client";
import { engines } from "../../base/engines/engines";
import type { Inputs } from "../../base/inputs/task";
import { useRequest } from "../../base/ui/use-request";
import { hunksOf, type DiffRow } from "./diff-rows";

const STATUS_TITLES = {
  ran: "Some race ran this line.",
  "never ran": "No race ran this line, so no verdict speaks for it.",
  outside: "The lab does not translate this code, so no verdict speaks for it.",
};

const { inputs, review, shown } = defineProps<{
  inputs: Inputs;
  /** Null unless it is of these inputs, since its line numbers would not fit. */
  review: ReviewResult | null;
  /** The lines to point out. */
  shown: ReviewedLine[];
}>();

// As text, it changes only when the diff may.
const request = computed(() => {
  const {
    builds: [from, to],
    patchFiles,
    tree,
  } = inputs;
  return JSON.stringify([{ from, to, patchFiles }, tree]);
});
const {
  answer: diffs,
  failure,
  pending,
} = useRequest((skip) => engines.model.request("diff", JSON.parse(request.value)[0], { skip }));
// As text, so that a report which changes no line redraws nothing.
const lines = computed(() => JSON.stringify(review?.lines ?? []));
const files = computed(() =>
  (diffs.value ?? []).map((diff) => ({
    name: diff.file,
    hunks: hunksOf(diff, JSON.parse(lines.value)),
  })),
);

function isShown(name: string, { sign, line }: DiffRow): boolean {
  return (
    sign !== " " &&
    shown.some(
      (other) =>
        other.file === name && other.line === line && (other.side === "base") === (sign === "-"),
    )
  );
}

const pane = useTemplateRef("pane");
watch(
  () => shown,
  () => pane.value?.querySelector(".shown")?.scrollIntoView({ block: "center" }),
  { flush: "post" },
);
</script>

<template>
  <section ref="pane" class="pane fill" aria-label="The patch" :aria-busy="pending">
    <p class="head">
      <strong>The patch</strong>
      <span v-if="review" class="muted" data-testid="lines-ran">
        {{ review.coverage.ran }} of {{ review.coverage.changed }} changed lines of code
        ran<template v-if="review.coverage.unseen > 0"
          >, and {{ review.coverage.unseen }} are outside the lab</template
        >
      </span>
    </p>
    <p v-if="failure" class="empty-state failure" role="alert">{{ failure }}</p>
    <p v-else-if="!diffs" class="empty-state" role="status">Reading the source…</p>
    <p v-else-if="files.length === 0" class="empty-state">
      These builds have the same code in all that the lab reads.
    </p>
    <div v-else class="fill files" tabindex="0" role="group" aria-label="Changed lines">
      <section v-for="{ name, hunks } in files" :key="name">
        <h3 class="mono">{{ name }}</h3>
        <div v-for="({ heading, rows }, index) in hunks" :key="index" class="hunk mono">
          <p v-if="heading" class="muted heading">{{ heading }}</p>
          <div
            v-for="(row, at) in rows"
            :key="at"
            class="row"
            :class="{
              added: row.sign === '+',
              removed: row.sign === '-',
              shown: isShown(name, row),
            }"
            :data-status="row.status"
          >
            <span class="muted number">{{ row.line }}</span>
            <span class="sign">{{ row.sign }}</span>
            <span class="code">{{ row.text }}</span>
            <span v-if="row.status" class="status" :title="STATUS_TITLES[row.status]">{{
              row.status
            }}</span>
          </div>
        </div>
      </section>
    </div>
  </section>
</template>

<style scoped>
.head {
  display: flex;
  flex-wrap: wrap;
  gap: 0 var(--space-3);
  padding: 6px var(--space-3);
  border-bottom: 1px solid var(--border);
  background: var(--bg-panel);
  font-size: var(--text-sm);
}

.failure {
  color: var(--warning);
  text-align: left;
  overflow-wrap: anywhere;
  white-space: pre-line;
}

.files {
  overflow-y: auto;
}

h3 {
  position: sticky;
  top: 0;
  z-index: 1;
  padding: 6px var(--space-3);
  background: var(--bg);
  font-weight: 600;
  overflow-wrap: anywhere;
}

.hunk {
  padding: var(--space-1) 0;
  border-top: 1px solid var(--border);
  font-size: var(--text-xs);
  line-height: 18px;
  content-visibility: auto;
  contain-intrinsic-size: auto 200px;
}

.heading {
  padding: 0 var(--space-3);
}

.row {
  display: flex;
  align-items: start;
}

.number {
  flex: 0 0 46px;
  text-align: right;
  user-select: none;
}

.sign {
  flex: 0 0 20px;
  text-align: center;
  user-select: none;
}

.code {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
  /* The rest of a long line hangs under it. */
  padding-left: 8ch;
  text-indent: -8ch;
  tab-size: 4;
  white-space: pre-wrap;
}

.added {
  background: var(--accent-soft);
}

.removed {
  background: color-mix(in srgb, var(--warning) 10%, transparent);
}

.shown {
  box-shadow: inset 3px 0 var(--focus);
}

.status {
  padding: 0 var(--space-2);
  color: var(--accent);
  font-family: var(--font-ui);
  font-weight: 600;
  white-space: nowrap;
}

.row:is([data-status="never ran"], [data-status="outside"]) .status {
  background: var(--warning-soft);
  color: var(--warning);
}
</style>
