import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { SourceFile } from "../core/assets";
import type { Build, Evidence } from "../core/build";
import { makePatch } from "../builds/make-patch";
import { buildOption, parseBuildName, printBuildName } from "../builds/name";
import { describePatch } from "../builds/patch-info";
import { PRELUDE, resolveBuild } from "../builds/resolve";
import { InputError } from "../core/diagnostics";
import { sourceFile } from "../service/handler";
import { filesBelow } from "./assets";
import type { Cli } from "./context";
import { checkNotInput, fileError, readText, statOf, updateText, writeText } from "./files";
import { complain } from "./terminal";

/**
 * The folder remembers the text that it was written from. Diffing against today's model instead
 * would make a patch that undoes whatever the model has gained since.
 */
const SNAPSHOT = ".slotlab-base.json";
const SNAPSHOT_BYTES = 64 * 1024 * 1024;
const snapshotSchema = z.object({
  format: z.literal(1),
  /** The folder's build, then that build with ever fewer of its patches. */
  builds: z
    .array(z.object({ name: z.string(), changes: z.array(z.string()), files: z.array(sourceFile) }))
    .min(1),
});
type Base = Pick<Build, "name" | "changes" | "files">;

const TSCONFIG = {
  compilerOptions: { strict: true, noEmit: true, target: "ES2022", types: [], lib: ["ES2022"] },
};

/** The name as written, then with one patch less each time. */
function namesBeneath(name: string): string[] {
  const { base, added, removed } = parseBuildName(name, buildOption(name));
  const [patches, changes] = [added, removed].map((words) => words.map((word) => word.name));
  return [
    name,
    ...patches.map((_, n) => printBuildName(base.name, patches.slice(0, n), changes)).reverse(),
  ];
}

export async function writeEditFolder(cli: Cli, name: string, folder: string): Promise<void> {
  const stats = statOf(folder);
  if (stats && (!stats.isDirectory() || readdirSync(folder).length > 0))
    throw fileError(folder, "this exists and is not an empty folder; nothing was written");
  const patchFiles = await cli.readPatches([name]);
  const builds = namesBeneath(name).map((beneath): Base => {
    const { changes, files } = resolveBuild(beneath, cli.assets, { patchFiles });
    return { name: beneath, changes, files };
  });
  const prelude = cli.assets.model.filter((file) => file.name === PRELUDE);
  for (const file of [...prelude, ...builds[0].files])
    writeText(join(folder, file.name), file.text);
  writeText(join(folder, "tsconfig.json"), `${JSON.stringify(TSCONFIG, null, 2)}\n`);
  writeText(join(folder, SNAPSHOT), JSON.stringify({ format: 1, builds }));
  complain(`Wrote the source of ${name}. Edit it, then: slotlab make-patch ${folder} --out FILE`);
}

export interface MakePatchOptions {
  base?: string;
  out: string;
  title?: string;
  about?: string;
  evidence?: Evidence;
}

export async function writePatchFromFolder(
  cli: Cli,
  folder: string,
  { base: baseName, out, ...description }: MakePatchOptions,
): Promise<void> {
  if (!statOf(folder)?.isDirectory()) throw fileError(folder, "no such folder");
  const base = await readBase(cli, folder, baseName);
  const texts = new Map(base.files.map(({ name }) => [name, ""]));
  for (const name of filesBelow(folder).filter((name) => /(?<!\.d)\.ts$/.test(name))) {
    const path = join(folder, name);
    texts.set(name, readText(path));
    cli.opened.set(name, { path, text: texts.get(name)! });
  }
  const edited = [...texts].map(([name, text]): SourceFile => ({ name, text }));

  // The patches beneath the new one are inputs, even where the snapshot stands in for them.
  await cli.readPatches([base.name]);
  checkNotInput(out);
  // Reading it also keeps a file that is no patch from being overwritten.
  const old = statOf(out)?.size ? describePatch({ name: out, text: readText(out) }) : undefined;
  const { text, declarations } = makePatch(base, edited, { ...old, ...description });
  if (declarations.length === 0) throw fileError(folder, `nothing differs from ${base.name}`);
  updateText(out, text);
  complain(`Wrote ${out}, a patch for ${base.name}: ${declarations.join(", ")}`);

  const diagnostics = (await import("../service/check-edits")).checkEdits(base, edited);
  if (diagnostics.length > 0) throw new InputError(diagnostics);
}

async function readBase(cli: Cli, folder: string, name: string | undefined): Promise<Base> {
  const path = join(folder, SNAPSHOT);
  const builds = statOf(path) ? readSnapshot(path) : [];
  const kept = builds.find((build) => name === undefined || build.name === name);
  if (kept) return kept;
  if (name === undefined)
    throw fileError(folder, "say with --base which build this was copied from");

  const patchFiles = await cli.readPatches([name, ...builds.map((build) => build.name)]);
  const bare = builds.at(-1);
  const today = bare && resolveBuild(bare.name, cli.assets, { patchFiles }).files;
  if (JSON.stringify(today) !== JSON.stringify(bare?.files)) {
    const names = builds.map((build) => build.name).join(" or ");
    throw fileError(folder, `the model has changed since this was written; --base can be ${names}`);
  }
  return resolveBuild(name, cli.assets, { patchFiles });
}

function readSnapshot(path: string): Base[] {
  const text = readText(path, SNAPSHOT_BYTES);
  try {
    return snapshotSchema.parse(JSON.parse(text)).builds;
  } catch {
    throw fileError(path, "this record of the folder's base is damaged; remove it and give --base");
  }
}
