import { PATCH_EXTENSION } from "../../builds/name";
import type { BuildInfo, Provenance } from "../../core/build";
import { listed } from "../../core/words";
import { baseName } from "../../view/qualifiers";

/** The list knows a tree by its revision or its version, and has no use for the sender's folders. */
function nameForList({ name, provenance, tree }: BuildInfo): string {
  const short = provenance
    .filter(({ kind }) => kind === "patch")
    .reduce((text, part) => text.replace(`+${part.name}`, () => `+${baseName(part.name)}`), name);
  return tree
    ? short.replace(/^tree@|^tree/, (word) => (word === "tree" ? tree.version : ""))
    : short;
}

/** A name for each build. Those that would be mistaken for each other keep their own. */
export function namesForList(builds: BuildInfo[]): string[] {
  const names = builds.map(nameForList);
  return names.map((name, n) =>
    names.some((other, m) => other === name && builds[m].name !== builds[n].name)
      ? builds[n].name
      : name,
  );
}

/** `"Its subject" (v2-0001-fix.patch)`. An upstream change has no file. */
export function namePatch({ name, note }: Provenance, isFile: boolean): string {
  const file = baseName(name) + (isFile && !/\.\w+$/.test(name) ? PATCH_EXTENSION : "");
  const subject = note.replace(/ \(alters the checks.*|\.$/g, "");
  return subject ? `"${subject}" (${file})` : file;
}

/** What `other` adds to `base`, as a sentence's subject. Null unless that is all their difference. */
export function nameAdded(
  base: BuildInfo,
  other: BuildInfo,
  files: string[],
): { text: string; plural: boolean } | null {
  const has = ({ provenance }: BuildInfo, { kind, name }: Provenance): boolean =>
    provenance.some((part) => part.kind === kind && part.name === name);
  const added = other.provenance.filter((part) => !has(base, part));
  const onlyAdds = base.provenance.every((part) => has(other, part));
  if (!onlyAdds || added.length === 0 || added.some(({ kind }) => kind !== "patch")) return null;
  const names = listed(
    added.map((part) => namePatch(part, !other.tree && files.includes(part.name))),
  );
  return {
    text: `the ${added.length > 1 ? "patches" : "patch"} ${names}`,
    plural: added.length > 1,
  };
}
