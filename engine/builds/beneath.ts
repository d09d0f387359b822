import { buildOption, parseBuildName, printBuildName } from "./name";
import { isTreeName, parseTreeName } from "./tree-name";

/** This build with ever fewer patches, its base last. */
export function buildsBeneath(name: string): string[] {
  const at = buildOption(name);
  if (isTreeName(name)) {
    const { base, patches } = parseTreeName(name, at);
    const words = [base, ...patches].map((word) => word.name);
    return patches.map((_, n) => words.slice(0, n + 1).join("+")).reverse();
  }
  const { base, added, removed } = parseBuildName(name, at);
  const [patches, changes] = [added, removed].map((words) => words.map((word) => word.name));
  return [
    ...patches.map((_, n) => printBuildName(base.name, patches.slice(0, n), changes)).reverse(),
    ...(changes.length > 0 ? [base.name] : []),
  ];
}
