import {
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  stringify,
  type ParsedNode,
} from "yaml";
import { InputError, refuse, type SourceRange, unknownName } from "../core/diagnostics";
import { EVIDENCE, UNCHECKED, type Evidence } from "../core/build";
import { lineRange } from "./lines";

export interface PatchHeader {
  title: string;
  about: string;
  evidence: Evidence;
  base: string;
  /** Patches, or changes, that go in first. */
  requires: string[];
  /** Changes that are taken out first. */
  reverts: string[];
}

export interface Word {
  name: string;
  range: SourceRange;
}

export interface ParsedHeader {
  header: PatchHeader;
  requires: Word[];
  reverts: Word[];
}

const KEYS = ["title", "about", "evidence", "base", "requires", "reverts"];

/** The header is YAML in which every value is text, so `17.10` stays a release. */
export function parseHeader(file: string, firstLine: number, text: string): ParsedHeader {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: "failsafe", lineCounter, prettyErrors: false });
  const at = ([start, end]: readonly number[]): SourceRange => {
    const [from, to] = [lineCounter.linePos(start), lineCounter.linePos(end)];
    const [line, endLine] = [from.line + firstLine - 1, to.line + firstLine - 1];
    return { file, line, column: from.col, endLine, endColumn: to.col };
  };
  const word = (node: ParsedNode): Word => {
    if (!isScalar(node)) refuse(at(node.range), "expected text");
    return { name: String(node.value ?? "").trim(), range: at(node.range) };
  };

  const [error] = document.errors;
  if (error) refuse(at(error.pos), `in the patch's header: ${error.message}`);
  if (!isMap(document.contents))
    refuse(lineRange(file, firstLine), 'expected the patch\'s header, such as "title: ..."');
  const values = new Map<string, ParsedNode | null>();
  for (const pair of document.contents.items) {
    const { name, range } = word(pair.key);
    if (!KEYS.includes(name)) throw new InputError([unknownName("key", name, KEYS, range)]);
    values.set(name, pair.value);
  }

  const one = (key: string): Word | undefined => {
    const node = values.get(key);
    return node ? word(node) : undefined;
  };
  const many = (key: string): Word[] => {
    const node = values.get(key);
    return (isSeq(node) ? node.items : node ? [node] : []).map(word).filter(({ name }) => name);
  };
  const required = (key: string): string =>
    one(key)?.name || refuse(lineRange(file, firstLine), `the patch's header lacks "${key}"`);

  const stated = one("evidence");
  const evidence = stated ? EVIDENCE.find((known) => known === stated.name) : UNCHECKED;
  if (!evidence)
    throw new InputError([unknownName("evidence", stated!.name, EVIDENCE, stated!.range)]);
  const [requires, reverts] = [many("requires"), many("reverts")];
  const header = {
    title: required("title"),
    about: one("about")?.name ?? "",
    evidence,
    base: required("base"),
    requires: requires.map(({ name }) => name),
    reverts: reverts.map(({ name }) => name),
  };
  return { header, requires, reverts };
}

export function printHeader({
  title,
  about,
  evidence,
  base,
  requires,
  reverts,
}: PatchHeader): string {
  const entries = Object.entries({ title, about, evidence, base, requires, reverts });
  return stringify(Object.fromEntries(entries.filter(([, value]) => value.length > 0)), {
    schema: "failsafe",
    lineWidth: 72,
  });
}
