// Makes the files of a build from a tree's C, the adapters and the model. docs/c-builds.md has the design.
import { catalogOf } from "../builds/catalog/catalog";
import { withSettings } from "../builds/catalog/settings-source";
import { foldModel, PRELUDE } from "../builds/resolve";
import { parseModel, type Model } from "../checker/compiler/model";
import type { Assets, SourceFile } from "../core/assets";
import type { Catalog } from "../core/catalog";
import { CALLERS, EXCERPTS, HEADERS, TABLES, TRANSLATED } from "./layers";
import { bridge, bridgeWith } from "./link/bridges";
import { editModel } from "./link/edit-model";
import { PostgresEnvironment } from "./link/environment";
import { REQUIRE_FIELDS, requireFields } from "./link/lost-fields";
import { isInTranslatedLayer, readSymbols } from "./link/read-tree";
import { baseName, Seam, type Division } from "./link/seam";
import { hasSetting } from "./link/setting-table";
import { SqlFunctions } from "./link/sql-functions";
import { versionOf } from "./link/version";
import { storeThroughPointer, watchedAmong } from "./link/watched-stores";
import { Program } from "./lower/program";
import type { Symbols } from "./lower/symbols";
import { quoted } from "./lower/types";
import type { Item } from "./syntax/source-file";

/** The files of a tree that a translation reads, where the tree has them. */
export const TREE_FILES: string[] = [
  ...new Set([...TRANSLATED.keys(), ...EXCERPTS.map(({ file }) => file)]),
  ...HEADERS,
  ...CALLERS,
  ...Object.values(TABLES).flat(),
];

export interface Translation {
  /** As the tree states it: `18.6`, `20devel`. */
  version: string;
  /** The built-in release that supplies the environment. */
  base: string;
  changes: string[];
  /** In the model language. A translated file has its C file's name and line numbers. */
  files: SourceFile[];
  /** The names of those that are not the model's. */
  translated: string[];
  /** By `file:line`, what a run that gets there gives up on. */
  gaps: ReadonlyMap<string, string>;
  /** The line ran if any of these `file:line` did. Null outside the translated code. */
  witnesses(file: string, line: number): string[] | null;
}

const GLUE_FILE = "generated/tree.ts";
/** The model's handlers of interrupts. What they call must not look for interrupts again. */
const INTERRUPT_HANDLERS = ["ProcessSlotSyncMessage"];

interface Inputs {
  tree: ReadonlyMap<string, string>;
  prelude: SourceFile;
  model: Model;
  catalog: Catalog;
  symbols: Symbols;
  seam: Seam;
}

interface Linked {
  program: Program;
  division: Division;
}

function tryToTranslate(program: Program, item: Item): string {
  const f = program.writerFor(item);
  f.attempt(() => {
    const { name, held } = program.functions.translate(item);
    f.emit(`${name}(${held.map((type) => `cast<${type}>(0)`).join(",")});`);
  });
  return f.out.join("");
}

/** The model's functions that stand in SQL for the slot files' own. */
function displacedInSql({ catalog, model }: Inputs): Set<string> {
  const offered = [...catalog.functions.values(), ...catalog.views.values()].flat();
  const wholeFiles = [...TRANSLATED].flatMap(([path, listed]) =>
    listed === "all" ? baseName(path) : [],
  );
  return new Set(
    offered
      .map((each) => each.model)
      .filter((name) => wholeFiles.includes(model.functions.get(name)!.source ?? "")),
  );
}

