import { groupBy } from "../core/collections";
import { CHANGES } from "../builds/changes";
import { columns, oneLine, sentence } from "../export/text/layout";
import type { Matrix, MatrixCell, MatrixTurn, SearchLimits } from "../service/protocol";
import { counted, listed } from "../core/words";
import type { Cli } from "./context";
import { summaryOf } from "./judge";
import { say, sayJson, showStatus, bullets, section } from "./terminal";

export interface MatrixOptions extends SearchLimits {
  patch?: string[];
  json?: boolean;
}

export async function showMatrix(
  cli: Cli,
  file: string,
  builds: string[],
  { patch = [], json, ...limits }: MatrixOptions,
): Promise<void> {
  const variants = patch.map((name) => (/^(\+|~(?![/\\]))/.test(name) ? name : `+${name}`));
  const input = await cli.readScenario(
    file,
    (builds.length > 0 ? builds : ["master"]).flatMap((build) =>
      ["", ...variants].map((variant) => build + variant),
    ),
  );
  const matrix = await cli.engine
    .request(
      "matrix",
      { ...input, ...limits, variants, ...(builds.length > 0 && { builds }) },
      ({ build, states, cells, total }) =>
        showStatus(`${cells.length} of ${total}: ${build}, ${counted(states, "state")}`),
    )
    .finally(() => showStatus(""));
  if (json) return sayJson(matrix);

  say(oneLine((await summaryOf(input)).title), "bold");
  say(
    matrix.mode === "explore"
      ? "Verdicts are over all schedules."
      : "Verdicts are for this one schedule.",
    "dim",
  );
  for (const notice of matrix.notices) say(notice, "dim");
  say();
  const [head, plain] = builds.length > 0 ? ["Build", "as it is"] : ["Release", "as released"];
  const header = [head, ...matrix.columns.map(({ variant }) => variant || plain)];
  columns([header, ...foldedRows(matrix, builds.length === 0)]).forEach((line, n) =>
    say(line, n === 0 ? "bold" : undefined),
  );
  const turns = matrix.columns.flatMap(({ variant, turns }) =>
    turns.map((turn) => describeTurn(turn, variant)),
  );
  section("Turning points", bullets(turns));
  const cells = matrix.columns.flatMap((column) => column.cells);
  const qualified = groupBy(cells, ({ qualifiers = [] }) => qualifiers.map(sentence).join(" "));
  qualified.delete("");
  section(
    "Beside the verdicts",
    bullets(
      [...qualified].map(
        ([text, alike]) =>
          `${alike[0].build}${alike.length > 1 ? ` and ${alike.length - 1} more` : ""}: ${text}`,
      ),
    ),
    "yellow",
  );
  const unjudged = cells.filter(({ verdict }) => ["incomplete", "inapplicable"].includes(verdict));
  const reasons =
    builds.length > 0
      ? unjudged.map(({ build, message }) => `${build}: ${message}`)
      : unjudged
          .filter((cell, n) => reason(cell) !== (n > 0 && reason(unjudged[n - 1])))
          .map(({ build, message }) => `from ${build}: ${message}`);
  section("No verdict", bullets(reasons));
}

function reason({ message, base }: MatrixCell): string {
  return message.replaceAll(base, "").replace(/[\d,.]+/g, "");
}

function describeCell({ verdict, invariants, unexercised }: MatrixCell): string {
  if (verdict === "violated") return `violated (${invariants.join(", ")})`;
  return verdict === "holds" && unexercised > 0
    ? `holds (${counted(unexercised, "patch line")} never ran)`
    : verdict;
}

/** Neighbouring releases of a branch that fare alike share a row. */
function foldedRows(matrix: Matrix, folds: boolean): string[][] {
  const rows: { bases: string[]; key: string; texts: string[] }[] = [];
  matrix.columns[0].cells.forEach(({ base }, n) => {
    const texts = matrix.columns.map(({ cells }) => describeCell(cells[n]));
    const key = [base.split(".")[0], ...texts].join();
    if (folds && rows.at(-1)?.key === key) rows.at(-1)!.bases.push(base);
    else rows.push({ bases: [base], key, texts });
  });
  return rows.map(({ bases, texts }) => [
    bases.length > 1 ? `${bases[0]} to ${bases.at(-1)}` : bases[0],
    ...texts,
  ]);
}

function describeTurn({ from, to, effect, changes }: MatrixTurn, variant: string): string {
  const names = changes.map((signed) => {
    const { name, commits } = CHANGES.find((change) => change.name === signed.slice(1))!;
    const commit = commits[to.split(".")[0]] ?? commits.master;
    return `${signed[0] === "~" ? "the lack of " : ""}${name}${commit ? ` (${commit})` : ""}`;
  });
  const by = `${names.length > 1 ? "one or more of " : ""}${listed(names)}`;
  return `${from}${variant} to ${to}${variant}: ${effect} by ${by}`;
}
