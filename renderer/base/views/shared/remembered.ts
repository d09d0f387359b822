import { shallowRef, watch, type ShallowRef } from "vue";
import { useViewState } from "./view-state";

/** A text that outlasts the view and the window. */
export function remembered(key: string, initial: string): ShallowRef<string> {
  const { storage } = useViewState();
  const value = shallowRef(storage.getItem(key) ?? initial);
  watch(value, () => storage.setItem(key, value.value));
  return value;
}
