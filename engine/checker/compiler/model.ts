import type * as ast from "../../syntax/ast";
import type { SourceFile } from "../../core/assets";
import { type Build, withOrigin } from "../../core/build";
import { lineOf, endLineOf, docCommentOf, tagIn, tagOf } from "../../syntax/source";
import { parse } from "../../syntax/parse";
import { refuse, refuseSyntax } from "../../syntax/refusals";
import { builtInInvariants } from "./vocabulary";

/** `@before store Slot.dirty`, `@after SomeFunction` or `@on idle`. */
export interface EventTag {
  when: "before" | "after" | "on";
  access: "store" | "load" | null;
  target: string;
}

export interface ModelFunction {
  name: string;
  file: string;
  line: number;
  endLine: number;
  /** The C file that it stands for. */
  source: string | null;
  kind: "plain" | "atomic" | "invariant" | "observer";
  isExit: boolean;
  /** A trace lists its entry and return only if the scenario names it. */
  isQuiet: boolean;
  /** The translation of a PostgreSQL tree wrote it. */
  isTranslated: boolean;
  /** Of an invariant or an observer: where the compiler calls it. */
  events: EventTag[];
  /** The invariants that cannot be judged without those events. */
  serves: string[];
  node: ast.FunctionDeclaration;
  fileText: string;
}

export type ValueDeclaration =
  | { kind: "constant" | "storage" | "variable" | "capacity"; node: ast.VariableDeclarator }
  | { kind: "member"; node: ast.Identifier; owner: ast.Identifier };

/** The declarations of one build, before they are fitted to a scenario. */
export interface Model {
  functions: Map<string, ModelFunction>;
  types: Map<string, ast.TypeDeclaration>;
  values: Map<string, ValueDeclaration>;
  holdPoints: string[];
  injectionPoints: string[];
  invariants: string[];
  /** The files that the translation of a PostgreSQL tree wrote. */
  translatedFiles: ReadonlySet<string>;
}

export type ModelSource = Pick<Build, "files" | "origin" | "c">;

const cachedFileLimit = 400;
const parsedFiles = new Map<string, ast.Program>();
const models = new WeakMap<SourceFile[], Model>();

export function parseModel(build: ModelSource): Model {
  let model = models.get(build.files);
  if (!model) {
    model = withOrigin(build, () => collect(build.files, new Set(build.c?.translated)));
    models.set(build.files, model);
  }
  return model;
}

/** In a build from C, these stand before a function's name for the model's calls of it. */
export const BRIDGE = "FromModel_";
export const FOR_CHECKS = "ForChecks_";

/**
 * What a call by the model's own code reaches. Where C has taken a function's place, that is a
 * bridge to its other signature or, since no patch may alter a check, the model's own version.
 */
export function calledByModel(
  { functions, translatedFiles }: Model,
  name: string,
  checking: boolean,
): ModelFunction | undefined {
  if (translatedFiles.size === 0) return functions.get(name);
  const own = checking ? functions.get(FOR_CHECKS + name) : undefined;
  return own ?? functions.get(BRIDGE + name) ?? functions.get(name);
}

/** Builds share most of their files, so each text is parsed once. */
function parseOnce({ name, text }: SourceFile): ast.Program {
  const key = `${name}\n${text}`;
  let program = parsedFiles.get(key);
  if (!program) {
    if (parsedFiles.size >= cachedFileLimit) parsedFiles.clear();
    parsedFiles.set(key, (program = parse({ file: name, firstLine: 1, text })));
  }
  return program;
}

