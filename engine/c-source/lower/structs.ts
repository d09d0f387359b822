import type { Declarator } from "../syntax/ast";
import { cannot, Untranslatable } from "../syntax/tokens";
import type { Program } from "./program";
import {
  heldAs,
  ignoredType,
  isAggregate,
  storedAs,
  type CType,
  type Field,
  type Struct,
} from "./types";

const IGNORED_FIELD: Field = { type: ignoredType, held: "number", ofModel: false };
/** A copy of these means nothing, and reading them would race with every locker. */
const NOT_COPIED = new Set(["LWLock", "slock_t", "ConditionVariable"]);

/**
 * A struct is the tree's own, the model's own, or shared: then the tree gives the fields, and those
 * that the model's interface lacks are added to it.
 */
export class Structs {
  /** For each shared struct, the declarations of the fields to add. */
  readonly additions = new Map<string, Map<string, string>>();
  /** For each shared struct, where the tree declares it, and with which fields. */
  readonly shared = new Map<string, { at: string; fields: string[] }>();
  private readonly byName = new Map<string, Struct>();
  private readonly bySyntax = new Map<Declarator[], Struct>();
  private readonly own: Struct[] = [];
  private readonly copied = new Set<Struct>();

  constructor(private readonly program: Program) {}

  ofModel(name: string): Struct {
    const { symbols, environment, types } = this.program;
    const item = environment.sharedStructs.has(name) ? symbols.ofTree(name) : undefined;
    if (item?.kind === "type" && !this.byName.has(name))
      types.named(this.program.writerFor(item), name, false);
    if (!this.byName.has(name)) {
      const struct = this.lazy(
        name,
        name,
        (field) => this.modelField(name, field),
        () => cannot(`the fields of ${name}`),
      );
      this.byName.set(name, struct);
    }
    return this.byName.get(name)!;
  }

  private modelField(struct: string, name: string): Field {
    const { model, environment } = this.program;
    const node = model.fieldsOf(struct).get(name);
    if (environment.ignoresField(struct, name, node !== undefined)) return IGNORED_FIELD;
    return node ? { ...model.see(node), ofModel: true } : cannot(`the field ${struct}.${name}`);
  }

  private lazy(
    name: string,
    interfaceName: string,
    find: Struct["field"],
    fieldNames: () => string[],
  ): Struct {
    const fields = new Map<string, Field>();
    const field = (key: string): Field => fields.get(key) ?? fields.set(key, find(key)).get(key)!;
    return { name, interfaceName, field, fieldNames };
  }

  define(file: string, given: string | null, declarators: Declarator[]): Struct {
    let struct = this.bySyntax.get(declarators);
    if (struct) return struct;
    const { program } = this;
    const name = given ?? "struct";
    const isShared =
      program.environment.sharedStructs.has(name) && program.model.model.types.has(name);
    const find = (key: string): Field => {
      const declarator = declarators.find((each) => each.name === key);
      if (!declarator)
        return isShared ? this.modelField(name, key) : cannot(`the field ${name}.${key}`);
      return this.treeField(file, name, declarator, isShared);
    };
    const interfaceName = isShared ? name : program.freshName(name);
    struct = this.lazy(name, interfaceName, find, () => declarators.map((each) => each.name));
    this.bySyntax.set(declarators, struct);
    if (isShared) {
      this.byName.set(name, struct);
      this.shared.set(name, { at: `${file}:${declarators[0]?.line}`, fields: struct.fieldNames() });
    } else this.own.push(struct);
    return struct;
  }

  private treeField(
    file: string,
    struct: string,
    { name, line, type: node }: Declarator,
    isShared: boolean,
  ): Field {
    const { program } = this;
    const declaredAt = `${file}:${line}`;
    const ofModel = isShared && program.model.fieldsOf(struct).has(name);
    if (!ofModel && program.environment.ignoresField(struct, name, false)) return IGNORED_FIELD;
    const type = program.types.resolve(program.writerFor({ file, line }), node);
    if (type.kind === "ignored") return IGNORED_FIELD;
    if (ofModel) {
      const { type: there, held } = this.modelField(struct, name);
      const fits =
        isAggregate(type) || isAggregate(there) ? storedAs(type) === storedAs(there) : true;
      return fits
        ? { type, held, ofModel, declaredAt }
        : cannot(`${struct}.${name} with this type`);
    }
    this.requireStorable(type, [struct]);
    if (!isShared) return { type, held: heldAs(type), ofModel, declaredAt };
    const added = this.additions.get(struct) ?? new Map<string, string>();
    this.additions.set(struct, added.set(name, `${name}: ${storedAs(type)};`));
    return {
      type,
      held: heldAs(type),
      ofModel,
      declaredAt,
      unreadable: program.symbols.distrust(name, true),
    };
  }

  /** No struct may contain itself. */
  private requireStorable(type: CType, within: string[]): void {
    storedAs(type);
    if (type.kind === "array") {
      if (type.length === "") cannot("an array without a length");
      this.requireStorable(type.of, within);
    } else if (type.kind === "struct" && this.own.includes(type.struct)) {
      if (within.includes(type.struct.name)) cannot("a struct that contains itself");
      this.program.nested(() => this.storedFields(type.struct));
    }
  }

  private storedFields(struct: Struct): [string, Field][] {
    const { program } = this;
    return [...new Set(struct.fieldNames())].flatMap((name): [string, Field][] => {
      if (name === "" || program.isAdaptedAway(struct, name)) return [];
      try {
        const field = struct.field(name);
        return field.type.kind === "ignored" ? [] : [[name, field]];
      } catch (error) {
        if (error instanceof Untranslatable) return [];
        throw error;
      }
    });
  }

  /** A statement that assigns one struct to another. */
  copy(struct: Struct, target: string, source: string): string {
    if (this.copiedFields(struct).length === this.program.model.fieldsOf(struct.interfaceName).size)
      return `copy(${target},${source});`;
    this.copied.add(struct);
    return `Copy${struct.interfaceName}(${target},${source});`;
  }

  private copiedFields({ interfaceName }: Struct): string[] {
    const { model } = this.program;
    return [...model.fieldsOf(interfaceName)].flatMap(([name, node]) =>
      NOT_COPIED.has(model.see(node).held) ? [] : name,
    );
  }

  /** Once all functions are translated. */
  declarations(): string[] {
    const texts: string[] = [];
    // Resolving a field can define further structs, which this loop then reaches too.
    for (const struct of this.own) {
      const fields = this.storedFields(struct).map(
        ([name, { type }]) => `${name}: ${storedAs(type)};`,
      );
      texts.push(`interface ${struct.interfaceName} {${fields.join("")}}`);
    }
    for (const struct of this.copied) {
      const type = struct.interfaceName;
      const names = [...this.copiedFields(struct), ...(this.additions.get(type)?.keys() ?? [])];
      const copies = names.map((name) =>
        isAggregate(struct.field(name).type)
          ? `copy(target.${name},source.${name});`
          : `target.${name}=source.${name};`,
      );
      texts.push(
        `/** @atomic @helper */\nfunction Copy${type}(target: ${type}, source: ${type}): void {${copies.join("")}}`,
      );
    }
    return texts;
  }
}
