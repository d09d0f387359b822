import type { SourceFile } from "../core/assets";
import { refuse, refuseName } from "../syntax/refusals";
import { CHANGES } from "./changes";
import { LineEditor, traceLines, type TracedLine } from "./line-editor";
import {
  childrenOf,
  declaredNames,
  type BlockStatement,
  type IfStatement,
  type Node,
  type Statement,
} from "../syntax/ast";
import { parse } from "../syntax/parse";
import { lineOf, endLineOf, commentsBefore, type Comment, type Excerpt } from "../syntax/source";

const MENTIONS_SWITCH = /\bchange\(|@change\b|@if\b/;
const TAG = /@change +(!?)([\w-]+)/g;
/** A line of a doc comment that only some builds have. */
const CONDITIONAL_LINE = /(\n *\*)( @if +(!?)([\w-]+))[^\n]*(?=\n)/g;
const JUMPS = ["ReturnStatement", "BreakStatement", "ContinueStatement"];

/** Resolves the switches of some declarations, so that they read as if written for this build. */
export function foldExcerpt(excerpt: Excerpt, changes: ReadonlySet<string>): TracedLine[] {
  if (!MENTIONS_SWITCH.test(excerpt.text)) return traceLines(excerpt);
  const folder = new Folder(excerpt, changes);
  const program = parse(excerpt);
  try {
    folder.visit(program, program);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    refuse({ ...program, end: 0 }, "the code is nested too deeply");
  }
  return folder.editor.finish();
}

/**
 * For the lab's own model, whose formatting puts only top-level code in the first column. That lets
 * a cold start parse the few declarations that have a switch, and not the whole file.
 */
export function foldFile({ name, text }: SourceFile, changes: ReadonlySet<string>): SourceFile {
  if (!MENTIONS_SWITCH.test(text)) return { name, text };
  let firstLine = 1;
  const paragraphs = text.split(/\n\n(?=\S)/).map((paragraph) => {
    const folded = foldParagraph({ file: name, firstLine, text: paragraph }, changes);
    firstLine += paragraph.split("\n").length + 1;
    return folded;
  });
  return { name, text: `${paragraphs.filter(Boolean).join("\n\n").trim()}\n` };
}

/** It stays small: only the lab's own model gets in, once for each setting of its own switches. */
const foldedParagraphs = new Map<string, string>();

function foldParagraph(excerpt: Excerpt, changes: ReadonlySet<string>): string {
  const { text } = excerpt;
  if (!MENTIONS_SWITCH.test(text)) return text;
  const key = [...changes].filter((change) => text.includes(change)).join() + "\n" + text;
  let folded = foldedParagraphs.get(key);
  if (folded === undefined) {
    const lines = foldExcerpt(excerpt, changes);
    foldedParagraphs.set(key, (folded = lines.map((line) => line.text).join("\n")));
  }
  return folded;
}

function isChangeCall(node: Node): node is Node & { type: "CallExpression" } {
  return (
    node.type === "CallExpression" &&
    node.callee.type === "Identifier" &&
    node.callee.name === "change"
  );
}

class Folder {
  readonly editor: LineEditor;
  private readonly uses = new Map<Node, Map<string, number[]>>();

  constructor(
    private readonly excerpt: Excerpt,
    private readonly changes: ReadonlySet<string>,
  ) {
    this.editor = new LineEditor(excerpt);
  }

  /** `scope` is the block or function that a folded branch's declarations would land in. */
  visit(node: Node, scope: Node): void {
    if (isChangeCall(node))
      refuse(node, "change() must be the whole condition of an if, with or without !");
    if (node.type === "FunctionDeclaration" || node.type === "ArrowFunctionExpression") {
      if (node.body.type === "BlockStatement") return void this.statements(node.body.body, node);
    }
    if (node.type === "BlockStatement") return void this.statements(node.body, node);
    if (node.type === "SwitchCase") return void this.statements(node.consequent, scope);
    for (const child of childrenOf(node)) {
      // A comment belongs to the outermost node that it stands before.
      const isOutermost = node.type === "Program" || child.start !== node.start;
      if (isOutermost && !this.passesTags(child)) continue;
      if (this.isSwitch(child)) this.foldBranch(child, node, scope);
      else this.visit(child, node.type === "SwitchStatement" ? node : scope);
    }
  }

  /** Returns whether the statements end in a jump. */
  private statements(list: Statement[], scope: Node): boolean {
    for (const [index, statement] of list.entries()) {
      if (!this.passesTags(statement)) continue;
      if (!this.isSwitch(statement)) this.visit(statement, scope);
      else if (this.foldStatement(statement, scope)) {
        for (const unreachable of list.slice(index + 1)) this.remove(unreachable);
        return true;
      }
    }
    return JUMPS.includes(list.at(-1)?.type ?? "");
  }

  /** A switch among other statements. Returns whether what is left of it ends in a jump. */
  private foldStatement(node: IfStatement, scope: Node): boolean {
    const kept = this.taken(node);
    if (!kept) {
      this.remove(node);
      return false;
    }
    const [outer, first, last] = [lineOf(node), lineOf(kept), endLineOf(kept)];
    if (kept.type !== "BlockStatement" || this.needsBraces(kept, scope)) {
      this.keepOnly(node, kept.start, kept.end);
      this.editor.dedent(first + 1, last, first, outer);
      this.visit(kept, scope);
      return JUMPS.includes(kept.type);
    }
    const inner = kept.body[0];
    const sameLine = inner && lineOf(inner) === first;
    this.keepOnly(node, sameLine ? inner.start : kept.start + 1, kept.end - 1);
    if (inner) this.editor.dedent(first + 1, last, lineOf(inner), outer);
    return this.statements(kept.body, scope);
  }

  /** A switch that is the branch of an `if` or the body of a loop. */
  private foldBranch(node: IfStatement, parent: Node, scope: Node): void {
    const kept = this.taken(node);
    const isElse = parent.type === "IfStatement" && parent.alternate === node;
    if (!kept) {
      // Without braces around them, dropping this `else` could hand an outer one to the parent.
      const mayDrop = isElse && !/^\s*else\b/.test(this.textAfter(node));
      if (mayDrop) this.editor.cut(parent.consequent.end, node.end);
      else this.editor.cut(node.start, node.end, "{}");
      return;
    }
    this.keepOnly(node, kept.start, kept.end);
    this.visit(kept, scope);
  }

  private keepOnly(node: Node, start: number, end: number): void {
    this.editor.cut(node.start, start);
    this.editor.cut(end, node.end);
  }

  /** Takes its comments and its comma along. */
  private remove(node: Node): void {
    let start = node.start;
    for (const comment of commentsBefore(node).toReversed()) {
      const gap = this.excerpt.text.slice(comment.end, start);
      const lineStart = this.excerpt.text.lastIndexOf("\n", comment.start) + 1;
      const trailsOtherCode = this.excerpt.text.slice(lineStart, comment.start).trim() !== "";
      if (gap.includes("\n\n") || (trailsOtherCode && gap.includes("\n"))) break;
      start = comment.start;
    }
    const tail = /^,? *(\/\/.*)?/.exec(this.textAfter(node))![0];
    this.editor.cut(start, node.end + tail.length);
  }

  private textAfter(node: Node): string {
    return this.excerpt.text.slice(node.end);
  }

  private isSwitch(node: Node): node is IfStatement {
    if (node.type !== "IfStatement") return false;
    const { test } = node;
    const negated = test.type === "UnaryExpression" && test.operator === "!";
    return isChangeCall(negated ? test.argument : test);
  }

  /** What a statement comes to in this build, through any chain of switches. */
  private taken(node: Statement | null | undefined): Statement | undefined {
    if (!node || !this.isSwitch(node)) return node ?? undefined;
    const { test, consequent, alternate } = node;
    const call = test.type === "UnaryExpression" ? test.argument : test;
    const [name, ...more] = isChangeCall(call) ? call.arguments : [];
    if (name?.type !== "StringLiteral" || more.length > 0)
      refuse(call, "change() takes the name of a change, in quotes");
    return this.taken(this.has(name.value, name) === (call === test) ? consequent : alternate);
  }

  /** Removes the node if its `@change` tags exclude it from this build, and otherwise the tags. */
  private passesTags(node: Node): boolean {
    const comment = commentsBefore(node).at(-1);
    const tags = comment ? [...comment.value.matchAll(TAG)] : [];
    if (!comment) return true;
    const wanted = tags.every(([, not, name]) => this.has(name, comment) === (not === ""));
    if (!wanted) this.remove(node);
    else if (tags.length > 0) this.removeTags(comment, node);
    if (wanted) this.foldLines(comment);
    return wanted;
  }

  private foldLines(comment: Comment): void {
    for (const match of comment.value.matchAll(CONDITIONAL_LINE)) {
      const [line, lead, tag, not, name] = match;
      const start = comment.start + 2 + match.index;
      if (this.has(name, comment) !== (not === "")) this.editor.cut(start, start + line.length);
      else this.editor.cut(start + lead.length, start + lead.length + tag.length);
    }
  }

  private removeTags(comment: Comment, node: Node): void {
    if (/^[\s*]*$/.test(comment.value.replace(TAG, "")))
      return this.editor.cut(comment.start, node.start);
    const tagWithLead = new RegExp(`(\\n *\\*)? ${TAG.source}`, "g");
    for (const { 0: tag, 1: lead, index } of comment.value.matchAll(tagWithLead)) {
      const start = comment.start + 2 + index;
      const sharesLine = comment.value[index + tag.length] !== "\n";
      this.editor.cut(start + (lead && sharesLine ? lead.length : 0), start + tag.length);
    }
  }

  private has(name: string, at: Node | Comment): boolean {
    const known = CHANGES.map((change) => change.name);
    return known.includes(name) ? this.changes.has(name) : refuseName(at, "change", name, known);
  }

  /** Whether a name that the block declares is also used elsewhere in the scope. */
  private needsBraces(block: BlockStatement, scope: Node): boolean {
    const outside = (offset: number): boolean => offset < block.start || offset >= block.end;
    return block.body
      .flatMap((statement) => this.landing(statement))
      .flatMap(declaredNames)
      .some((name) => this.usesIn(scope).get(name)?.some(outside));
  }

  /** The statements that take this one's place in its list. */
  private landing(statement: Statement): Statement[] {
    if (!this.isSwitch(statement)) return [statement];
    const kept = this.taken(statement);
    return kept?.type === "BlockStatement" ? kept.body.flatMap((inner) => this.landing(inner)) : [];
  }

  private usesIn(scope: Node): Map<string, number[]> {
    const known = this.uses.get(scope);
    if (known) return known;
    const uses = new Map<string, number[]>();
    const walk = (written: Node): void => {
      const node = this.isSwitch(written) ? this.taken(written) : written;
      if (node?.type === "MemberExpression") walk(node.object);
      else if (node?.type !== "Identifier") (node ? childrenOf(node) : []).forEach(walk);
      else if (uses.has(node.name)) uses.get(node.name)!.push(node.start);
      else uses.set(node.name, [node.start]);
    };
    walk(scope);
    this.uses.set(scope, uses);
    return uses;
  }
}
