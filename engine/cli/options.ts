import { InvalidArgumentError, type Command } from "commander";
import { defaultLimits } from "../checker/explore/budget";
import type { Shard } from "../service/protocol";
import { megabytesUnderCap } from "./address-space";

export const FILE_HELP = "a scenario's path or library name; - reads standard input";
export const BUILD_HELP =
  "such as 17.10 or master+PATCH (default: the first of compare, else master)";

export function positiveNumber(text: string): number {
  const value = Number(text.replaceAll("_", ""));
  if (!(value > 0 && Number.isFinite(value)))
    throw new InvalidArgumentError("Expected a positive number.");
  return value;
}

export function positiveInteger(text: string): number {
  const value = positiveNumber(text);
  if (!Number.isSafeInteger(value)) throw new InvalidArgumentError("Expected a whole number.");
  return value;
}

function seed(text: string): number {
  return text === "0" ? 0 : positiveInteger(text);
}

export function shard(text: string): Shard {
  const [index, count] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.slice(1).map(Number) ?? [0, 0];
  if (index < 1 || index > count)
    throw new InvalidArgumentError("Expected K/N, such as 2/4, with K from 1 to N.");
  return { index, count };
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Adds the options that `CoverageOptions` stands for. */
export function withCoverage(command: Command): Command {
  return command
    .option("--coverage", "show the lines of the model that never ran")
    .option("--coverage-of <function>", "list a function with those lines marked", repeated);
}

/** Adds the options that `SearchLimits` stands for. */
export function withLimits(command: Command): Command {
  return command
    .option(
      "--max-states <n>",
      "end a search as incomplete after this many states",
      positiveInteger,
    )
    .option("--max-seconds <n>", "end a search as incomplete after this long", positiveNumber)
    .option(
      "--max-megabytes <n>",
      "end a search as incomplete at this much memory",
      positiveNumber,
      Math.min(defaultLimits.maxMegabytes, megabytesUnderCap),
    )
    .option("--seed <n>", "for the random search that follows an incomplete one", seed);
}
