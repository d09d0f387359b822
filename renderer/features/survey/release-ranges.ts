import type { MatrixCell, MatrixColumn } from "../../../engine/client";
import { listed } from "../../../engine/view";

/** The columns of a matrix that is still being filled in, each from the oldest release on. */
export function partialColumns(cells: MatrixCell[]): MatrixColumn[] {
  const columns: MatrixColumn[] = [];
  for (const cell of cells) {
    if (cell.base === cells[0].base) columns.push({ variant: "", cells: [], turns: [] });
    const column = columns[columns.length - 1];
    column.cells.push(cell);
    // A release that has the variant's change already goes by its plain name.
    column.variant ||= cell.build.slice(cell.base.length);
  }
  return columns;
}

export function branchOf(base: string): string {
  return base.split(".")[0];
}

/** `17.0–17.5, 18.0 and master`: the releases with this verdict, neighbours of a branch as a range. */
export function releaseRanges(cells: MatrixCell[], verdict: MatrixCell["verdict"]): string {
  const ranges: string[][] = [];
  cells.forEach((cell, index) => {
    if (cell.verdict !== verdict) return;
    const before: MatrixCell | undefined = cells[index - 1];
    if (before?.verdict === verdict && branchOf(before.base) === branchOf(cell.base))
      ranges[ranges.length - 1][1] = cell.base;
    else ranges.push([cell.base]);
  });
  return listed(ranges.map((range) => range.join("–")));
}
