import type { Declarator, Enumerator, TypeSyntax } from "../syntax/ast";
import type { Item } from "../syntax/source-file";
import { cannot, Untranslatable } from "../syntax/tokens";
import { lowerInteger } from "./expressions";
import type { Binding, FunctionWriter } from "./function-writer";
import { constant, type Integer } from "./integers";
import type { Program } from "./program";
import {
  charType,
  ignoredType,
  intType,
  keywordType,
  pointerTo,
  stringType,
  unsignedType,
} from "./types";
import type { CType, FunctionType } from "./types";

const LONGEST_ARRAY = 4096;
const SHOWN_BY_NAME = new Set(["XLogRecPtr", "TransactionId"]);

/** Turns the syntax of types into types. One that cannot be had is an error only when it is used. */
export class TypeResolver {
  /** The tree's members for the enums that the model has too. */
  readonly sharedEnums = new Map<string, Map<string, Integer>>();
  private readonly ofItems = new Map<Item, Map<string, CType>>();
  private readonly members = new Map<Enumerator[], Map<string, Integer>>();

  constructor(private readonly program: Program) {}

  /** `alias` is the name that a typedef is giving it. */
  resolve(f: FunctionWriter, node: TypeSyntax, alias?: string): CType {
    try {
      return this.program.nested(() => this.strictly(f, node, alias));
    } catch (error) {
      if (error instanceof Untranslatable) return { kind: "unknown", what: error.reason };
      throw error;
    }
  }

  private strictly(f: FunctionWriter, node: TypeSyntax, alias?: string): CType {
    switch (node.kind) {
      case "named":
        return keywordType(node.name) ?? this.named(f, node.name, node.trusted);
      case "pointer": {
        const to = this.resolve(f, node.to);
        return to.kind === "ignored" ? to : pointerTo(to);
      }
      case "array": {
        const of = this.resolve(f, node.of);
        if (!node.length)
          return of === charType ? this.arrayOf(of, 0) : { kind: "array", of, length: "" };
        if (node.length.kind === "model")
          return { kind: "array", of, length: `typeof ${node.length.name}` };
        const length = f.aside(() => lowerInteger(f, node.length!)).result.constant;
        return this.arrayOf(of, Number(length ?? cannot("an array whose length is no constant")));
      }
      case "function":
        if (node.variadic) cannot("a function with a variable number of arguments");
        return {
          kind: "function",
          result: this.resolve(f, node.result),
          parameters: this.parameters(f, node.parameters),
        };
      case "struct":
        if (!node.fields) return this.tagged(f, "struct", node.tag!);
        return {
          kind: "struct",
          struct: this.program.structs.define(f.scopeFile, alias ?? node.tag, node.fields),
        };
      case "enum":
        return node.members
          ? this.enumeration(f, node.members, alias)
          : this.tagged(f, "enum", node.tag!);
      case "unsupported":
        cannot(node.what);
    }
  }

  arrayOf(of: CType, length: number): CType {
    if (of === charType) return { kind: "text", size: length, isArray: true };
    if (of.kind === "ignored") return of;
    if (length < 1 || length > LONGEST_ARRAY) cannot(`an array of ${length} elements`);
    return { kind: "array", of, length: String(length) };
  }

  private parameters(f: FunctionWriter, declarators: Declarator[]): FunctionType["parameters"] {
    return declarators.map(({ name, type: node }) => {
      const type = this.resolve(f, node);
      if (type.kind === "text" && type.isArray) return { name, type: stringType };
      if (type.kind === "function") return { name, type: pointerTo(type) };
      return { name, type: type.kind === "array" ? pointerTo(type.of) : type };
    });
  }

  private tagged(f: FunctionWriter, keyword: string, tag: string): CType {
    const item = this.program.symbols.find(`${keyword} ${tag}`, f.scopeFile, true);
    if (typeof item !== "object" || item.kind === "macro") return this.named(f, tag, false);
    return this.declaredBy(item).get("") ?? cannot(`the type ${tag}`);
  }

  named(f: FunctionWriter, name: string, trusted: boolean): CType {
    const local = f.lookUp(name);
    if (local && "type" in local) return local.type;
    if (name === "NameData") return { kind: "text", size: 64, isArray: false };
    const symbol = this.program.symbols.find(name, f.scopeFile, trusted);
    if (symbol === "ignored") return ignoredType;
    if (symbol?.kind !== "type")
      return this.program.model.named(name)?.type ?? cannot(`the type ${name}`);
    this.program.lines.noteUse(`${symbol.file}:${symbol.line}`, f.where);
    const type = this.declaredBy(symbol).get(name) ?? cannot(`the type ${name}`);
    return type.kind === "integer" && SHOWN_BY_NAME.has(name) ? { ...type, shownAs: name } : type;
  }

  /** By name, and under "" the struct or enum that it defines. */
  private declaredBy(item: Item): Map<string, CType> {
    let types = this.ofItems.get(item);
    if (types) return types;
    const { base, declarators } = this.program.parse(item);
    this.ofItems.set(item, (types = new Map()));
    const f = this.program.writerFor(item);
    const alias =
      item.kind === "type" ? declarators.find(({ type }) => type === base)?.name : undefined;
    const defined = this.resolve(f, base, alias);
    types.set("", defined);
    for (const { name, type } of declarators)
      types.set(name, type === base ? defined : this.resolve(f, type));
    return types;
  }

  private enumeration(f: FunctionWriter, members: Enumerator[], name?: string): CType {
    const values = this.enumerators(f, members);
    const type = [...values.values()].some((value) => value.constant! < 0n)
      ? intType
      : unsignedType;
    if (!name || this.program.isAdapter(f.scopeFile)) return type;
    if (this.program.model.model.types.get(name)?.type === "EnumDeclaration") {
      this.sharedEnums.set(name, values);
      return { ...type, shownAs: name };
    }
    const shownAs = this.program.freshName(name);
    const list = [...values].map(([member, { code }]) => `${member}=${code}`);
    this.program.declarations.push(`enum ${shownAs} {${list.join(",")}}`);
    return { ...type, shownAs };
  }

  enumerators(f: FunctionWriter, members: Enumerator[]): Map<string, Integer> {
    let values = this.members.get(members);
    if (values) return values;
    this.members.set(members, (values = new Map()));
    let next = 0n;
    const earlier = new Map<string, Binding>(f.scopes.flatMap((scope) => [...scope]));
    for (const { name, value } of members) {
      const given =
        value && f.apart(f.scopeFile, earlier, () => f.aside(() => lowerInteger(f, value)).result);
      if (given) next = given.constant ?? cannot("an enum's member that is no constant");
      if (values.has(name) || next !== BigInt.asIntN(32, next)) cannot(`the enum's member ${name}`);
      values.set(name, constant(next++));
      earlier.set(name, { value: values.get(name)! });
    }
    return values;
  }
}
