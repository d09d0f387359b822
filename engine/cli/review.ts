import { join } from "node:path";
import { isPath, PATCH_EXTENSION } from "../builds/name";
import { describePatch } from "../builds/patch-info";
import { findPatch } from "../builds/recipe";
import { isCPatchName } from "../builds/tree-name";
import type { SourceFile } from "../core/assets";
import { writeReview } from "../export/review/formats";
import { OUTCOMES } from "../export/review/words";
import { REVIEW_FORMATS } from "../service/protocol";
import type {
  ReviewFinding,
  ReviewFormat,
  ReviewProgress,
  ReviewResult,
  Shard,
} from "../service/protocol";
import { filesBelow } from "./assets";
import type { Cli } from "./context";
import { EXIT } from "./errors";
import { fileError, readText, statOf, writeText } from "./files";
import { showFinding, showReview } from "./show-review";
import { showStatus } from "./terminal";

export interface ReviewOptions {
  base?: string;
  scenario?: string[];
  only?: string;
  maxSeconds: number;
  shard?: Shard;
  save?: string;
  as?: ReviewFormat;
}

const STATUS = { introduced: EXIT.violated, open: EXIT.incomplete, clean: EXIT.holds };

class Stopped extends Error {
  constructor(readonly last: ReviewProgress) {
    super("stopped");
  }
}

export async function reviewPatch(cli: Cli, what: string[], options: ReviewOptions): Promise<void> {
  const { only, maxSeconds, shard, save, as: format } = options;
  const [base, patched] = buildsOf(cli, what, options.base);
  const patchFiles = await cli.readPatches([base, patched]);
  const scenarios = await readScenarios(cli, options.scenario ?? []);
  const operations = only?.split(",").map((name) => name.trim());
  // A folder that cannot be written must not cost a whole review.
  if (save !== undefined) writeText(join(save, "review.txt"), "The review has not finished.\n");

  const announced = new Map<string, ReviewFinding>();
  const announce = (review: ReviewResult): void => {
    for (const outcome of OUTCOMES) {
      for (const finding of review[outcome]) {
        const stem = `${outcome}-${finding.invariant}`;
        const earlier = announced.get(stem);
        if (earlier?.scenario === finding.scenario) continue;
        showStatus("");
        const path = save === undefined ? undefined : saveScenario(save, stem, finding.scenario);
        if (save !== undefined && finding.races) saveScenario(save, `${stem}-race`, finding.race);
        const showsScript = outcome === "introduced" && path === undefined;
        const isNews = earlier?.title !== finding.title || earlier.message !== finding.message;
        if (!format && (isNews || showsScript))
          showFinding(finding, outcome, path, earlier !== undefined);
        announced.set(stem, finding);
      }
    }
  };
  let stoppedAt: number | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    // A second signal ends it at once, unless it is the first one again, passed on by a parent.
    stoppedAt ??= Date.now();
    if (Date.now() - stoppedAt > 1000) process.off(signal, stop).kill(process.pid, signal);
  };
  const onProgress = (progress: ReviewProgress): void => {
    if (stoppedAt) throw new Stopped(progress);
    announce(progress);
    const { seconds, coverage, races, activity } = progress;
    showStatus(
      `${seconds.toFixed(0)} of ${maxSeconds} s, ${coverage.ran}/${coverage.changed} lines, ${races.decided} scenarios: ${activity}`,
    );
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  const review = await cli.engine
    .request(
      "review",
      { base, patched, patchFiles, scenarios, operations, maxSeconds, shard },
      onProgress,
    )
    .catch((error: unknown) => {
      if (!(error instanceof Stopped)) throw error;
      const { activity: _activity, maxSeconds: _maxSeconds, ...last } = error.last;
      return last;
    })
    .finally(() => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      showStatus("");
    });

  announce(review);
  process.exitCode = STATUS[review.verdict];
  if (save !== undefined) saveReview(review, save);
  if (format) writeText("-", writeReview(review, format).text);
  else showReview(review, save);
}

/** The base and the patched build. */
function buildsOf(cli: Cli, words: string[], given: string | undefined): string[] {
  const isPatch = (word: string): boolean =>
    statOf(word)?.isFile() && isPath(word)
      ? true
      : !word.includes("+") &&
        (isCPatchName(word) ||
          word.endsWith(PATCH_EXTENSION) ||
          Boolean(findPatch(word, cli.assets.patches)));
  const stranger = words.find((word) => !isPatch(word));
  if (stranger !== undefined) {
    if (words.length === 2 && given === undefined && !words.some(isPatch)) return words;
    throw fileError(
      stranger,
      "this is no patch file; give patches, or else two builds such as 18.5 18.6",
    );
  }
  const [first] = words;
  const inLibrary = isPath(first) ? undefined : findPatch(first, cli.assets.patches);
  const file = first.endsWith(PATCH_EXTENSION) ? readFile(cli, first) : inLibrary;
  const base = given ?? (file ? describePatch(file).editBase : "tree");
  return [base, [base, ...words].join("+")];
}

function readFile(cli: Cli, path: string): SourceFile {
  const text = readText(path);
  cli.opened.set(path, { path, text });
  return { name: path, text };
}

async function readScenarios(cli: Cli, paths: string[]): Promise<SourceFile[]> {
  const files = paths.flatMap((path) => {
    if (!statOf(path)?.isDirectory()) return path;
    const below = filesBelow(path).filter((name) => /\.ya?ml$/.test(name));
    if (below.length === 0) throw fileError(path, "this folder has no scenario");
    return below.map((name) => join(path, name));
  });
  const scenarios: SourceFile[] = [];
  for (const file of files) scenarios.push((await cli.readScenario(file)).scenario);
  return scenarios;
}

function saveScenario(folder: string, stem: string, text: string): string {
  // A patch names its own invariants, and must not get to choose a folder.
  const path = join(folder, `${stem.replace(/[^\w-]/g, "_")}.yaml`);
  writeText(path, text);
  return path;
}

function saveReview(review: ReviewResult, folder: string): void {
  for (const kind of ["behaviour", "open"] as const)
    review[kind].forEach(
      ({ scenario }, index) => scenario && saveScenario(folder, `${kind}-${index + 1}`, scenario),
    );
  for (const format of REVIEW_FORMATS) {
    const { name, text } = writeReview(review, format);
    writeText(join(folder, name), text);
  }
}
