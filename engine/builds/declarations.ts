import { refuse } from "../syntax/refusals";
import { declaredNames, type Statement } from "../syntax/ast";
import { parse } from "../syntax/parse";
import { lineOf, endLineOf, commentsBefore, type Excerpt } from "../syntax/source";

/** The unit that patches work in: a top-level declaration, with the comments above it. */
export interface Declaration {
  name: string;
  /** Indexes of the excerpt's lines. The end is exclusive. */
  start: number;
  end: number;
}

/** What a patch calls the comment at the top of a file. */
export function headerName(file: string): string {
  return `header(${file})`;
}

export function isHeaderName(name: string): boolean {
  return name.startsWith("header(");
}

/** `const { A, B } = Cause` is called `Cause.A`, after its first member. */
function nameOf(statement: Statement): string | undefined {
  const [name] = declaredNames(statement);
  const first = statement.type === "VariableDeclaration" ? statement.declarations[0] : undefined;
  return name && first?.id.type === "ObjectPattern" && first.init?.type === "Identifier"
    ? `${first.init.name}.${name}`
    : name;
}

/** With `header`, a first comment that a blank line sets apart counts as a declaration. */
export function splitDeclarations(excerpt: Excerpt, header: boolean = false): Declaration[] {
  const { file, firstLine, text } = excerpt;
  const lines = text.split("\n");
  const program = parse(excerpt);
  const declarations: Declaration[] = [];
  const add = (name: string, end: number): void => {
    let start = declarations.at(-1)?.end ?? 0;
    if (end <= start) return;
    while (lines[start] === "") start++;
    declarations.push({ name, start, end });
  };

  const [first] = program.body;
  const endOfText = { ...program, start: text.length };
  if (header) {
    const comments = commentsBefore(first ?? endOfText);
    const last = comments.find((comment) => lines[endLineOf(comment) - firstLine + 1] === "");
    if (last) add(headerName(file), endLineOf(last) - firstLine + 1);
  }
  for (const [index, statement] of program.body.entries()) {
    if (statement.type === "EmptyStatement") continue;
    const name = nameOf(statement);
    if (!name) refuse(statement, "only declarations may stand at the top level");
    const previous = declarations.at(-1);
    const end = endLineOf(statement) - firstLine + 1;
    const sharesLine = previous && lineOf(statement) - firstLine < previous.end;
    if (sharesLine) previous.end = end;
    else add(name, end);
    for (const comment of commentsBefore(program.body[index + 1] ?? endOfText)) {
      const current = declarations.at(-1)!;
      if (lineOf(comment) - firstLine < current.end)
        current.end = endLineOf(comment) - firstLine + 1;
    }
  }
  const last = declarations.at(-1);
  if (last) last.end = lines.findLastIndex((line) => line !== "") + 1;
  return declarations;
}
