import type { SourceFile } from "../core/assets";
import { refuse, startOfFile } from "../core/diagnostics";
import { UNCHECKED, type Build } from "../core/build";
import { SETTINGS_FILE } from "./catalog/settings-source";
import { isHeaderName } from "./declarations";
import { buildOption, parseBuildName } from "./name";
import { checkModelFileName, printPatch, type Section } from "./patch-file";
import type { PatchHeader } from "./patch-header";
import { joinLines, SourceTree, type Block } from "./source-tree";
import { lineRange, normalize } from "./lines";

export type PatchDescription = Partial<Pick<PatchHeader, "title" | "about" | "evidence">>;

/** `edited` has changed and new files. A file that it lacks is unchanged; an empty one is removed. */
export function makePatch(
  base: Pick<Build, "name" | "files">,
  edited: SourceFile[],
  description: PatchDescription = {},
): { text: string; declarations: string[] } {
  const original = new Map(base.files.map(({ name, text }) => [name, text]));
  const changed = edited
    .map(({ name, text }) => ({ name, text: normalize(text) }))
    .filter(({ name, text }) => name !== SETTINGS_FILE && text !== original.get(name));
  for (const { name } of changed) checkModelFileName(name, startOfFile(name));

  const baseTree = new SourceTree(base.files);
  const editedTree = new SourceTree(changed);
  const before = new Map(
    changed.flatMap(({ name }) => baseTree.blocksOf(name)).map((block) => [block.name, block]),
  );
  const seen = new Set<string>();
  const sections = changed.flatMap(({ name: file, text }) =>
    editedTree.blocksOf(file).flatMap((block, index, siblings): Section<string>[] => {
      const { name } = block;
      const [old, next] = [before.get(name), joinLines(block.lines)];
      if (seen.has(name) || (!old && !isHeaderName(name) && baseTree.find(name))) {
        const line = text.slice(0, text.lastIndexOf(next)).split("\n").length;
        refuse(lineRange(file, line, block.lines[0].text), `${name} is declared twice`);
      }
      seen.add(name);
      if (!old)
        return [{ kind: "add", name, file, after: siblings[index - 1]?.name ?? null, next }];
      const baseText = joinLines(old.lines);
      return baseText === next ? [] : [{ kind: "change", name, base: baseText, next }];
    }),
  );
  const removal = ({ name, lines }: Block): Section<string> => ({
    kind: "remove",
    name,
    base: joinLines(lines),
  });
  sections.push(...[...before.values()].filter(({ name }) => !seen.has(name)).map(removal));

  const declarations = sections.map(({ name }) => name);
  const name = parseBuildName(base.name, buildOption(base.name));
  const header: PatchHeader = {
    title: description.title?.trim() || defaultTitle(declarations),
    about: description.about ?? "",
    evidence: description.evidence ?? UNCHECKED,
    base: name.base.name,
    requires: name.added.map((word) => word.name),
    reverts: name.removed.map((word) => word.name),
  };
  return { text: printPatch(header, sections), declarations };
}

function defaultTitle([first, ...others]: string[]): string {
  if (!first) return "No change";
  return `Change ${first}${others.length > 0 ? ` and ${others.length} more` : ""}`;
}
