import type { LibraryEntry, PatchInfo } from "../../../engine/client";
import type { Folder } from "../../base/host/host";

export interface Row {
  kind: "scenario" | "patch" | "file";
  /** A library name, or a file's path. */
  name: string;
  title: string;
  about: string;
  races: boolean;
  verdicts: { build: string; broken: string[] }[];
  searchText: string;
}

export interface Group {
  id: string;
  title: string;
  rows: Row[];
}

function row(kind: Row["kind"], name: string, title: string, about: string): Row {
  return {
    kind,
    name,
    title,
    about,
    races: false,
    verdicts: [],
    searchText: `${name} ${title} ${about}`,
  };
}

function scenarioRow(entry: LibraryEntry): Row {
  // Builds named like numbers would otherwise come first, whatever the scenario says.
  const builds = new Set([...entry.compare, ...Object.keys(entry.expect)]);
  return {
    ...row("scenario", entry.name, entry.title, entry.about),
    races: entry.races,
    verdicts: [...builds]
      .filter((build) => build in entry.expect)
      .map((build) => ({ build, broken: entry.expect[build] })),
    searchText: `${entry.name} ${entry.group} ${entry.file.text}`,
  };
}

export function groupRows(
  folder: Folder | null,
  entries: LibraryEntry[],
  patches: PatchInfo[],
): Group[] {
  const groups = [...new Set(entries.map((entry) => entry.group))].map((title) => ({
    id: title,
    title,
    rows: entries.filter((entry) => entry.group === title).map(scenarioRow),
  }));
  if (folder) {
    const rows = folder.files.map(({ path, name }) => row("file", path, name, ""));
    groups.unshift({ id: "folder", title: folder.name, rows });
  }
  if (patches.length > 0) {
    const rows = patches.map(({ name, title }) => row("patch", name, name, title));
    groups.splice(folder ? 1 : 0, 0, { id: "patches", title: "Patches", rows });
  }
  return groups;
}

/**
 * The rows that have every word: first those with them in the title or the name, then those with
 * them anywhere in their text, so that a function or a setting finds them.
 */
export function searchGroups(groups: Group[], query: string): Group[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return groups;
  const has = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const found = groups
    .flatMap(({ rows }) => rows)
    .filter(({ title, searchText }) => has(`${title} ${searchText}`));
  const rank = ({ name, title }: Row): number =>
    name === query.trim() ? 0 : has(title) ? 1 : has(`${name} ${title}`) ? 2 : 3;
  const ranked = found.toSorted((a, b) => rank(a) - rank(b));
  return [
    { id: "in-title", title: "In the title", rows: ranked.filter((row) => rank(row) < 3) },
    { id: "in-text", title: "In the text", rows: ranked.filter((row) => rank(row) === 3) },
  ].filter(({ rows }) => rows.length > 0);
}
