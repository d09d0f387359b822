<script setup lang="ts">
import { computed, shallowRef, watch } from "vue";
import type { LockOrder, RunResult } from "../../../../engine/client";
import {
  counted,
  describeLockOrder,
  drawLockOrder,
  lockNamer,
  roleName,
} from "../../../../engine/view";
import CallStack from "../shared/call-stack.vue";
import DrawingView from "../shared/drawing-view.vue";

const { result } = defineProps<{ result: RunResult }>();

const order = computed((): LockOrder => result.lockOrder ?? { edges: [], cycles: [] });
const name = computed(() => lockNamer(order.value));
const selected = shallowRef(0);
watch(order, ({ cycles }) => (selected.value = cycles[0]?.[0] ?? 0), { immediate: true });

const drawing = computed(() => drawLockOrder(order.value, selected.value));
const witness = computed(() => order.value.edges.at(selected.value)?.witness);
const rings = computed(() =>
  order.value.cycles.map((ring) =>
    [...ring, ring[0]].map((edge) => name.value(order.value.edges[edge].held)).join(" → "),
  ),
);
</script>

<template>
  <div class="view-page" tabindex="0">
    <p>
      <span class="badge" :class="{ violated: rings.length > 0 }">
        {{ rings.length > 0 ? counted(rings.length, "cycle") : "no cycle" }}
      </span>
      <template v-if="result.verdict === 'holds'">
        Which lock is asked for under which, in every schedule of this scenario.
      </template>
      <template v-else>
        Which lock is asked for under which, in the schedules explored before the search stopped.
        Others may add arrows.
      </template>
    </p>
    <ul v-if="rings.length > 0" class="plain-list" aria-label="Cycles">
      <li v-for="(ring, index) in rings" :key="index">
        <button class="link mono" @click="selected = order.cycles[index][0]">{{ ring }}</button>
      </li>
    </ul>
    <p v-if="order.edges.length === 0" class="muted">
      No process asks for a lock while it holds another.
    </p>
    <template v-else>
      <div class="pair">
        <figure>
          <DrawingView :drawing="drawing" @pick="selected = $event" />
          <figcaption class="muted">
            S→X: held shared, asked for exclusively. A question mark means that it only tries.
          </figcaption>
        </figure>
        <ul class="plain-list" aria-label="Lock order in words">
          <li v-for="line in describeLockOrder(order)" :key="line">{{ line }}</li>
        </ul>
      </div>
      <div class="pair">
        <table class="view-table">
          <thead>
            <tr>
              <th scope="col">While holding</th>
              <th scope="col">Asks for</th>
              <th scope="col">Witness</th>
            </tr>
          </thead>
          <tbody>
            <tr
              v-for="({ held, wanted, waits, witness: seen }, index) in order.edges"
              :key="index"
              :class="{ selected: index === selected }"
              @click="selected = index"
            >
              <td>
                {{ name(held) }} <span class="muted">{{ held.mode }}</span>
              </td>
              <td>
                {{ name(wanted) }}
                <span class="muted">{{ wanted.mode }}{{ waits ? "" : ", conditionally" }}</span>
              </td>
              <td>
                <button class="link" :aria-pressed="index === selected">
                  {{ seen.stack.at(-1)?.function }}
                </button>
              </td>
            </tr>
          </tbody>
        </table>
        <section v-if="witness" aria-label="Witness">
          <h3 class="section-title">Witness</h3>
          <p>In {{ roleName(result.trace, witness.process) }}:</p>
          <CallStack :build="result.build" :stack="witness.stack" />
        </section>
      </div>
    </template>
  </div>
</template>

<style scoped>
.pair {
  display: flex;
  flex-wrap: wrap;
  align-items: start;
  gap: var(--space-3) var(--space-5);
}

.pair > :last-child {
  flex: 1 1 260px;
  min-width: 0;
}

figure {
  max-width: 100%;
  margin: 0;
}

figcaption,
.view-table {
  font-size: var(--text-xs);
}

.selected {
  background: var(--bg-selected);
}
</style>
