import type { TreeListing } from "../../../engine/client";
import { filterItems } from "../ui/filter-items";
import type { PickItem } from "../ui/prompts";
import { choice } from "./build-choices";

const SHORT_ID = 11;
/** So that the built-in releases stay in sight below them. */
const UNASKED = 12;

/** Completes a build from C: the folder, one of its branches, tags or commits, or a `+patch`. */
export function treeChoices(
  query: string,
  listing: TreeListing | null,
  patches: string[],
): PickItem<string>[] {
  const typed = query.trim();
  const [, start] = /^(tree.*)\+[^+]*$/.exec(typed) ?? [];
  const offered = start
    ? patches.map((name) => choice(`${start}+${name}`, "", "C patch"))
    : [
        choice(
          "tree",
          `Your PostgreSQL ${listing ? `${listing.version} ` : ""}folder, as it stands`,
          "from C",
        ),
        ...(listing?.refs ?? []).map(({ name, subject, kind }) =>
          choice(`tree@${name}`, subject, kind),
        ),
        ...(listing?.commits ?? []).map(({ id, subject, date }) =>
          choice(`tree@${id.slice(0, SHORT_ID)}`, subject, date),
        ),
      ];
  const found = typed === "" ? offered.slice(0, UNASKED) : filterItems(offered, typed);
  const exact = found.filter(({ value }) => value === typed);
  const others = found.filter(({ value }) => value !== typed);
  // Any revision that git knows will do, such as HEAD~2.
  if (exact.length > 0 || !/^tree[@+].*[^@+]$/.test(typed)) return [...exact, ...others];
  const completes = others.some(({ value }) => value.startsWith(typed));
  return others.toSpliced(completes ? others.length : 0, 0, choice(typed, "", "as typed"));
}
