/** The page's only script. It is the same in every export, and holds nothing of a scenario. */
export const SCRIPT = `
document.body.classList.add("live");
const steppers = [...document.querySelectorAll(".stepper")].map((root) => {
  const frames = JSON.parse(root.dataset.frames);
  const slider = root.querySelector("input");
  const timeline = root.querySelector(".timeline");
  const indexOf = (step) => frames.findIndex((frame) => frame[0] === Number(step));
  let current = indexOf(root.dataset.opening);
  function show(index) {
    slider.value = current = Math.max(0, Math.min(frames.length - 1, index));
    const [step, ...panes] = frames[current];
    root.querySelectorAll(".pane").forEach((pane, n) => {
      pane.replaceChildren(document.getElementById("pane-" + panes[n]).content.cloneNode(true));
    });
    for (const line of root.querySelectorAll("[data-from]")) {
      line.className = line.dataset.from > step ? "later" : line.dataset.from == step ? "now" : "";
    }
    timeline.querySelector(".now")?.classList.remove("now");
    const row = timeline.querySelector('[data-step="' + step + '"]');
    if (!row) return;
    row.classList.add("now");
    const [inner, outer] = [row, timeline].map((element) => element.getBoundingClientRect());
    if (inner.top < outer.top || inner.bottom > outer.bottom) {
      timeline.scrollTop += inner.top - outer.top - outer.height / 2;
    }
  }
  slider.addEventListener("input", () => show(Number(slider.value)));
  root.addEventListener("click", ({ target }) => {
    const { move, step } = target.closest("[data-move], .timeline [data-step]")?.dataset ?? {};
    if (move) show(current + Number(move));
    else if (indexOf(step) >= 0) show(indexOf(step));
  });
  root.addEventListener("keydown", (event) => {
    const move = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (!move || event.target.matches("input, .state")) return;
    event.preventDefault();
    show(current + move);
  });
  const goTo = (step) => show(frames.findLastIndex((frame) => frame[0] <= step));
  return { root, goTo, refresh: () => show(current) };
});
const tabs = [...document.querySelectorAll("[data-build]")];
function choose(chosen) {
  tabs.forEach((tab) => tab.setAttribute("aria-pressed", tab === chosen));
  document.querySelectorAll(".build").forEach((build, n) => (build.hidden = tabs[n] !== chosen));
  steppers.forEach(({ refresh }) => refresh());
}
tabs.forEach((tab) => tab.addEventListener("click", () => choose(tab)));
const lead = tabs.find((tab) => tab.getAttribute("aria-pressed") === "true");
choose(lead);
for (const link of document.querySelectorAll("[data-go], .story [data-step]")) {
  link.addEventListener("click", () => {
    choose(lead);
    document.getElementById("steps").scrollIntoView();
    const step = Number(link.dataset.go ?? link.dataset.step);
    steppers.find(({ root }) => !root.closest(".build").hidden).goTo(step);
  });
}
`;
