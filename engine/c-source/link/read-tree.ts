// Scans a tree's C files and the adapters, and says which layer each name belongs to.
import type { Model } from "../../checker/compiler/model";
import type { SourceFile } from "../../core/assets";
import { CONFIGURATION, EXCERPTS, HEADERS, IGNORED, TABLES, TRANSLATED } from "../layers";
import { addExcerpt } from "./excerpts";
import { Symbols } from "../lower/symbols";
import { conditionHolds } from "../syntax/conditions";
import type { Macro } from "../syntax/macros";
import { scanFile, type CFile, type Conditions, type Item } from "../syntax/source-file";

const IGNORED_NAMES = IGNORED.flatMap(({ names }) => names.split(/\s+/));
const IGNORED_WHOLLY = new Set(IGNORED_NAMES);
const IGNORED_PREFIXES = IGNORED_NAMES.filter((name) => name.endsWith("*")).map((name) =>
  name.slice(0, -1),
);
const TABLE_FILES = new Set(Object.values(TABLES).flat());

/** `wholly` is false where a pattern may match too. */
export function isIgnoredName(name: string, wholly: boolean): boolean {
  return (
    IGNORED_WHOLLY.has(name) ||
    (!wholly && IGNORED_PREFIXES.some((prefix) => name.startsWith(prefix)))
  );
}

export function isInTranslatedLayer({ file, names }: Item): boolean {
  const listed = TRANSLATED.get(file);
  const isExcerpt = EXCERPTS.some(({ name }) => name === names[0]);
  return isExcerpt || listed === "all" || listed?.includes(names[0]) === true;
}

function macroIn(files: CFile[], name: string): Macro | undefined {
  for (const { definitions } of files) {
    const symbol = definitions.get(name);
    if (symbol?.kind === "macro") return symbol;
  }
  return undefined;
}

export function readSymbols(
  tree: ReadonlyMap<string, string>,
  adapterFiles: SourceFile[],
  model: Model,
  versionNumber: number,
): Symbols {
  const inModel = (name: string): boolean =>
    model.functions.has(name) || model.types.has(name) || model.values.has(name);
  const configuration = [
    ...CONFIGURATION.map((name) => `${name} 1`),
    `PG_VERSION_NUM ${versionNumber}`,
  ];
  const configured = configuration.map((line) => `#define ${line}\n`).join("");
  /** The files whose macros an `#if` sees, besides its own. */
  const visible = [scanFile("pg_config.h", configured, () => false, false)];
  const questions = new Map<string, (name: string) => boolean>();
  const holds: Conditions = (tokens, file) => {
    const find = (name: string): Macro | undefined => macroIn([file, ...visible], name);
    const defined = (name: string): boolean => find(name) !== undefined;
    return conditionHolds(tokens, find, new Map([...questions, ["defined", defined]]));
  };
  const scan = (names: string[]): CFile[] =>
    names
      .filter((name) => tree.has(name))
      .sort((a, b) => Number(b.endsWith(".h")) - Number(a.endsWith(".h")))
      .map((name) => {
        const file = scanFile(name, tree.get(name)!, holds, false);
        if (name.endsWith(".h")) visible.push(file);
        return file;
      });

  const coreNames = [...HEADERS, ...TRANSLATED.keys()];
  const core = scan(coreNames);
  const others = scan(
    [...tree.keys()].filter(
      (name) =>
        /^src\/(backend|include|common|port)\/.*\.[ch]$/.test(name) &&
        !coreNames.includes(name) &&
        !TABLE_FILES.has(name),
    ),
  );
  const slotFiles = core.filter(({ name }) => TRANSLATED.get(name) === "all");
  const isSlotCode = (name: string): boolean =>
    slotFiles.some(({ definitions }) => definitions.get(name)?.kind === "function");
  for (const excerpt of EXCERPTS) {
    const file = [...core, ...others].find(({ name }) => name === excerpt.file);
    if (file) addExcerpt(file, excerpt, isSlotCode);
  }
  questions.set("TREE_HAS", (name) => core.some(({ definitions }) => definitions.has(name)));
  questions.set("MODEL_HAS", inModel);
  const adapters = adapterFiles.map(({ name, text }) => scanFile(name, text, holds, true));
  return new Symbols({
    adapters: [visible[0], ...adapters],
    core,
    others,
    ignores: isIgnoredName,
    translates: isInTranslatedLayer,
    inEnvironment: inModel,
  });
}
