// A page with nothing but one of the views, for tests and the frame benchmark.
import { createApp, h, shallowRef } from "vue";
import { ResultView } from "../../../base/views";
import HuntView from "../../../features/survey/hunt-view.vue";
import MatrixView from "../../../features/survey/matrix-view.vue";
import "../../../base/theme/index.css";

const views = { ResultView, HuntView, MatrixView };
const shown = shallowRef<{ view: string; props: object } | null>(null);
const emitted: [string, unknown][] = [];
const listeners = Object.fromEntries(
  ["Select", "OpenSource", "OpenScenario", "OpenCounterexample", "Open"].map((name) => [
    `on${name}`,
    (payload: unknown) => emitted.push([name, payload]),
  ]),
);

createApp(() => {
  if (!shown.value) return null;
  return h(Reflect.get(views, shown.value.view), { ...shown.value.props, ...listeners });
}).mount("#app");

Object.assign(window, {
  emitted,
  show: (view: string, json: string) => (shown.value = { view, props: JSON.parse(json) }),
  update: (props: object) =>
    (shown.value = { ...shown.value!, props: { ...shown.value!.props, ...props } }),
});
