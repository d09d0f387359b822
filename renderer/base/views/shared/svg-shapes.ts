import { h, type FunctionalComponent } from "vue";
import type { Shape } from "../../../../engine/view";

/** Renders the shapes of a drawing. A click on one that has a target emits it. */
export const SvgShapes: FunctionalComponent<{ shapes: Shape[] }, { pick: [target: number] }> = (
  { shapes },
  { emit },
) => {
  const onClick = (event: MouseEvent): void => {
    const { target } = (event.target as SVGElement).dataset;
    if (target !== undefined) emit("pick", Number(target));
  };
  return h(
    "g",
    { class: "shapes", onClick },
    shapes.map(({ tag, attributes, text, title, target }) =>
      h(tag, { ...attributes, "data-target": target, "data-titled": title ? "" : undefined }, [
        title ? h("title", title) : null,
        text,
      ]),
    ),
  );
};
SvgShapes.props = ["shapes"];
SvgShapes.emits = ["pick"];
