// Which of a patch's edits could make the invariants judge otherwise. It goes by names, on text
// whose top-level declarations start in the first column, so that a cold start parses nothing more.

import type { SourceFile } from "../core/assets";

interface Declaration {
  file: string;
  /** Without comments and layout, and with the tags that attach a check. */
  code: string;
  kind: "invariant" | "observer" | "type" | "other";
  /** The names in its code, outside its messages. */
  uses: string[];
  /** Those, and the names in its messages. */
  mentions: string[];
  /** Its calls of the primitives that judge. */
  judging: string;
}

const TOKEN = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/g;
const CHECK_TAG = /@(?:invariant|observer|before|after|on)\b[^@\n*]*/g;
const START = /^(?:export |declare )*(function|const|let|interface|enum|type) +(\{\s*)?(\w+)/gm;
/** The primitives that say what is harm, a fault, a wait that must end, or the end of some work. */
const JUDGING =
  /\b(?:violation|notJudged|fault|waitUntil|waitForOutside|idleUntil|endCommand|resetNode)\(/g;

export function isCheckFile(file: string): boolean {
  return file.startsWith("invariants/");
}

function namesIn(code: string): string[] {
  return [...new Set(code.match(/(?<![\w.$])[A-Za-z_]\w*/g))];
}

function declarationsOf({ name: file, text }: SourceFile): [string, Declaration][] {
  // A comment's tags move behind a mark, so that they can go with the declaration below them.
  const bare = text.replace(TOKEN, (token) => {
    if (token[0] !== "/") return token;
    const tags = token.startsWith("/**") ? token.match(CHECK_TAG) : null;
    return tags ? `\0${tags.join(" ")}\0\n` : "";
  });
  const starts = [...bare.matchAll(START)];
  const tagsBefore = (end: number): string =>
    /\0([^\0]*)\0\s*$/.exec(bare.slice(Math.max(0, end - 2000), end))?.[1] ?? "";
  return starts.map(({ 1: keyword, 2: pattern, 3: name, index }, i) => {
    const tags = tagsBefore(index);
    const body = bare.slice(index, starts[i + 1]?.index).replace(/\0[^\0]*\0\s*$/, "");
    const isType = pattern !== undefined || !["function", "const", "let"].includes(keyword);
    const check = (["observer", "invariant"] as const).find((tag) => tags.includes(`@${tag}`));
    const code = `${tags} ${body}`.replace(/\s+/g, "");
    const kind = check ?? (isType ? "type" : "other");
    const judging = body.match(JUDGING)?.join() ?? "";
    const uses = namesIn(body.replace(TOKEN, ""));
    const mentions = [...uses, ...namesIn(body.match(/\$\{[^}]*/g)?.join(" ") ?? "")];
    return [name, { file, code, kind, uses, mentions, judging }];
  });
}

/** The invariants, and the functions, constants and variables that they use at any depth. */
function neededByInvariants(model: Map<string, Declaration>): Set<string> {
  const needed = new Set(
    [...model].flatMap(([name, { kind }]) => (kind === "invariant" ? name : [])),
  );
  for (const name of needed)
    for (const used of model.get(name)!.uses)
      if (model.get(used)?.kind === "other") needed.add(used);
  return needed;
}

/**
 * The declarations in which `after` edits what an invariant depends on, or reaches into the
 * invariants' own functions and history. A new invariant that keeps to itself alters none.
 */
export function alteredChecks(before: SourceFile[], after: SourceFile[]): string[] {
  const old = new Map(before.flatMap(declarationsOf));
  const [oldTexts, newTexts] = [before, after].map((files) => new Set(files.map((f) => f.text)));
  const next = new Map(after.filter(({ text }) => !oldTexts.has(text)).flatMap(declarationsOf));
  const editedFiles = new Set(before.flatMap((f) => (newTexts.has(f.text) ? [] : f.name)));
  const needed = neededByInvariants(old);
  const isOfChecks = (name: string): boolean => isCheckFile(old.get(name)?.file ?? "");

  const edited = [...old].filter(([, { file }]) => editedFiles.has(file)).map(([name]) => name);
  return [...new Set([...edited, ...next.keys()])].filter((name) => {
    const [was, is] = [old.get(name), next.get(name)];
    if (was?.code === is?.code) return false;
    if (was && (needed.has(name) || was.kind === "observer" || isOfChecks(name))) return true;
    if (was && was.judging !== (is?.judging ?? "")) return true;
    return (
      is !== undefined &&
      is.mentions.some((used) => isOfChecks(used) && !was?.mentions.includes(used))
    );
  });
}
