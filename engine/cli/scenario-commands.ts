import { Option, type Command } from "commander";
import { OPERATIONS } from "../analysis/hunt/operations";
import {
  EXPORT_FORMATS,
  HUNT_DEFAULTS,
  REVIEW_FORMATS,
  REVIEW_SECONDS,
  SVG_VIEWS,
} from "../service/protocol";
import type { CompareOptions } from "./compare";
import type { Cli } from "./context";
import type { ExportOptions } from "./export";
import type { HuntOptions } from "./hunt";
import {
  BUILD_HELP,
  FILE_HELP,
  positiveInteger,
  positiveNumber,
  repeated,
  shard,
  withCoverage,
  withLimits,
} from "./options";
import type { MatrixOptions } from "./matrix";
import type { ReviewOptions } from "./review";
import type { RunOptions } from "./run";
import type { TestOptions } from "./test";

export function registerScenarioCommands(program: Command, cli: Cli): void {
  const oneBuild = (name: "run" | "explore", description: string): Command =>
    withCoverage(program.command(name))
      .description(description)
      .argument("<file>", FILE_HELP)
      .option("-b, --build <build>", BUILD_HELP)
      .option("-q, --quiet", "show the findings and the verdict only")
      .option("--json", "print one JSON object")
      .option("--trace", "print JSON with every step of the trace")
      .action(async (file: string, options: RunOptions) =>
        (await import("./run")).runScenario(cli, name, file, options),
      );
  oneBuild("run", "take one schedule through a scenario");
  withLimits(oneBuild("explore", "take every schedule through a scenario's races"))
    .option("--save <file>", "write the counterexample as a scripted scenario")
    .option("--from-script", "first turn a script's sessions into a race, as `race` does")
    .option("--all", "list each distinct way to fail; --save numbers their files")
    .option("--stop-at-first", "end at the first violation, and leave other invariants undecided")
    .option("--lock-order", "show which locks are asked for while which are held");

  withLimits(program.command("compare"))
    .description("show builds side by side")
    .argument("<file>", FILE_HELP)
    .argument("[builds...]", "default: those of the scenario's compare")
    .option("--json", "print one JSON object")
    .action(async (file: string, builds: string[], options: CompareOptions) =>
      (await import("./compare")).compareBuilds(cli, file, builds, options),
    );

  withLimits(program.command("matrix"))
    .description("give the verdict on every release, and name the changes that turn it")
    .argument("<file>", FILE_HELP)
    .argument("[builds...]", "the rows, such as tree@REL_17_STABLE (default: every release)")
    .option(
      "-p, --patch <patch>",
      "add a column with this patch, or with A+B or ~CHANGE; may be repeated",
      repeated,
    )
    .option("--json", "print one JSON object")
    .action(async (file: string, builds: string[], options: MatrixOptions) =>
      (await import("./matrix")).showMatrix(cli, file, builds, options),
    );

  program
    .command("review")
    .description("say what a patch fixes, what it breaks, and what was not examined")
    .argument("<what...>", "C patches, .slotpatch files, or two builds")
    .option("--base <build>", "what the patches apply to (default: tree, or a .slotpatch's base)")
    .option(
      "-s, --scenario <file>",
      "run this scenario, or a folder's, as well; may be repeated",
      repeated,
    )
    .option("--only <operations>", "compose from these alone, and leave out the library; see hunt")
    .option("--max-seconds <n>", "for the whole review", positiveNumber, REVIEW_SECONDS)
    .option("--shard <K/N>", "do the Kth of N parts", shard)
    .option("--save <dir>", "write the findings there, and the review as mail, HTML and JSON")
    .addOption(
      new Option("--as <format>", "print the review in this format").choices(REVIEW_FORMATS),
    )
    .addOption(new Option("--json", "print one JSON object").implies({ as: "json" }))
    .action(async (what: string[], options: ReviewOptions) =>
      (await import("./review")).reviewPatch(cli, what, options),
    );

  withCoverage(program.command("hunt"))
    .description("compose races, smallest first, and list the distinct violations")
    .option("-b, --build <build>", "such as 17.10 or master+PATCH", "master")
    .option("--save <dir>", "write each finding there, as a script and as a race")
    .option(
      "--only <operations>",
      `compose from these alone, with commas between: ${OPERATIONS.map(({ name }) => name).join(", ")}`,
    )
    .option("--max-size <n>", "operations in a race", positiveInteger, HUNT_DEFAULTS.maxSize)
    .option("--max-seconds <n>", "for the whole hunt", positiveNumber, HUNT_DEFAULTS.maxSeconds)
    .option("--max-states <n>", "the most for one race", positiveInteger, HUNT_DEFAULTS.maxStates)
    .option("--shard <K/N>", "do the Kth of N parts; `merge` joins their JSON", shard)
    .option("--lock-order", "show which locks are asked for while which are held, in any race")
    .option("--json", "print one JSON object")
    .action(async (options: HuntOptions) => (await import("./hunt")).huntBuild(cli, options));

  program
    .command("merge")
    .description("join the JSON of a hunt's shards")
    .argument("<files...>", "what each `hunt --shard K/N --json` printed")
    .option("--save <dir>", "write each finding there, as a script and as a race")
    .option("--json", "print one JSON object")
    .action(async (files: string[], options: Pick<HuntOptions, "save" | "json">) =>
      (await import("./hunt")).mergeShards(files, options),
    );

  program
    .command("race")
    .description("print a script with its sessions turned into a race")
    .argument("<file>", FILE_HELP)
    .action(async (file: string) => (await import("./race-of-script")).printRace(cli, file));

  program
    .command("import")
    .description("print a psql session from a mail as a scenario")
    .argument("[file]", "with prompts, output and quoting as they are; - reads standard input", "-")
    .option("-o, --out <path>", "write it there")
    .action(async (file: string, { out }: { out?: string }) =>
      (await import("./import-transcript")).importTranscript(cli, file, out),
    );

  withLimits(program.command("export"))
    .description("write a report; explores first if the scenario has a race")
    .argument("<file>", `${FILE_HELP}; or a JSON trace`)
    .addOption(
      new Option("--as <format>", "the report's format")
        .choices(EXPORT_FORMATS)
        .makeOptionMandatory(),
    )
    .option("-o, --out <path>", "a file, a folder, or - for standard output", ".")
    .option(
      "-b, --build <build>",
      "repeat it for a comparison (default: those of the scenario's compare)",
      repeated,
    )
    .addOption(
      new Option("--view <view>", "what an SVG shows (default: timeline)").choices(SVG_VIEWS),
    )
    .option(
      "--step <n>",
      "the step that locks and wal show (default: the violation)",
      positiveInteger,
    )
    .action(async (file: string, options: ExportOptions) =>
      (await import("./export")).exportScenario(cli, file, options),
    );

  withLimits(program.command("test"))
    .description("check scenarios against their expect")
    .argument("[paths...]", "files, folders or library names (default: the whole library)")
    .option("--json", "print one JSON object")
    .action(async (paths: string[], options: TestOptions) =>
      (await import("./test")).testScenarios(cli, paths, options),
    );

  program
    .command("list")
    .description("list the library's scenarios")
    .argument("[words...]", "only those that mention all of these")
    .option("--json", "print JSON")
    .action(async (words: string[], { json }: { json?: boolean }) =>
      (await import("./listings")).listLibrary(cli, words, json),
    );

  program
    .command("builds")
    .description("list releases, changes and patches, or say what one build is made of")
    .argument("[build]", "such as 17.10 or master+PATCH")
    .option("--json", "print JSON")
    .action(async (build: string | undefined, { json }: { json?: boolean }) => {
      const { listBuilds, showBuild } = await import("./listings");
      await (build === undefined ? listBuilds(cli, json) : showBuild(cli, build, json));
    });
}
