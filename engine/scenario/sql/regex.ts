// The `~` operator, for patterns without groups. They are matched in linear time.

interface Item {
  /** Null for an anchor. */
  character: RegExp | null;
  atom: string;
  quantifier: string;
}

const ITEM = /([$^])|(\[\^?[\w -.]+\]|\\[dws]|\\\W|[^$()*+?[\\\]^{|}])([*+?]?)/gy;

function readBranch(branch: string, flags: string): Item[] | undefined {
  const found = [...branch.matchAll(ITEM)];
  if (found.map(([whole]) => whole).join("") !== branch) return undefined;
  try {
    return found.flatMap(([, anchor, atom, quantifier]): Item[] => {
      if (anchor) return [{ character: null, atom: anchor, quantifier: "" }];
      const character = new RegExp(atom, flags);
      const quantifiers = quantifier === "+" ? ["", "*"] : [quantifier];
      return quantifiers.map((each) => ({ character, atom, quantifier: each }));
    });
  } catch {
    return undefined;
  }
}

function occursIn(text: string, items: Item[]): boolean {
  // The positions in the text that the items so far can end at.
  let reached = Array<boolean>(text.length + 1).fill(true);
  for (const { character, atom, quantifier } of items) {
    const next: boolean[] = [];
    for (const [at, before] of reached.entries()) {
      const from = quantifier === "*" ? next : reached;
      next[at] = character
        ? (before && quantifier !== "") || (at > 0 && from[at - 1] && character.test(text[at - 1]))
        : before && at === (atom === "^" ? 0 : text.length);
    }
    reached = next;
  }
  return reached.includes(true);
}

/** Undefined for a pattern with more than characters, classes, anchors, `*`, `+`, `?` and `|`. */
export function regexMatcher(
  pattern: string,
  ignoreCase: boolean,
): ((text: string) => boolean) | undefined {
  const branches = pattern.split("|").map((each) => readBranch(each, ignoreCase ? "is" : "s"));
  if (!branches.every((items) => items !== undefined)) return undefined;
  return (text) => branches.some((items) => occursIn(text, items));
}
