import { dirname, join } from "node:path";
import type { SourceFile } from "../core/assets";
import { isPath, stemOf } from "../builds/name";
import { nearestName } from "../core/diagnostics";
import type { ScenarioInput } from "../service/protocol";
import { namedBuilds, readScenario } from "../scenario/read-scenario";
import type { Cli } from "./context";
import { fileError, noteInput, readText, statOf } from "./files";
import { readPatchFiles } from "./read-patches";

export async function readScenarioInput(
  cli: Cli,
  file: string,
  builds: string[],
): Promise<ScenarioInput & { beside?: string[] }> {
  const scenario = findScenario(cli, file);
  const named = namedBuilds(await readScenario(scenario)).map(({ name }) => name);
  for (const { name } of cli.assets.patches) noteInput(join(cli.root, "scenarios/patches", name));
  const folder = dirname(cli.opened.get(scenario.name)!.path);
  const patchFiles = readPatchFiles(cli, [...builds, ...named], [folder, "."]);
  return { scenario, patchFiles, ...(builds.length > 1 && { beside: builds }) };
}

/** A file of that name hides a library scenario. */
function findScenario(cli: Cli, file: string): SourceFile {
  const stats = statOf(file);
  const { scenarios } = cli.assets;
  const spellings = (name: string): string[] => [name, name.replace(/^.*\//, "")];
  const entry = scenarios.find(({ name }) =>
    spellings(name).some((spelling) => spelling === file || spelling === `${file}.yaml`),
  );
  if (entry && (!stats || stats.isDirectory())) {
    const name = `scenarios/${entry.name}`;
    cli.opened.set(name, { path: join(cli.root, name), text: entry.text });
    noteInput(join(cli.root, name));
    return { name, text: entry.text };
  }
  if (!stats && file !== "-" && !isPath(file)) {
    const nearest = nearestName(
      file,
      scenarios.map(({ name }) => stemOf(name)),
    );
    throw fileError(file, `no such file or library scenario; the nearest is "${nearest}"`);
  }
  const text = readText(file);
  cli.opened.set(file, { path: file, text });
  return { name: file, text };
}
