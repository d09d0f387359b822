import type { Catalog } from "../../core/catalog";
import { SHARED_STRUCTS } from "../layers";
import type { FunctionWriter } from "../lower/function-writer";
import type { Environment, Program } from "../lower/program";
import type { CType } from "../lower/types";
import type { Place, Value } from "../lower/value";
import type { Item } from "../syntax/source-file";
import { GeneratedNames } from "./generated-names";
import { isIgnoredName } from "./read-tree";
import { baseName, type Seam } from "./seam";
import { Settings } from "./settings";

/** What a translation has to know of PostgreSQL and its model. */
export class PostgresEnvironment implements Environment {
  readonly sharedStructs = SHARED_STRUCTS;
  readonly settings: Settings;
  private readonly generated: GeneratedNames;

  constructor(
    private readonly program: Program,
    tree: ReadonlyMap<string, string>,
    private readonly catalog: Catalog,
    private readonly seam: Seam,
    readonly watchesPointers: boolean,
  ) {
    this.settings = new Settings(tree, program, catalog.settings);
    this.generated = new GeneratedNames(tree, program);
  }

  ignoresField(struct: string, field: string, wholly: boolean): boolean {
    return isIgnoredName(`${struct}.${field}`, wholly);
  }

  lookUp(f: FunctionWriter, name: string): Value | undefined {
    return this.generated.lookUp(name, f.where) ?? this.settings.defaultOf(f, name);
  }

  setting(variable: string, type: CType): Place | undefined {
    return this.settings.placeOf(variable, type);
  }

  attachesMemory({ names }: Item): boolean {
    return /Shmem(Init|Request|Attach)$/.test(names[0]);
  }

  nameOf(item: Item): string {
    const [name] = item.names;
    return this.seam.replaced.get(name) === item ? name : this.program.freshName(name, true);
  }

  tagsOf(item: Item): string {
    if (this.program.isAdapter(item.file) || item.file.endsWith(".h")) return "@helper";
    const role = this.catalog.routines.get(item.names[0])?.role;
    const landmark = role && role !== "helper" && role;
    return `@source ${baseName(item.file).replace(/[^\w.-]/g, "")}${landmark ? ` @landmark ${landmark}` : ""}`;
  }
}
