<script setup lang="ts">
import { ArrowDownToDot, Lock, Play, StepForward, Zap } from "@lucide/vue";
import { computed } from "vue";
import type { StepOption, Steppable } from "../../../engine/client";
import { STEPPING_KEYS, type SteppingAction } from "./keys";

const MOVES = [
  { action: "step", text: "Step", icon: StepForward },
  { action: "finish", text: "Run", icon: Play },
  { action: "runTo", text: "Run to…", icon: ArrowDownToDot },
] as const;

const { steppable } = defineProps<{ steppable: Steppable; name: string; current: boolean }>();
const emit = defineEmits<{ act: [action: SteppingAction]; decide: [option: StepOption] }>();

const canMove = computed(() => steppable.options.some(({ kind }) => kind === "step"));
const faults = computed(() => steppable.options.filter(({ kind }) => kind === "fault"));
const choices = computed(() => steppable.options.filter(({ kind }) => kind === "choice"));
const calls = computed(() => steppable.stack.map((frame) => frame.function));
</script>

<template>
  <li :class="{ current }" :aria-label="name" :tabindex="current ? 0 : -1">
    <div class="head">
      <strong class="truncate">{{ name }}</strong>
      <span
        v-if="!canMove"
        class="badge"
        :class="{ incomplete: steppable.status.state === 'blocked' }"
      >
        {{ steppable.status.state }}
      </span>
      <span class="fill" />
      <button
        v-for="option in faults"
        :key="option.label"
        class="icon-button"
        :aria-label="option.label"
        :title="`${option.label}, at this process's next chance`"
        @click="emit('decide', option)"
      >
        <Zap />
      </button>
      <template v-if="canMove">
        <button
          v-for="{ action, text, icon } in MOVES"
          :key="action"
          class="button quiet"
          :title="`${STEPPING_KEYS[action].title} (${STEPPING_KEYS[action].key})`"
          @click="emit('act', action)"
        >
          <component :is="icon" /> {{ text }}
        </button>
      </template>
    </div>
    <p v-if="steppable.command" class="truncate mono muted" :title="steppable.command">
      {{ steppable.command }}
    </p>
    <p v-if="calls.length" class="truncate" :title="calls.join(' › ')">
      <span class="muted">in </span><code>{{ calls.at(-1) }}</code>
      <template v-if="calls.length > 1">
        <span class="muted"> from </span><code class="muted">{{ calls.at(-2) }}</code>
      </template>
    </p>
    <p v-for="{ lock, mode } in steppable.status.holds" :key="lock" class="lock">
      <Lock class="muted" role="img" aria-label="holds" :aria-hidden="false" />
      <code class="truncate">{{ lock }}</code> <span class="muted">{{ mode }}</span>
    </p>
    <p v-if="steppable.reason && steppable.status.state !== 'idle'" class="reason">
      {{ steppable.reason }}
    </p>
    <div v-if="choices.length" class="decisions">
      <button
        v-for="option in choices"
        :key="option.label"
        class="button"
        @click="emit('decide', option)"
      >
        {{ option.label }}
      </button>
    </div>
  </li>
</template>

<style scoped>
li {
  padding: 2px var(--space-1) var(--space-1) var(--space-3);
  border-bottom: 1px solid var(--border);
  font-size: var(--text-sm);
}

.current {
  background: var(--bg-panel);
  box-shadow: inset 2px 0 var(--accent);
}

.head,
.lock,
.decisions {
  display: flex;
  align-items: center;
  gap: var(--space-1);
}

.head {
  min-height: 26px;
}

.head .button {
  gap: var(--space-1);
  padding: 0 6px;
}

strong {
  margin-right: var(--space-1);
  font-weight: 600;
}

.mono,
code {
  font-size: var(--text-xs);
}

.lock .lucide {
  width: 11px;
  height: 11px;
}

.reason {
  overflow-wrap: anywhere;
}

.decisions {
  flex-wrap: wrap;
  padding: var(--space-1) 0;
}
</style>