function link(inputs: Inputs, watchesPointers: boolean): Linked {
  const { tree, prelude, model, catalog, symbols, seam } = inputs;
  const program = new Program(
    symbols,
    model,
    prelude,
    (self) => new PostgresEnvironment(self, tree, catalog, seam, watchesPointers),
  );
  const { functions, declarations } = program;
  const layer = symbols.treeFunctions().filter(isInTranslatedLayer);

  for (const [name, node] of model.types) {
    const item = node.type === "EnumDeclaration" ? symbols.find(name, "", false) : undefined;
    if (typeof item === "object")
      program.types.resolve(program.writerFor(item), { kind: "named", name, trusted: false });
  }
  functions.handlingInterrupts = true;
  for (const item of layer)
    if (INTERRUPT_HANDLERS.includes(item.names[0])) tryToTranslate(program, item);
  functions.handlingInterrupts = false;
  functions.initializingMemory = true;
  const startUp = layer
    .filter(({ names }) => names[0].endsWith("ShmemInit"))
    .map((item) => tryToTranslate(program, item));
  functions.initializingMemory = false;

  (program.environment as PostgresEnvironment).settings.declareAll();
  const sql = new SqlFunctions(tree, program, catalog);
  sql.declareAll();

  // An adapter may call more of the model, which may in turn need more bridges.
  const displaced = displacedInSql(inputs);
  const bridged = new Set<string>();
  for (;;) {
    const used = program.model.used.size;
    const division = seam.divide(program.model.used, displaced);
    for (const name of division.bridged.filter((each) => !bridged.has(each))) {
      bridged.add(name);
      const prologue =
        name === "StartupReplicationSlots"
          ? `atomic(()=>{${REQUIRE_FIELDS}();${startUp.join("")}});`
          : "";
      const own = model.functions.get(name)!;
      const bySql = sql.callFromModel(name);
      declarations.push(
        bySql ? bridgeWith(own, bySql) : bridge(program, own, seam.targetOf(name)!, prologue),
      );
    }
    functions.translatePointedAt();
    if (program.model.used.size > used) continue;
    for (const name of division.missing) {
      const own = model.functions.get(name)!;
      const reason = quoted(
        `${own.source} of this tree has no ${name}(), which the rest of the server calls`,
      );
      declarations.push(bridgeWith(own, `untranslated(${reason});`));
    }
    return { program, division };
  }
}

/** `tree` has TREE_FILES and the files that patches touch. */
export function translateTree(tree: ReadonlyMap<string, string>, assets: Assets): Translation {
  const { version, number, base, changes } = versionOf(tree);
  const folded = withSettings(foldModel(assets, changes));
  const model = parseModel({ files: folded, origin: (range) => range });
  const symbols = readSymbols(tree, assets.adapters, model, number);
  const prelude = assets.model.find(({ name }) => name === PRELUDE)!;
  const inputs = {
    tree,
    prelude,
    model,
    catalog: catalogOf(folded),
    symbols,
    seam: new Seam(model, symbols),
  };

  let linked = link(inputs, false);
  const watched = watchedAmong(model, linked.program.pointedAt);
  // Only the first attempt shows which functions nothing calls, and which fields pointers lead to.
  for (const writer of symbols.reliedOn)
    if (!linked.program.functions.translated.has(writer)) symbols.uncalled.add(writer);
  if (watched.length > 0 || symbols.uncalled.size > 0) linked = link(inputs, watched.length > 0);
  const { program, division } = linked;
  if (watched.length > 0) program.declarations.push(storeThroughPointer(model, watched));
  program.declarations.push(requireFields(program, division, number));
  const translated = program.files(GLUE_FILE);
  const untag = (text: string): string =>
    text.replace(
      /@guc (\w+) (?!internal)(?![^\n]*\bpart\b)[^\n]*?(?= \*\/|\n)/g,
      (tag, name: string) =>
        hasSetting(tree, name) || /\binternal\b/.test(tag) ? tag : `${tag} part`,
    );
  return {
    version,
    base,
    changes: [...changes],
    files: withSettings([...editModel(folded, model, program, division, untag), ...translated]),
    translated: translated.map(({ name }) => name),
    gaps: program.lines.gaps,
    witnesses: (file, line) => program.lines.witnesses(file, line),
  };
}
