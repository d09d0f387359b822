import { indent } from "../core/words";
import { CHANGES } from "../builds/changes";
import { infoOf, resolveBuild } from "../builds/resolve";
import { groupBy } from "../core/collections";
import { describeBuild } from "../export/text/findings";
import { columns, wrap } from "../export/text/layout";
import type { Cli } from "./context";
import { say, sayJson, terminalWidth } from "./terminal";

function sayGroups(groups: [title: string, lines: string[]][]): void {
  groups.forEach(([title, lines], index) => {
    if (index > 0) say();
    say(title, "bold");
    for (const line of indent(lines)) say(line);
  });
}

function entry(head: string, text: string): string[] {
  return [head, ...wrap(text, terminalWidth() - 2, "    ")];
}

export async function listLibrary(cli: Cli, words: string[], json: boolean = false): Promise<void> {
  const entries = (await cli.engine.request("library", {})).filter(({ name, group, file }) =>
    words.every((word) =>
      `${name} ${group} ${file.text}`.toLowerCase().includes(word.toLowerCase()),
    ),
  );
  if (json) return sayJson(entries.map(({ file, ...rest }) => ({ ...rest, file: file.name })));
  if (entries.length === 0) return say("No scenario of the library mentions that.");
  sayGroups(
    [...groupBy(entries, ({ group }) => group)].map(([group, members]) => [
      group,
      columns(members.map(({ name, races, title }) => [name, races ? "race" : "script", title])),
    ]),
  );
}

export async function listBuilds(cli: Cli, json: boolean = false): Promise<void> {
  const catalogue = await cli.engine.request("catalogue", {});
  const { bases, changes, patches } = catalogue;
  if (json) return sayJson({ ...catalogue, patches: patches.map(({ text, ...rest }) => rest) });
  sayGroups([
    [
      "Bases",
      [...groupBy(bases, ({ name }) => name.split(".")[0]).values()].flatMap((branch) =>
        branch.length > 1
          ? `${branch.at(-1)!.name} to ${branch[0].name}`
          : entry(branch[0].name, branch[0].note),
      ),
    ],
    [
      "Changes: ~NAME takes one out, +NAME puts one in",
      changes.flatMap(({ name, since, commits, summary, evidence }) => {
        const commit = commits.master ?? Object.values(commits)[0];
        return entry(
          `${name} (${commit ? `${commit}; ` : ""}in ${since.join(", ")})`,
          `${summary} (${evidence})`,
        );
      }),
    ],
    [
      "Patches: +NAME",
      patches.flatMap(({ name, editBase, title, evidence }) =>
        entry(`${name} (for ${editBase})`, `${title} (${evidence})`),
      ),
    ],
  ]);
}

export async function showBuild(cli: Cli, name: string, json: boolean = false): Promise<void> {
  const info = infoOf(
    resolveBuild(name, cli.assets, { patchFiles: await cli.readPatches([name]) }),
  );
  if (json) return sayJson(info);
  const lacking = CHANGES.map((change) => change.name).filter(
    (change) => !info.changes.includes(change),
  );
  sayGroups([
    [`${info.name}, model ${info.modelHash}`, describeBuild(info)],
    ["Changes that it has", info.changes],
    ["Changes that it lacks", lacking],
  ]);
}
