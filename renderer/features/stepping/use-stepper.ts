import { computed, shallowRef, watch, type ComputedRef, type ShallowRef } from "vue";
import type { Move, StepOption, Stepping } from "../../../engine/client";
import type { SteppingDocument } from "../../base/documents/document";
import { engines } from "../../base/engines/engines";
import { messageOf, plain } from "../../base/ui/format";

type Schedules = Move[][];

export interface Stepper {
  position: ShallowRef<Stepping | null>;
  failure: ShallowRef<string | null>;
  busy: ComputedRef<boolean>;
  canUndo: ComputedRef<boolean>;
  canRedo: ComputedRef<boolean>;
  /** Does nothing if, when its turn comes, the process has no such option. */
  take(process: number, wanted: Partial<Pick<StepOption, "kind" | "label">>): void;
  /** Lets the rest of the race run by itself. */
  finishRace(): void;
  undo(): void;
  redo(): void;
  restart(): void;
}

function withoutLastMove(schedules: Schedules): Schedules {
  const last = schedules.at(-1)!;
  return last.length > 0 ? schedules.with(-1, last.slice(0, -1)) : schedules.slice(0, -1);
}

/** Actions wait their turn, so that a held key never acts on a position that is out of date. */
export function useStepper(document: SteppingDocument): Stepper {
  const position = shallowRef<Stepping | null>(null);
  const failure = shallowRef<string | null>(null);
  const undone = shallowRef<Schedules[]>([]);
  const waiting = shallowRef(0);
  const canUndo = computed(() => document.schedules.length > 1 || document.schedules[0].length > 0);
  let queue = Promise.resolve();

  /** The moves that `position` follows. */
  let shown: Schedules | null = null;

  async function goTo(schedules: Schedules): Promise<void> {
    const { name, text, rewritten, build, embeddedPatches: patchFiles, schedules: from } = document;
    const params = { scenario: { name, text: rewritten ?? text }, build, patchFiles, schedules };
    const reached = await engines.live.request("step", plain(params));
    if (document.schedules !== from) return;
    position.value = reached;
    document.schedules = schedules;
    shown = document.schedules;
  }

  function enqueue(action: () => Promise<void>): void {
    waiting.value++;
    queue = queue
      .then(action)
      .then(
        () => void (failure.value = null),
        (error: unknown) => void (failure.value = messageOf(error)),
      )
      .finally(() => waiting.value--);
  }

  async function advance(schedules: Schedules): Promise<void> {
    await goTo(schedules);
    undone.value = [];
  }

  async function retreat(schedules: Schedules): Promise<void> {
    const left = document.schedules;
    if (!canUndo.value) return;
    await goTo(schedules);
    undone.value = [...undone.value, left];
  }

  // At first, and when the tab starts again with other inputs.
  watch(
    () => document.schedules,
    (schedules) => {
      if (schedules === shown) return;
      position.value = null;
      enqueue(() => advance(schedules));
    },
    { immediate: true },
  );

  return {
    position,
    failure,
    canUndo,
    busy: computed(() => waiting.value > 0),
    canRedo: computed(() => undone.value.length > 0),
    take: (process, { kind, label }) =>
      enqueue(async () => {
        const option = position.value?.processes[process]?.options.find(
          (other) => other.kind === kind && other.label === (label ?? other.label),
        );
        const { schedules } = document;
        if (option) await advance(schedules.with(-1, [...schedules.at(-1)!, ...option.moves]));
      }),
    finishRace: () =>
      enqueue(async () => {
        if (position.value?.finished === false) await advance([...document.schedules, []]);
      }),
    undo: () => enqueue(() => retreat(withoutLastMove(document.schedules))),
    redo: () =>
      enqueue(async () => {
        if (undone.value.length === 0) return;
        await goTo(undone.value.at(-1)!);
        undone.value = undone.value.slice(0, -1);
      }),
    restart: () => enqueue(() => retreat([[]])),
  };
}
