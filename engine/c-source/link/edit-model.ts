// Takes out of the model's text what the C replaces, and puts in the tree's fields and enums.
import type * as ast from "../../syntax/ast";
import { FOR_CHECKS, type Model } from "../../checker/compiler/model";
import type { SourceFile } from "../../core/assets";
import { commentsBefore } from "../../syntax/source";
import type { Program } from "../lower/program";
import type { Division } from "./seam";

interface Edit {
  start: number;
  end: number;
  text: string;
}

function withComment(node: ast.Node, text: string): number {
  const comment = commentsBefore(node).at(-1);
  const isOwn = comment && !text.slice(comment.end, node.start).includes("\n\n");
  return isOwn ? comment.start : node.start;
}

/** The tree's numbers. A member that only the model has gets a bit of its own. */
function enumBody(node: ast.EnumDeclaration, ofTree: Map<string, { constant?: bigint }>): string {
  const values = new Map([...ofTree].map(([name, { constant }]) => [name, Number(constant)]));
  let spare = 1;
  for (const { name } of node.members) {
    if (values.has(name)) continue;
    while (spare < 2 ** 30 && [...values.values()].some((value) => value >= spare)) spare *= 2;
    values.set(name, spare);
  }
  return `enum ${node.id.name} {\n${[...values].map(([name, value]) => `  ${name} = ${value},\n`).join("")}}`;
}

/** `untag` takes away the tags of what the model is no longer to offer. */
export function editModel(
  files: SourceFile[],
  model: Model,
  program: Program,
  { kept, forChecks, emptied }: Division,
  untag: (text: string) => string,
): SourceFile[] {
  const edits = new Map<string, Edit[]>(files.map(({ name }) => [name, []]));
  const edit = (node: ast.Node, start: number, end: number, text: string): void =>
    void edits.get(node.source.excerpt.file)!.push({ start, end, text });

  for (const { name, node, fileText } of model.functions.values()) {
    const start = withComment(node, fileText);
    if (forChecks.has(name))
      edit(node, start, node.id.end, `/** @helper */\nfunction ${FOR_CHECKS}${name}`);
    else if (!kept.has(name)) edit(node, start, Math.min(node.end + 2, fileText.length), "");
    else if (emptied.has(name)) edit(node, node.body.start, node.end, "{}");
  }
  for (const [name, fields] of program.structs.additions) {
    const node = model.types.get(name)!;
    edit(
      node,
      node.end - 1,
      node.end - 1,
      [...fields.values()].map((field) => `  ${field}\n`).join(""),
    );
  }
  for (const [name, members] of program.types.sharedEnums) {
    const node = model.types.get(name) as ast.EnumDeclaration;
    edit(node, node.start, node.end, enumBody(node, members));
  }
  return files.map(({ name, text }) => {
    const ordered = edits.get(name)!.sort((a, b) => b.start - a.start);
    const edited = ordered.reduce(
      (rest, each) => rest.slice(0, each.start) + each.text + rest.slice(each.end),
      text,
    );
    return { name, text: untag(edited) };
  });
}
