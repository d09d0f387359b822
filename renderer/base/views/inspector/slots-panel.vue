<script setup lang="ts">
import { computed, shallowRef } from "vue";
import type { SlotView, Value } from "../../../../engine/client";
import { nodesAfter } from "../../../../engine/view";
import { useViewState } from "../shared/view-state";

const { column, step } = defineProps<{ column: number; step: number }>();
const state = useViewState();
const showAll = shallowRef(false);

/** What one looks at first. The other columns follow in the view's own order. */
const LEADING = [
  "restart_lsn",
  "disk_restart_lsn",
  "wal_status",
  "invalidation_reason",
  "active_pid",
];

const trace = computed(() => state.runs.value[column].trace);

/** Those that tell slots or moments apart somewhere in the trace, so the table keeps its shape. */
const columns = computed(() => {
  const slots = trace.value.nodeStates.flatMap((nodes) =>
    Object.values(nodes).flatMap((node) => node.slots),
  );
  const rest = Object.keys(slots[0] ?? {}).filter(
    (name) => name !== "slot_name" && !LEADING.includes(name),
  );
  const varies = (name: string): boolean => slots.some((slot) => slot[name] !== slots[0][name]);
  return [...LEADING, ...(showAll.value ? rest : rest.filter(varies))];
});

const nodes = computed(() => {
  const before = nodesAfter(trace.value, step - 1);
  return Object.entries(nodesAfter(trace.value, step)).map(([name, node]) => ({
    name,
    node,
    earlier: new Map(before[name]?.slots.map((slot) => [slot.slot_name, slot])),
  }));
});

function shown(slot: SlotView, name: string): string {
  const value: Value | undefined = slot[name];
  if (typeof value === "boolean") return value ? "t" : "f";
  const owner =
    name === "active_pid" ? trace.value.processes[trace.value.pids[Number(value)]] : null;
  return `${value ?? ""}${owner ? ` (${owner.name})` : ""}`;
}
</script>

<template>
  <div class="stack">
    <template v-for="{ name, node, earlier } in nodes" :key="name">
      <p v-for="file in node.state_files" :key="file.slot_name">
        <code>{{ file.slot_name }}</code> is only on the disk of {{ name
        }}{{ node.state === "down" ? ", which is down" : "" }}: restart_lsn
        <code>{{ file.restart_lsn ?? "unset" }}</code><strong
          v-if="file.wal_present === false"
          class="gone"
        >
          (its WAL is gone)</strong
        >, {{ file.invalidation_reason ? `invalidated (${file.invalidation_reason})` : "valid" }}.
      </p>
      <p v-if="node.slots.length === 0 && !node.state_files" class="muted">
        {{ name }} {{ node.state === "down" ? "is down" : "has no slots" }}.
      </p>
      <div
        v-else-if="node.slots.length > 0"
        class="scroll"
        tabindex="0"
        role="group"
        :aria-label="`Slots on ${name}`"
      >
        <table class="view-table">
          <thead>
            <tr>
              <th scope="col">{{ name }}{{ node.state === "down" ? " (down)" : "" }}</th>
              <th v-for="slot in node.slots" :key="slot.slot_name" scope="col" class="mono slot">
                {{ slot.slot_name }}
              </th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="field in columns" :key="field">
              <th scope="row" class="muted">{{ field }}</th>
              <td
                v-for="slot in node.slots"
                :key="slot.slot_name"
                class="mono"
                :class="{
                  changed: step >= 0 && earlier.get(slot.slot_name)?.[field] !== slot[field],
                }"
              >
                {{ shown(slot, field) }}
              </td>
            </tr>
          </tbody>
        </table>
      </div>
    </template>
    <label class="muted"
      ><input v-model="showAll" type="checkbox" /> Also the columns that never differ</label
    >
  </div>
</template>

<style scoped>
.scroll {
  overflow-x: auto;
}

.view-table :is(th, td) {
  padding: 1px var(--space-2) 1px var(--space-1);
  font-size: var(--text-xs);
  white-space: nowrap;
}

.view-table .slot {
  min-width: 96px;
  color: var(--fg);
}

.gone {
  color: var(--violated);
  font-weight: 600;
}

.changed {
  background: var(--accent-soft);
  color: var(--accent);
}

label {
  display: flex;
  align-items: center;
  font-size: var(--text-xs);
}
</style>
