import { useResizeObserver } from "@vueuse/core";
import { shallowRef, type ShallowRef } from "vue";

/** An element's inner width. It is 0 until the element is laid out, and kept while it is hidden. */
export function useWidth(element: Readonly<ShallowRef<HTMLElement | null>>): ShallowRef<number> {
  const width = shallowRef(0);
  useResizeObserver(element, ([{ contentRect }]) => {
    if (contentRect.width > 0) width.value = Math.floor(contentRect.width);
  });
  return width;
}
