import type { Unsubscribe } from "./host";

export interface Signal<T> {
  on: (listener: (value: T) => void) => Unsubscribe;
  emit: (value: T) => void;
}

export function createSignal<T>(): Signal<T> {
  const listeners = new Set<(value: T) => void>();
  return {
    on(listener: (value: T) => void): Unsubscribe {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    emit(value: T): void {
      // A copy, since a listener may add its own successor.
      for (const listener of [...listeners]) listener(value);
    },
  };
}
