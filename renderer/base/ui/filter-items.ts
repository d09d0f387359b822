import fuzzysort from "fuzzysort";
import type { PickItem } from "./prompts";

/** Best match first. A match in the label counts for more than one in the detail. */
export function filterItems<T>(items: PickItem<T>[], query: string): PickItem<T>[] {
  if (query.trim() === "") return items;
  const matches = fuzzysort.go(query, items, {
    keys: [(item) => item.label, (item) => item.detail],
    scoreFn: (match) => match.score * (match[0].score > 0 ? 1 : 0.7),
    threshold: 0.25,
    limit: 0,
  });
  return matches.map((match) => match.obj);
}
