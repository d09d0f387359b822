import type { ChangeInfo } from "../core/build";
import { CHANGES } from "./changes";

/** The commit that `master` stands for. Keep it in step with the changes that only master has. */
const MASTER_PIN = "PostgreSQL master at commit 9510a826e4a (2026-09-30)";

const NEWEST_MINOR = { 18: 6, 17: 12 };

/** `master`, then the releases from the newest down. */
export const BASES: string[] = [
  "master",
  ...Object.entries(NEWEST_MINOR)
    .flatMap(([major, newest]) => Array.from({ length: newest + 1 }, (_, n) => `${major}.${n}`))
    .reverse(),
];

export function describeBase(base: string): string {
  return base === "master" ? MASTER_PIN : `PostgreSQL ${base}`;
}

function includes(base: string, { since }: ChangeInfo): boolean {
  const [branch, minor = 0] = base.split(".");
  return since.some((first) => {
    const [firstBranch, firstMinor = 0] = first.split(".");
    return firstBranch === branch && Number(firstMinor) <= Number(minor);
  });
}

export function changesOf(base: string): string[] {
  return CHANGES.filter((change) => includes(base, change)).map(({ name }) => name);
}
