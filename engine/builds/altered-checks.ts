// Which of a patch's edits could make the invariants judge otherwise. It goes by names, on text
// whose top-level declarations start in the first column, so that a cold start parses nothing more.

import type { SourceFile } from "../core/assets";

interface Declaration {
  file: string;
  /** Those that attach a check. */
  tags: string;
  /** Without comments. */
  body: string;
  kind: "invariant" | "observer" | "type" | "other";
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

/** Without layout. */
function codeOf(declaration: Declaration | undefined): string | undefined {
  return declaration && (declaration.tags + declaration.body).replace(/\s+/g, "");
}

/** The names in its code, outside its messages. */
function usesOf({ body }: Declaration): string[] {
  return namesIn(body.replace(TOKEN, ""));
}

/** Those, and the names in its messages. */
function mentionsOf(declaration: Declaration | undefined): string[] {
  if (!declaration) return [];
  const inMessages = declaration.body.match(/\$\{[^}]*/g)?.join(" ") ?? "";
  return [...usesOf(declaration), ...namesIn(inMessages)];
}

/** Its calls of the primitives that judge. */
function judgingOf(declaration: Declaration | undefined): string {
  return declaration?.body.match(JUDGING)?.join() ?? "";
}

function declarationsOf({ name: file, text }: SourceFile): [string, Declaration][] {
  // A comment's tags move behind a mark, so that they can go with the declaration below them.
  const bare = text.replace(TOKEN, (token) => {
    if (token[0] !== "/") return token;
    const tags = token.startsWith("/**") ? token.match(CHECK_TAG) : null;
    return tags ? `\0${tags.join(" ")}\0\n` : "";
  });
  const starts = [...bare.matchAll(START)];
  /** Where the mark that ends the text before `end` begins, or else `end`. */
  const markBefore = (end: number): number => {
    const close = bare.slice(0, end).trimEnd().length - 1;
    return bare[close] === "\0" ? bare.lastIndexOf("\0", close - 1) : end;
  };
  return starts.map(({ 1: keyword, 2: pattern, 3: name, index }, i) => {
    const tags = bare.slice(markBefore(index), index);
    const body = bare.slice(index, markBefore(starts[i + 1]?.index ?? bare.length));
    const isType = pattern !== undefined || !["function", "const", "let"].includes(keyword);
    const check = (["observer", "invariant"] as const).find((tag) => tags.includes(`@${tag}`));
    return [name, { file, tags, body, kind: check ?? (isType ? "type" : "other") }];
  });
}

/** The invariants, and the functions, constants and variables that they use at any depth. */
function neededByInvariants(model: Map<string, Declaration>): Set<string> {
  const needed = new Set(
    [...model].flatMap(([name, { kind }]) => (kind === "invariant" ? name : [])),
  );
  for (const name of needed)
    for (const used of usesOf(model.get(name)!))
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
    if (codeOf(was) === codeOf(is)) return false;
    if (was && (needed.has(name) || was.kind === "observer" || isOfChecks(name))) return true;
    if (was && judgingOf(was) !== judgingOf(is)) return true;
    const earlier = mentionsOf(was);
    return mentionsOf(is).some((used) => isOfChecks(used) && !earlier.includes(used));
  });
}
