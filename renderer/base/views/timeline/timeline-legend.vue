<script setup lang="ts">
import { CircleHelp } from "@lucide/vue";
import { PopoverContent, PopoverPortal, PopoverRoot, PopoverTrigger } from "reka-ui";
import { VIEW_COMMANDS } from "../shared/commands";

const SYMBOLS = [
  {
    d: "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    filled: true,
    text: "A step: one access to shared memory or disk",
  },
  { d: "M8 4h8v8H8z", filled: true, text: "A step that writes to disk" },
  { d: "M10.5 .5h3v15h-3z", filled: true, text: "A lock held exclusively" },
  { d: "M10.5 .5h3v15h-3z", text: "A lock held shared" },
  { d: "M8 5l5-5M8 10l8-8M8 15l8-8M12 16l4-4", text: "Waiting for a lock or another process" },
  { d: "M12 0v2m0 3v2m0 3v2m0 2v2", thick: true, text: "Held by the scenario, or preempted" },
  { d: "M2 8h19m-5-3l5 3-5 3", text: "A signal, or WAL sent to another node" },
  { d: "M2 8h3m2 0h3m2 0h3m2 0h4m-5-3l5 3-5 3", text: "Feedback, a query or a wake-up" },
  { d: "M2 6l4 4 4-4 4 4 4-4 4 4", text: "A stop or crash: shared memory is lost" },
  { d: "M15 1H9v14h6", window: true, text: "The window of the race; numbers follow the cause" },
];
</script>

<template>
  <PopoverRoot>
    <PopoverTrigger class="icon-button" aria-label="Legend and keys" title="Legend and keys">
      <CircleHelp />
    </PopoverTrigger>
    <PopoverPortal>
      <PopoverContent
        class="popup timeline-legend"
        align="end"
        :side-offset="4"
        :collision-padding="8"
      >
        <ul class="plain-list" aria-label="Symbols">
          <li v-for="{ d, text, filled, thick, window } in SYMBOLS" :key="text">
            <svg
              width="24"
              height="16"
              aria-hidden="true"
              :color="window ? 'var(--warning)' : 'var(--role-session)'"
            >
              <path
                :d="d"
                stroke="currentColor"
                :stroke-width="thick ? 3 : 1.2"
                :fill="filled ? 'currentColor' : 'none'"
              />
            </svg>
            {{ text }}
          </li>
        </ul>
        <ul class="plain-list keys" aria-label="Keys">
          <li v-for="{ id, title, keys } in VIEW_COMMANDS" :key="id">
            <kbd>{{ keys }}</kbd> {{ title }}
          </li>
        </ul>
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>

<style>
.timeline-legend {
  display: flex;
  align-items: start;
  gap: var(--space-5);
  padding: var(--space-3);
  font-size: var(--text-sm);
  outline: none;
}

.timeline-legend li {
  display: flex;
  align-items: center;
  gap: var(--space-2);
}

.timeline-legend .keys {
  gap: 0;
}

.timeline-legend kbd {
  width: 40px;
  text-align: right;
}
</style>
