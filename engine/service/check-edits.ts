import type { SourceFile } from "../core/assets";
import { type Build, withOrigin } from "../core/build";
import { catalogOf } from "../builds/catalog/catalog";
import { withSettings } from "../builds/catalog/settings-source";
import { foldExcerpt } from "../builds/fold";
import { joinLines } from "../builds/source-tree";
import { normalize } from "../builds/lines";
import { checkModel } from "../checker/compiler/compile";
import { InputError, type Diagnostic, type SourceRange } from "../core/diagnostics";

/** What the compiler refuses in a build with some files edited, by position in those files. */
export function checkEdits(
  base: Pick<Build, "files" | "changes">,
  edited: SourceFile[],
): Diagnostic[] {
  try {
    const folded = new Map(
      edited.map(({ name, text }) => [
        name,
        foldExcerpt({ file: name, firstLine: 1, text: normalize(text) }, new Set(base.changes)),
      ]),
    );
    const texts = new Map(base.files.map(({ name, text }) => [name, text]));
    for (const [name, lines] of folded) texts.set(name, joinLines(lines));
    const origin = (range: SourceRange): SourceRange => {
      const [from, to] = [range.line, range.endLine].map((n) => folded.get(range.file)?.[n - 1]);
      if (!from || !to) return range;
      const [column, endColumn] = [range.column + from.shift, range.endColumn + to.shift];
      return { file: range.file, line: from.line, column, endLine: to.line, endColumn };
    };
    const written = [...texts].map(([name, text]) => ({ name, text }));
    const files = withOrigin({ origin }, () => withSettings(written));
    withOrigin({ origin }, () => catalogOf(files));
    checkModel({ files, origin });
    return [];
  } catch (error) {
    if (error instanceof InputError) return error.diagnostics;
    throw error;
  }
}
