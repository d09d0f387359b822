import type { CodeChange } from "../../core/build";
import { UNMISSED } from "../layers";
import { isIgnoredName } from "../link/read-tree";
import type { Translation } from "../translate";

function startsUnmissedCall(text: string): boolean {
  const [, callee = ""] = /^\s*(?:if \(!?|\(void\) )?(\w+)\(/.exec(text) ?? [];
  return isIgnoredName(callee, false) || UNMISSED.split(/\s+/).includes(callee);
}

/**
 * For each change, in order, the statements that show it ran. A removed line goes by the statement
 * that stands in its place, unless no run could tell that it is gone.
 */
export function witnessesOf(
  changes: Omit<CodeChange, "patch">[],
  { witnesses }: Pick<Translation, "witnesses">,
): (string[] | null)[] {
  let open = 0;
  return changes.map(({ kind, file, line, text }) => {
    const isUnmissed = kind === "removed" && (open > 0 || startsUnmissedCall(text));
    open = isUnmissed ? open + text.split("(").length - text.split(")").length : 0;
    return isUnmissed ? null : witnesses(file, line);
  });
}
