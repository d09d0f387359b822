import type { ChangeInfo } from "../core/build";
import { BRANCHES } from "./branches";
import { CHANGES } from "./changes";

/** What `master` stands for. docs/model.md says which source was read. */
const MASTER_PIN = "PostgreSQL master at commit 9510a826e4a (2026-09-30)";

/** `master`, then the releases from the newest down. */
export const BASES: string[] = BRANCHES.flatMap(({ bases }) => bases).reverse();

/** The base that stands for a name: itself, or for a later release of a branch the newest known one. */
export function baseFor(name: string): string | undefined {
  if (BASES.includes(name)) return name;
  const [, major, kind, number] = /^(\d+)(\.|rc)(0|[1-9]\d?)$/.exec(name) ?? [];
  const newest = BRANCHES.find((branch) => branch.major === Number(major))?.bases.at(-1);
  if (!newest || newest === "master") return undefined;
  return kind === "." || (newest.includes("rc") && Number(number) > 1) ? newest : undefined;
}

export function describeBase(base: string): string {
  return base === "master" ? MASTER_PIN : `PostgreSQL ${base}`;
}

function includes(base: string, { since }: ChangeInfo): boolean {
  const branch = BRANCHES.find(({ bases }) => bases.includes(base))?.bases ?? [];
  return branch.slice(0, branch.indexOf(base) + 1).some((first) => since.includes(first));
}

export function changesOf(base: string): string[] {
  return CHANGES.filter((change) => includes(base, change)).map(({ name }) => name);
}
