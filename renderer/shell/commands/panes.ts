/** Where the focus goes in a pane, in order of preference. */
const TARGETS = [
  ".native-edit-context, textarea.inputarea",
  "[role=listbox]",
  "input, [tabindex='0'], button:enabled",
];

/** Moves among the elements marked `data-pane`. It is also the way out of an editor. */
export function focusNextPane(by: 1 | -1): void {
  const panes = [...document.querySelectorAll<HTMLElement>("[data-pane]")].filter(
    (pane) => pane.offsetParent !== null,
  );
  const current = panes.findLastIndex((pane) => pane.contains(document.activeElement));
  const next = panes.at((current + by) % panes.length);
  const targets = TARGETS.flatMap((selector) => [
    ...(next?.querySelectorAll<HTMLElement>(selector) ?? []),
  ]);
  (targets.find((target) => target.offsetParent !== null) ?? next)?.focus();
}
