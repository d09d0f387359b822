import { createTwoFilesPatch } from "diff";
import type { SourceFile } from "../../core/assets";
import type { Catalog } from "../../core/catalog";
import { groupBy } from "../../core/collections";
import { definesFunction, findFunction, type CFunction, type CReturn } from "./c-function";
import type { AddedPoint } from "./points";
import type { SourceTree } from "./source-tree";

/** A point, with the member of BackendType that it acts for. Null for a session or a client. */
type Point = AddedPoint & { kind: string | null };

/** An injection point calls these in order to wait. */
const WAITING = /^(ConditionVariable|LWLock|WaitLatch|ResetLatch|ProcessInterrupts)/;

export function fileDefining(tree: SourceTree, name: string): SourceFile | undefined {
  return tree.backend.find(({ text }) => definesFunction(text, name));
}

function isNamed(expression: string, name: string): string {
  return `strcmp(${expression}, ${JSON.stringify(name)}) == 0`;
}

function slotCondition({ parameters }: CFunction, slot: string): string {
  const [, type, parameter] = /(ReplicationSlot|RemoteSlot) \*(\w+)/.exec(parameters) ?? [];
  if (type === "RemoteSlot") return isNamed(`${parameter}->name`, slot);
  if (type) return isNamed(`NameStr(${parameter}->data.name)`, slot);
  if (/^const char \*name\b/.test(parameters)) return isNamed("name", slot);
  return `MyReplicationSlot && ${isNamed("NameStr(MyReplicationSlot->data.name)", slot)}`;
}

function pointCode(tree: SourceTree, target: CFunction, added: Point): string[] {
  const conditions = [
    added.kind
      ? `MyBackendType == ${added.kind}`
      : `application_name && ${isNamed("application_name", added.who)}`,
    ...(added.slot === null ? [] : [slotCondition(target, added.slot)]),
  ];
  // The macro has a second argument since 18.
  const argument = tree.header.includes("INJECTION_POINT(name, arg)") ? ", NULL" : "";
  let body = [`INJECTION_POINT("${added.point}"${argument});`];
  if (added.shielded) body = ["HOLD_INTERRUPTS();", ...body, "RESUME_INTERRUPTS();"];
  if (WAITING.test(added.name)) {
    const guarded = ["inside = true;", ...body, "inside = false;"].map((line) => `\t${line}`);
    body = ["static bool inside = false;", "", "if (!inside)", "{", ...guarded, "}"];
  }
  const inner = body.map((line) => line && `\t${line}`);
  return [`if (${conditions.join(" && ")})`, ...(body.length > 1 ? ["{", ...inner, "}"] : inner)];
}

function indented(lines: string[], indent: string): string {
  return lines.map((line) => (line ? indent + line : "")).join("\n");
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A returned expression may do the function's work, so the point must follow its evaluation. */
function beforeReturn(text: string, target: CFunction, exit: CReturn, code: string[]): Edit {
  const start = text.lastIndexOf("\n", exit.start) + 1;
  const indent = /^\t*/.exec(text.slice(start))![0];
  const statement = text.slice(exit.start, exit.end);
  const works = exit.value.includes("(") && statement.startsWith("return");
  const lines = works
    ? [`${target.returnType} returned = ${exit.value};`, "", ...code, "return returned;"]
    : [...code, statement];
  if (!works && !exit.bare) return { start, end: exit.end, text: indented(lines, indent) };
  const outer = exit.bare ? indent.slice(1) : indent;
  return { start, end: exit.end, text: `${outer}{\n${indented(lines, `${outer}\t`)}\n${outer}}` };
}

function addToFunction(tree: SourceTree, text: string, name: string, points: Point[]): string {
  const target = findFunction(text, name)!;
  const codeAt = (after: boolean): string[] =>
    points
      .filter((point) => point.after === after)
      .flatMap((point) => pointCode(tree, target, point));
  const [entry, exit] = [codeAt(false), codeAt(true)];
  const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
  const edits: Edit[] = [];
  if (entry.length > 0) {
    const at = target.afterDeclarations;
    const lines = indented(entry, "\t");
    edits.push(insert(at, text[at - 1] === "{" ? `\n${lines}\n` : `\n\n${lines}`));
  }
  if (exit.length > 0) {
    edits.push(...target.returns.map((statement) => beforeReturn(text, target, statement, exit)));
    if (target.fallsOffEnd && target.returnType === "void") {
      edits.push(insert(target.closingBrace, `\n${indented(exit, "\t")}\n`));
    }
  }
  return edits.reduceRight(
    (edited, edit) => edited.slice(0, edit.start) + edit.text + edited.slice(edit.end),
    text,
  );
}

/** Keeps the file's own includes in their alphabetical order. */
function include(text: string, header: string): string {
  const line = `#include "${header}"\n`;
  if (text.includes(line)) return text;
  // Some files include templates further down, and some headers only under an #ifdef.
  const top = text.slice(0, text.search(/^(static|typedef|\{)/m));
  const includes = [...top.matchAll(/(?<!^#if.*\n)^#include ".*\n/gm)];
  const before = includes.slice(1).findLast((match) => match[0] < line) ?? includes[0];
  const at = before.index + before[0].length;
  return text.slice(0, at) + line + text.slice(at);
}

function addToFile(tree: SourceTree, file: SourceFile, points: Point[]): string {
  let text = file.text;
  for (const name of new Set(points.map((point) => point.name))) {
    const here = points.filter((point) => point.name === name);
    text = addToFunction(tree, text, name, here);
  }
  const headers = ["miscadmin.h", "utils/injection_point.h"];
  if (points.some(({ kind }) => kind === null)) headers.push("utils/guc.h");
  if (points.some(({ slot }) => slot !== null)) headers.push("replication/slot.h");
  return headers.reduce(include, text);
}

function diffOf({ name, text }: SourceFile, changed: string): string {
  const patch = createTwoFilesPatch(`a/${name}`, `b/${name}`, text, changed, "", "", {
    context: 3,
  });
  return `diff --git a/${name} b/${name}\n${patch.slice(patch.indexOf("--- ")).replace(/^([-+]{3} \S+)\t$/gm, "$1")}`;
}

/** Adds the points that the tree lacks, whose functions it must define, and lists the test in meson.build. */
export function sourcePatch(
  tree: SourceTree,
  { processes }: Catalog,
  added: AddedPoint[],
  testFile: string,
): string {
  const points = added.map((point): Point => ({
    ...point,
    kind: processes.get(point.who)?.kind ?? null,
  }));
  const fileOf = ({ name }: AddedPoint): SourceFile => fileDefining(tree, name)!;
  const isLacking = (added: AddedPoint): boolean =>
    !fileOf(added).text.includes(`INJECTION_POINT("${added.point}"`);
  const byFile = groupBy(points.filter(isLacking), fileOf);
  const diffs = [...byFile].map(([file, here]) => diffOf(file, addToFile(tree, file, here)));
  const entry = `      't/${testFile}',\n`;
  if (/^[\w.-]+\.pl$/.test(testFile) && !tree.testList.text.includes(entry)) {
    const listed = tree.testList.text.replace(/(?<=\.pl',\n)(?= *\],)/, entry);
    diffs.push(diffOf(tree.testList, listed));
  }
  return diffs.join("");
}
