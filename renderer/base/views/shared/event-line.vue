<script setup lang="ts">
import {
  ArrowRightToLine,
  ChevronRight,
  CircleAlert,
  CircleX,
  CornerDownLeft,
  Eye,
  HardDrive,
  Hourglass,
  Lock,
  LogOut,
  Pause,
  Pencil,
  Play,
  Power,
  ScrollText,
  Server,
  StickyNote,
  TriangleAlert,
  Zap,
} from "@lucide/vue";
import type { Component } from "vue";
import type { EventKind, StepEvent } from "../../../../engine/view";

/** Without `lines`, it takes as many as it needs. */
defineProps<{ event: StepEvent; lines?: number }>();

const ICONS: Record<Exclude<EventKind, "cause">, Component> = {
  violation: CircleX,
  warning: TriangleAlert,
  error: CircleAlert,
  log: ScrollText,
  command: ChevronRight,
  result: CornerDownLeft,
  held: Pause,
  preempted: Pause,
  released: Play,
  failed: Zap,
  fault: Zap,
  reset: Power,
  exit: LogOut,
  note: StickyNote,
  wait: Hourglass,
  message: ArrowRightToLine,
  server: Server,
  disk: HardDrive,
  write: Pencil,
  lock: Lock,
  read: Eye,
};
</script>

<template>
  <div
    class="event"
    :class="[event.kind, { single: lines === 1, clamped: lines && lines > 1 }]"
    :style="lines && lines > 1 ? { '--lines': lines } : undefined"
    :title="lines ? event.text : undefined"
  >
    <component
      :is="
        event.kind === 'cause' ? (event.text.startsWith('reads') ? Eye : Pencil) : ICONS[event.kind]
      "
    />
    <slot />{{ event.kind === "command" ? event.text : event.text.replace(" -> ", " → ") }}
  </div>
</template>

<style scoped>
.event {
  position: relative;
  padding-left: 15px;
  line-height: 16px;
  overflow-wrap: anywhere;
}

.lucide {
  position: absolute;
  top: 2.5px;
  left: 0;
  width: 11px;
  height: 11px;
  opacity: 0.8;
}

.single {
  overflow: hidden;
  text-overflow: ellipsis;
  white-space: nowrap;
}

.clamped {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: var(--lines);
}

.violation {
  color: var(--violated);
}

.violation,
.cause,
.reset {
  font-weight: 600;
}

.warning,
.error,
.failed,
.fault {
  color: var(--warning);
}

.log,
.read,
.lock,
.result,
.note {
  color: var(--fg-muted);
}

.held,
.preempted,
.released,
.wait {
  font-style: italic;
}
</style>
