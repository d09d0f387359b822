<script setup lang="ts">
import { computed, nextTick, useTemplateRef, watch } from "vue";
import type { Steppable, Stepping } from "../../../engine/client";
import { counted } from "../../../engine/view";
import { usePrompts } from "../../base/ui/prompts";
import { actionForKey, type SteppingAction } from "./keys";
import ProcessRow from "./process-row.vue";
import type { Stepper } from "./use-stepper";

const { position, stepper } = defineProps<{ position: Stepping; stepper: Stepper }>();
const current = defineModel<number | null>({ required: true });

const list = useTemplateRef("list");

/** A process that has been listed stays, so that the rows hold still under the pointer. */
const listed = new Set<number>();
const shown = computed(() => {
  for (const { process, options, command } of position.processes)
    if (command !== null || options.some(({ kind }) => kind === "step")) listed.add(process);
  return [...listed].flatMap((process) => position.processes[process] ?? []);
});

function nameOf({ status }: Steppable): string {
  const hasOneNode = Object.keys(position.result.nodes).length === 1;
  return hasOneNode ? status.name : `${status.name} on ${status.node}`;
}

async function runTo(steppable: Steppable): Promise<void> {
  const label = await usePrompts().pick({
    title: "Run to",
    placeholder: `Run ${nameOf(steppable)} up to`,
    items: steppable.options
      .filter(({ kind }) => kind === "until")
      .map(({ label, moves }) => ({ label, value: label, hint: counted(moves[0].steps!, "step") })),
  });
  if (label !== null) stepper.take(steppable.process, { kind: "until", label });
}

function focusCurrent(): void {
  list.value?.querySelector<HTMLElement>("li[tabindex='0']")?.focus();
}

function act(steppable: Steppable, action: SteppingAction): void {
  // Its buttons go when it blocks, and would take the focus with them.
  focusCurrent();
  if (action === "undo") stepper.undo();
  else if (action === "runTo") void runTo(steppable);
  else stepper.take(steppable.process, { kind: action });
}

async function onKey(event: KeyboardEvent, index: number): Promise<void> {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionForKey(event);
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (action || by) event.preventDefault();
  if (action) act(shown.value[index], action);
  if (!by) return;
  current.value = shown.value.at((index + by) % shown.value.length)!.process;
  await nextTick();
  focusCurrent();
}

watch(
  shown,
  (rows) => {
    if (!rows.some(({ process }) => process === current.value))
      current.value = rows[0]?.process ?? null;
  },
  { immediate: true },
);
watch(list, () => nextTick(focusCurrent));
</script>

<template>
  <ul ref="list" class="fill" aria-label="Processes">
    <ProcessRow
      v-for="(steppable, index) in shown"
      :key="steppable.process"
      :steppable="steppable"
      :name="nameOf(steppable)"
      :current="steppable.process === current"
      @focusin="current = steppable.process"
      @keydown.self="onKey($event, index)"
      @act="act(steppable, $event)"
      @decide="stepper.take(steppable.process, $event)"
    />
  </ul>
</template>

<style scoped>
ul {
  margin: 0;
  padding: 0;
  overflow-y: auto;
  list-style: none;
}
</style>
