import type { Catalogue } from "../../../engine/client";
import { filterItems } from "../ui/filter-items";
import type { PickItem } from "../ui/prompts";

/** Completes the last part of a build's name: a base, a `+patch` or a `~change`. */
export function buildChoices(
  query: string,
  catalogue: Catalogue,
  ownPatches: string[],
): PickItem<string>[] {
  const item = (value: string, detail: string, hint: string): PickItem<string> => ({
    label: value,
    value,
    detail,
    hint,
  });
  const patchesOn = (build: string): PickItem<string>[] => [
    ...ownPatches.map((name) => item(`${build}+${name}`, "", "your patch")),
    ...catalogue.patches.map(({ name, title }) => item(`${build}+${name}`, title, "patch")),
  ];
  const changesOf = (build: string): PickItem<string>[] =>
    catalogue.changes.map(({ name, summary }) =>
      item(`${build}~${name}`, summary, "change removed"),
    );

  const typed = query.trim();
  const [, start, operator] = /^(.*)([+~])[^+~]*$/.exec(typed) ?? [];
  const bases = catalogue.bases.map(({ name, note }) =>
    item(name, note, name === "master" ? "" : "release"),
  );
  const offered = !operator
    ? [...bases.slice(0, 1), ...patchesOn("master"), ...bases.slice(1), ...changesOf("master")]
    : (operator === "+" ? patchesOn : changesOf)(start || "master");

  const found = filterItems(offered, typed);
  const exact = found.filter(({ value }) => value === typed);
  const isPath = operator === "+" && /\+[^+~]*[/.][^+~]*$/.test(typed);
  if (isPath && exact.length === 0) exact.push(item(typed, "", "patch file"));
  return [...exact, ...found.filter(({ value }) => value !== typed)];
}
