import type { SourceFile } from "../../core/assets";
import type { Catalog, ProcessType, Routine, SettingSpec, SqlFunction } from "../../core/catalog";
import { groupBy } from "../../core/collections";
import { InputError } from "../../core/diagnostics";
import { scanDeclarations, type Scanned, tagText } from "./scan";
import { readSetting } from "./setting-tags";
import { readRow, readSqlFunction, readView } from "./sql-tags";
import { TagReader } from "./tag-reader";

interface ScannedFile {
  declarations: Scanned[];
  routines: Routine[];
  /** The callee and the text, of calls whose first argument declares a name. */
  literals: [callee: string, text: string][];
}

const NAMING_CALL =
  /\b(INJECTION_POINT|IS_INJECTION_POINT_ATTACHED|violation|countCost)\(\s*["']([^"'\n]+)["']/g;
const KEPT_FILES = 600;

const scannedFiles = new Map<string, ScannedFile>();
const catalogs = new WeakMap<SourceFile[], Catalog>();

/** Builds share most of their files, so each text is scanned once. */
function scanOnce(file: SourceFile): ScannedFile {
  const key = `${file.name}\n${file.text}`;
  let scanned = scannedFiles.get(key);
  if (!scanned) {
    if (scannedFiles.size >= KEPT_FILES) scannedFiles.clear();
    const declarations = scanDeclarations(file);
    const source = /@source ([\w./-]+)/.exec(file.text)?.[1] ?? null;
    scanned = {
      declarations,
      routines: declarations
        .filter(({ keyword }) => keyword === "function")
        .map((declaration) => routineOf(declaration, source)),
      literals: [...file.text.matchAll(NAMING_CALL)].map(([, callee, text]) => [callee, text]),
    };
    scannedFiles.set(key, scanned);
  }
  return scanned;
}

/** What these files declare. Of two tags for one name, the later wins. Throws InputError. */
export function catalogOf(files: SourceFile[]): Catalog {
  if (!catalogs.has(files)) catalogs.set(files, collect(files, readTags));
  return catalogs.get(files)!;
}

/** The names of many builds together, from the unfolded model and patch files. It skips faulty tags. */
export function unionCatalog(files: SourceFile[]): Catalog {
  return collect(files, (declarations, word, read) =>
    declarations.flatMap((declaration) => {
      try {
        return readTags([declaration], word, read);
      } catch (error) {
        if (error instanceof InputError) return [];
        throw error;
      }
    }),
  );
}

/** With the parts of settings, which the catalog leaves out. */
export function storedSettings(files: SourceFile[]): SettingSpec[] {
  const declarations = files
    .filter(({ text }) => text.includes("@guc"))
    .flatMap((file) => scanOnce(file).declarations);
  return [...byName(readTags(declarations, "guc", readSetting)).values()];
}

function readTags<T>(declarations: Scanned[], word: string, read: (tag: TagReader) => T): T[] {
  const found: T[] = [];
  for (const declaration of declarations) {
    for (const tag of declaration.tags)
      if (tag.word === word) found.push(read(new TagReader(declaration, word, tag.text)));
  }
  return found;
}

function byName<T extends { name: string }>(items: T[]): Map<string, T> {
  return new Map(items.map((item) => [item.name, item]));
}

function collect(files: SourceFile[], readAll: typeof readTags): Catalog {
  const scanned = files.map(scanOnce);
  const declarations = scanned.flatMap((file) => file.declarations);
  const tagged = declarations.filter(({ tags }) => tags.length > 0);
  const interfaces = (wanted: string): Scanned[] =>
    declarations.filter(({ keyword, name }) => name === wanted && keyword === "interface");
  const literals = scanned.flatMap((file) => file.literals);
  const passedTo = (...callees: string[]): string[] => [
    ...new Set(literals.filter(([callee]) => callees.includes(callee)).map(([, text]) => text)),
  ];
  const functions = readAll(tagged, "sql", (tag) => readSqlFunction(tag, interfaces));
  const processes = [...byName(readAll(tagged, "process", readProcess)).values()];
  return {
    functions: new Map(
      [...groupBy(functions, ({ name }) => name)].map(([name, all]) => [name, overloads(all)]),
    ),
    views: byName(readAll(tagged, "view", (tag) => readView(tag, interfaces))),
    settings: byName(readAll(tagged, "guc", readSetting).filter(({ part }) => !part)),
    processes: byName(processes.sort((a, b) => a.order - b.order)),
    // A patch file repeats the functions that it changes, so here the first wins.
    routines: byName(scanned.flatMap((file) => file.routines).toReversed()),
    slotFacts: readAll(tagged, "facts", (tag) => readRow(tag, interfaces)).at(-1) ?? [],
    injectionPoints: passedTo("INJECTION_POINT", "IS_INJECTION_POINT_ATTACHED"),
    invariants: passedTo("violation"),
    costs: passedTo("countCost"),
  };
}

function overloads(all: SqlFunction[]): SqlFunction[] {
  return [...new Map(all.map((each) => [each.parameters.length, each])).values()].sort(
    (a, b) => a.parameters.length - b.parameters.length,
  );
}

function readProcess(tag: TagReader): ProcessType {
  tag.standsOn("function");
  const { name: entry, help } = tag.declaration;
  const name = tag.name();
  const found: ProcessType = {
    name,
    backendType: name,
    kind: null,
    entry,
    on: "node",
    when: [],
    naps: null,
    order: Number.MAX_SAFE_INTEGER,
    help,
  };
  tag.options({
    type: () => (found.backendType = tag.text()),
    kind: () => (found.kind = tag.name()),
    on: () => (found.on = tag.oneOf(["node", "standby", "follower"])),
    when: () => (found.when = tag.several(() => tag.name())),
    naps: () => (found.naps = tag.name()),
    order: () => (found.order = tag.integer()),
  });
  return found;
}

function landmarkRole(word: string | undefined): Routine["role"] {
  if (word === undefined) return null;
  return word === "inlined" || word === "reader" ? word : "kept";
}

function routineOf(declaration: Scanned, fileSource: string | null): Routine {
  const { name, file, help } = declaration;
  const word = (tag: string): string | undefined => tagText(declaration, tag)?.split(" ", 1)[0];
  const records = Number.parseInt(word("wal") ?? "", 10);
  return {
    name,
    file: file.name,
    source: word("source") ?? fileSource,
    help,
    holdable: word("invariant") === undefined && word("observer") === undefined,
    role: word("helper") === undefined ? landmarkRole(word("landmark")) : "helper",
    walRecords: records >= 0 ? Math.min(records, 1000) : null,
    takesXid: word("xid") !== undefined,
  };
}
