import type { Catalogue } from "../../../engine/client";
import { filterItems } from "../ui/filter-items";
import type { PickItem } from "../ui/prompts";

export function choice(value: string, detail: string, hint: string): PickItem<string> {
  return { label: value, value, detail, hint };
}

/** Completes the last part of a build's name: a base, a `+patch` or a `~change`. */
export function buildChoices(
  query: string,
  catalogue: Catalogue,
  ownPatches: string[],
): PickItem<string>[] {
  const patchesOn = (build: string): PickItem<string>[] => [
    ...ownPatches.map((name) => choice(`${build}+${name}`, "", "your patch")),
    ...catalogue.patches.map(({ name, title }) => choice(`${build}+${name}`, title, "patch")),
  ];
  const changesOf = (build: string): PickItem<string>[] =>
    catalogue.changes.map(({ name, summary }) =>
      choice(`${build}~${name}`, summary, "change removed"),
    );

  const typed = query.trim();
  const [, start, operator] = /^(.*)([+~])[^+~]*$/.exec(typed) ?? [];
  const bases = catalogue.bases.map(({ name, note }) =>
    choice(name, note, name === "master" ? "" : "release"),
  );
  const offered = !operator
    ? [...bases.slice(0, 1), ...patchesOn("master"), ...bases.slice(1), ...changesOf("master")]
    : (operator === "+" ? patchesOn : changesOf)(start || "master");

  const found = filterItems(offered, typed);
  const exact = found.filter(({ value }) => value === typed);
  const isPath = operator === "+" && /\+[^+~]*[/.][^+~]*$/.test(typed);
  if (isPath && exact.length === 0) exact.push(choice(typed, "", "patch file"));
  return [...exact, ...found.filter(({ value }) => value !== typed)];
}