function collect(files: SourceFile[], translatedFiles: Set<string>): Model {
  const model: Model = {
    functions: new Map(),
    types: new Map(),
    values: new Map(),
    holdPoints: [],
    translatedFiles,
    injectionPoints: literalsPassedTo("INJECTION_POINT", files),
    invariants: [
      ...new Set([...Object.values(builtInInvariants), ...literalsPassedTo("violation", files)]),
    ],
  };
  for (const file of files) {
    const source = tagIn(file.text, "source") ?? null;
    for (const statement of parseOnce(file).body) declare(model, statement, file, source);
  }
  for (const { name, kind } of model.functions.values()) {
    if (kind === "plain" || kind === "atomic") model.holdPoints.push(name);
  }
  return model;
}

function literalsPassedTo(callee: string, files: SourceFile[]): string[] {
  const pattern = new RegExp(`\\b${callee}\\(\\s*["']([^"'\\n]+)["']`, "g");
  return [...new Set(files.flatMap(({ text }) => [...text.matchAll(pattern)].map((m) => m[1])))];
}

const EVENT_TAG = /@(before|after|on) +(?:(store|load) +)?(\w+(?:\.\w+|\[\])*)/g;

/** Those after its `@invariant` tag, or else all that its file reports. */
function invariantsServed(comment: string, file: SourceFile): string[] {
  const listed = /@invariant +([a-z][a-z, -]*)/.exec(comment)?.[1].match(/[a-z-]+/g);
  return listed ?? literalsPassedTo("violation", [file]);
}

function describeFunction(
  model: Model,
  node: ast.FunctionDeclaration,
  file: SourceFile,
  fileSource: string | null,
): ModelFunction {
  const kinds = ["observer", "invariant", "atomic"] as const;
  const kind = kinds.find((kind) => tagOf(node, kind) !== undefined) ?? "plain";
  const comment = kind === "invariant" || kind === "observer" ? docCommentOf(node) : "";
  const events = [...comment.matchAll(EVENT_TAG)].map(([, when, access = null, target]) => ({
    when,
    access,
    target,
  })) as EventTag[];
  return {
    name: node.id.name,
    file: file.name,
    fileText: file.text,
    line: lineOf(node),
    endLine: endLineOf(node),
    source: tagOf(node, "source") ?? fileSource,
    kind,
    events,
    serves: events.length > 0 ? invariantsServed(comment, file) : [],
    isTranslated: model.translatedFiles.has(file.name),
    isExit: tagOf(node, "exit") !== undefined,
    isQuiet: tagOf(node, "quiet") !== undefined,
    node,
  };
}

function declare(model: Model, node: ast.Statement, file: SourceFile, source: string | null): void {
  switch (node.type) {
    case "FunctionDeclaration":
      return addOnce(model.functions, node.id, describeFunction(model, node, file, source));
    case "InterfaceDeclaration":
    case "TypeAliasDeclaration":
    case "EnumDeclaration":
      return addOnce(model.types, node.id, node);
    case "VariableDeclaration":
      for (const declarator of node.declarations) declareValue(model, node, declarator);
      return;
    case "EmptyStatement":
      return;
    default:
      refuse(node, "only functions, types, constants and variables stand at the top level");
  }
}

function declareValue(
  model: Model,
  statement: ast.VariableDeclaration,
  node: ast.VariableDeclarator,
): void {
  const { id, init } = node;
  if (id.type === "ObjectPattern" && init?.type === "Identifier") {
    for (const member of id.members)
      addOnce(model.values, member, { kind: "member", node: member, owner: init });
    return;
  }
  if (id.type !== "Identifier") refuseSyntax(id);
  if (statement.declare) addOnce(model.values, id, { kind: "capacity", node });
  else if (statement.kind !== "const") addOnce(model.values, id, { kind: "variable", node });
  else if (init?.type === "CallExpression" && init.typeArguments)
    addOnce(model.values, id, { kind: "storage", node });
  else addOnce(model.values, id, { kind: "constant", node });
}

function addOnce<T>(table: Map<string, T>, id: ast.Identifier, declaration: T): void {
  if (table.has(id.name)) refuse(id, `"${id.name}" is declared twice`);
  table.set(id.name, declaration);
}
