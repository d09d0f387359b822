import { Option, type Command } from "commander";
import { EVIDENCE } from "../core/build";
import type { Cli } from "./context";
import type { MakePatchOptions } from "./edit-folder";
import { say } from "./terminal";

export function registerPatchCommands(program: Command, cli: Cli): void {
  program
    .command("source")
    .description("write a build's model source to a folder, to read or to edit")
    .option("-b, --build <build>", "the build", "master")
    .requiredOption("-o, --out <folder>", "a new or empty folder")
    .action(async ({ build, out }: { build: string; out: string }) =>
      (await import("./edit-folder")).writeEditFolder(cli, build, out),
    );

  program
    .command("make-patch")
    .description("write what was edited in such a folder as a patch")
    .argument("<folder>", "a folder that `source` wrote")
    .option("--base <build>", "the build beneath the patch (default: the folder's)")
    .requiredOption("-o, --out <file>", "the patch file; an existing one keeps its description")
    .option("--title <text>", "what the patch does, in a line")
    .option("--about <text>", "more about it")
    .addOption(new Option("--evidence <text>", "what it rests on").choices(EVIDENCE))
    .action(async (folder: string, options: MakePatchOptions) =>
      (await import("./edit-folder")).writePatchFromFolder(cli, folder, options),
    );

  program
    .command("diff")
    .description("show how the model source of two builds differs")
    .argument("<from>", "a build")
    .argument("<to>", "another build")
    .action(async (from: string, to: string) => {
      const patchFiles = await cli.readPatches([from, to]);
      const diffs = await cli.engine.request("diff", { from, to, patchFiles });
      const styles = { "+": "green", "-": "red", "@": "cyan" } as const;
      for (const line of diffs.flatMap(({ unified }) => unified.slice(0, -1).split("\n")))
        say(line, styles[line[0] as keyof typeof styles]);
    });
}
