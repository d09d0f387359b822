import { Command, CommanderError, Option } from "commander";
import { resolve } from "node:path";
import { version } from "../../package.json";
import { Cli } from "./context";
import { EXIT, reportError } from "./errors";
import { registerOpen } from "./open";
import { registerPatchCommands } from "./patch-commands";
import { registerReplay } from "./replay";
import { registerScenarioCommands } from "./scenario-commands";
import { showStatus } from "./terminal";

const cli = new Cli();
const program = new Command("slotlab")
  .description(
    "Find the interleaving that breaks PostgreSQL's replication slots, and compare master with a patch.",
  )
  .version(version)
  .addOption(
    new Option(
      "--pg-source <dir>",
      "PostgreSQL's source, for the builds tree, tree@REV and tree+./FILE.patch",
    ).env("SLOTLAB_PG_SOURCE"),
  )
  .configureHelp({ showGlobalOptions: true })
  .hook("preAction", async (command) => {
    const { pgSource } = command.opts<{ pgSource?: string }>();
    if (!pgSource) return;
    // The desktop app, which `open` starts, takes it from there.
    process.env.SLOTLAB_PG_SOURCE = resolve(pgSource);
    await cli.useTree(pgSource);
  })
  .showHelpAfterError("Add --help for usage.")
  .exitOverride();

registerScenarioCommands(program, cli);
registerPatchCommands(program, cli);
registerReplay(program, cli);
registerOpen(program, cli);

// A reader such as `head` may leave early. The verdict still sets the exit status.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE")
      process.exit(stream === process.stdout ? reportError(cli, error) : EXIT.fault);
  });
}

program.parseAsync().catch((error: unknown) => {
  showStatus("");
  if (error instanceof CommanderError) process.exitCode = error.exitCode && EXIT.badInput;
  else process.exitCode = reportError(cli, error);
});
