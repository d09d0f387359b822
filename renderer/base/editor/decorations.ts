import { watch } from "vue";
import "./decorations.css";
import { monaco, type Decoration, type TextModel } from "./monaco";

/** While `decorations` gives null, the last ones stay, and move with the text. */
export function useDecorations(
  model: () => TextModel | null,
  decorations: () => Decoration[] | null,
): void {
  watch(
    model,
    (decorated, _previous, onCleanup) => {
      if (!decorated) return;
      let ids: string[] = [];
      const show = (next: Decoration[] | null): void => {
        if (next && !decorated.isDisposed()) ids = decorated.deltaDecorations(ids, next);
      };
      const stop = watch(decorations, show, { immediate: true });
      onCleanup(() => {
        stop();
        show([]);
      });
    },
    { immediate: true },
  );
}

export function selectedLines(first: number, last = first): Decoration {
  return {
    range: new monaco.Range(first, 1, last, 1),
    options: { isWholeLine: true, className: "selected-line", marginClassName: "selected-line" },
  };
}

export function patchedLines(first: number, last = first): Decoration {
  return {
    range: new monaco.Range(first, 1, last, 1),
    options: { isWholeLine: true, linesDecorationsClassName: "patched-line" },
  };
}
