import type * as ast from "../../syntax/ast";
import { arithmetic, resultType } from "./arithmetic";
import { Interner } from "./interner";
import type { Model } from "./model";
import { refuse, refuseName, refuseSyntax } from "../../syntax/refusals";
import { tagOf } from "../../syntax/source";
import * as types from "./types";
import type { ArrayType, EnumType, StructType, Type, WordType } from "./types";
import { builtInConstants, maxWords } from "./vocabulary";

export interface Constant {
  value: number;
  type: WordType;
}

function emptyStruct(name: string, size: number): StructType {
  return { kind: "struct", name, fields: new Map(), size, labelOffset: null, storage: 0 };
}

/** Resolves a model's types and constants for the capacities of one scenario. */
export class Definitions {
  /** Every string of the model and the scenario. A Name is an index into this. */
  readonly names = new Interner("");
  readonly lwlock = emptyStruct("LWLock", 1);
  readonly spinlock = emptyStruct("slock_t", 1);
  private readonly types = new Map<string, Type>([
    ["number", types.numberType],
    ["boolean", types.booleanType],
    ["string", types.nameType],
    ["void", types.voidType],
    ["never", types.voidType],
    ["XLogRecPtr", types.lsnType],
    ["TransactionId", types.xidType],
    ["Pid", types.pidType],
    ["Name", types.nameType],
    ["CString", types.cStringType],
    ["CInt64", types.wideType],
    ["Capacity", types.numberType],
    ["LWLockMode", types.numberType],
    ["LWLock", this.lwlock],
    ["slock_t", this.spinlock],
  ]);
  private readonly constants = new Map<string, Constant>();
  private readonly arrays: ArrayType[] = [];
  private readonly unfilled = new Map<StructType, ast.InterfaceDeclaration>();
  private readonly inProgress = new Set<ast.Node>();

  constructor(
    readonly model: Model,
    private readonly capacityOf: (name: string) => number | undefined,
  ) {
    for (const [name, value] of builtInConstants) {
      this.constants.set(name, { value, type: types.numberType });
    }
  }

  annotated(annotation: ast.Type | null, owner: ast.Node): Type {
    return this.type(annotation ?? refuse(owner, "this needs a type annotation"));
  }

  type(node: ast.Type): Type {
    const type = this.shallowType(node);
    if (this.inProgress.size === 0) for (const struct of this.unfilled.keys()) this.fill(struct);
    return type;
  }

  /** Structs may refer to each other, so their fields are filled in only when a size is needed. */
  private shallowType(node: ast.Type): Type {
    switch (node.type) {
      case "LiteralType":
        return this.requireConstant(node.literal).type;
      case "UnionType":
        return this.union(node);
      case "TypeReference":
        return node.id.name === "FixedArray" ? this.array(node) : this.named(node.id);
      default:
        refuseSyntax(node);
    }
  }

  private union(node: ast.UnionType): Type {
    const parts = node.types.filter(
      (part) => part.type !== "TypeReference" || part.id.name !== "null",
    );
    const [first, ...rest] = parts.map((part) => this.shallowType(part));
    const nullable = parts.length < node.types.length;
    if (first && rest.every((type) => type === first)) {
      if (!nullable) return first;
      if (types.isAggregate(first)) return { kind: "reference", target: first, nullable };
    }
    refuse(node, "a union is a struct or null, or literals of one type");
  }

  private array(node: ast.TypeReference): ArrayType {
    const [elementNode, sizeNode] = node.typeArguments ?? [];
    let length: ast.Node | undefined;
    if (sizeNode?.type === "TypeQuery") length = sizeNode.id;
    if (sizeNode?.type === "LiteralType") length = sizeNode.literal;
    if (!length) refuse(node, "write FixedArray<T, 4> or FixedArray<T, typeof CONSTANT>");
    const element = this.sized(elementNode);
    const count = this.requireConstant(length).value;
    const size = count * types.sizeOf(element);
    if (count < 0 || size > maxWords) refuse(node, `an array holds 0 to ${maxWords} words`);
    const key = types.typeName(element);
    let array = this.arrays.find(
      (other) =>
        other.length === count &&
        (other.element === element ||
          (other.element.kind === element.kind &&
            types.typeName(other.element) === key &&
            !("format" in element))),
    );
    if (!array)
      this.arrays.push((array = { kind: "array", element, length: count, size, storage: 0 }));
    return array;
  }

  private sized(node: ast.Type): Type {
    const type = this.shallowType(node);
    if (type.kind === "struct") this.fill(type);
    return type;
  }

  private named(id: ast.Identifier): Type {
    let type = this.types.get(id.name);
    if (!type) {
      const declaration = this.model.types.get(id.name);
      if (!declaration)
        refuseName(id, "type", id.name, [...this.types.keys(), ...this.model.types.keys()]);
      this.types.set(id.name, (type = this.declared(declaration)));
    }
    return type;
  }

  private declared(node: ast.TypeDeclaration): Type {
    if (node.type === "TypeAliasDeclaration") {
      return this.guarded(node.id, () => this.shallowType(node.annotation));
    }
    if (node.type === "EnumDeclaration") return this.guarded(node.id, () => this.enumeration(node));
    const struct = emptyStruct(node.id.name, 0);
    this.unfilled.set(struct, node);
    return struct;
  }

  private guarded<T>(id: ast.Identifier, resolve: () => T): T {
    if (this.inProgress.has(id)) refuse(id, `"${id.name}" is defined in terms of itself`);
    this.inProgress.add(id);
    const result = resolve();
    this.inProgress.delete(id);
    return result;
  }

  private enumeration(node: ast.EnumDeclaration): EnumType {
    const members = new Map<string, number>();
    let next = 0;
    for (const { name, initializer } of node.members) {
      if (initializer) next = this.requireConstant(initializer).value;
      members.set(name, next++);
    }
    return { kind: "enum", name: node.id.name, members };
  }

  private fill(struct: StructType): void {
    const node = this.unfilled.get(struct);
    if (!node) return;
    this.guarded(node.id, () => {
      for (const member of node.fields) {
        const { name } = member.id;
        if (struct.fields.has(name)) refuse(member.id, `"${name}" is declared twice`);
        const type = this.sized(member.annotation);
        const waitEvent = type === this.lwlock ? tagOf(member, "event") : undefined;
        struct.fields.set(name, { name, offset: struct.size, type, waitEvent });
        struct.size += types.sizeOf(type);
      }
    });
    if (struct.size > maxWords) refuse(node.id, `a struct holds at most ${maxWords} words`);
    struct.size ||= 1;
    this.unfilled.delete(struct);
    const label = tagOf(node, "label");
    if (label)
      struct.labelOffset =
        labelOffset(struct, label) ?? refuse(node.id, `@label ${label} is not a Name field`);
  }

  requireConstant(node: ast.Node): Constant {
    const constant = this.constant(node);
    if (constant) return constant;
    if (node.type !== "Identifier") refuse(node, "this must be a constant");
    refuseName(node, "constant", node.name, this.constantNames());
  }

  /** The value of a top-level constant expression, or undefined if it is not one. */
  constant(node: ast.Node): Constant | undefined {
    switch (node.type) {
      case "NumericLiteral":
        if (node.value !== (node.value | 0)) refuse(node, "numbers are 32-bit integers");
        return { value: node.value, type: types.numberType };
      case "BooleanLiteral":
        return { value: Number(node.value), type: types.booleanType };
      case "StringLiteral":
        return { value: this.names.idOf(node.value), type: types.nameType };
      case "NullLiteral":
        return { value: 0, type: types.nullType };
      case "Identifier":
        return this.namedConstant(node.name);
      case "MemberExpression":
        return node.object.type === "Identifier"
          ? this.member(node.object, node.property)
          : undefined;
      case "AsExpression": {
        const inner = this.constant(node.expression);
        const type = this.type(node.annotation);
        return inner && types.isNumeric(type)
          ? { value: inner.value, type: types.asWord(type) }
          : inner;
      }
      case "UnaryExpression": {
        const inner = node.operator === "-" ? this.constant(node.argument) : undefined;
        return inner && { value: -inner.value | 0, type: types.numberType };
      }
      case "BinaryExpression": {
        const operator = arithmetic.get(node.operator);
        const [left, right] = [this.constant(node.left), this.constant(node.right)];
        if (!operator || !left || !right) return undefined;
        const type = resultType(node.operator, left.type, right.type);
        return { value: operator.apply(left.value, right.value), type };
      }
      default:
        return undefined;
    }
  }

  constantNames(): string[] {
    return [...builtInConstants.keys(), ...this.model.values.keys()];
  }

  namedConstant(name: string): Constant | undefined {
    let constant = this.constants.get(name);
    const declaration = this.model.values.get(name);
    if (constant || !declaration) return constant;
    if (declaration.kind === "member") {
      const { owner, node } = declaration;
      constant = this.member(owner, node) ?? refuse(owner, `"${owner.name}" is not an enum`);
    } else if (declaration.kind === "capacity") {
      const value =
        this.capacityOf(name) ??
        refuse(declaration.node, `the lab has no capacity "${name}"; use a constant`);
      constant = { value, type: types.numberType };
    } else if (declaration.kind === "constant") {
      const id = declaration.node.id as ast.Identifier;
      const { annotation } = declaration.node;
      constant = this.guarded(id, () => this.requireConstant(declaration.node.init!));
      if (annotation) {
        const type = types.asWord(this.type(annotation));
        if (!types.isAssignable(constant.type, type))
          refuse(id, `this is not a ${types.typeName(type)}`);
        constant = { value: constant.value, type };
      }
    }
    if (constant) this.constants.set(name, constant);
    return constant;
  }

  member(owner: ast.Identifier, member: ast.Identifier): Constant | undefined {
    if (this.model.types.get(owner.name)?.type !== "EnumDeclaration") return undefined;
    const type = this.named(owner) as EnumType;
    const value =
      type.members.get(member.name) ??
      refuseName(member, "member", member.name, type.members.keys());
    return { value, type };
  }
}

function labelOffset(struct: StructType, path: string): number | undefined {
  let type: Type = struct;
  let offset = 0;
  for (const name of path.split(".")) {
    const field: types.Field | undefined =
      type.kind === "struct" ? type.fields.get(name) : undefined;
    if (!field) return undefined;
    offset += field.offset;
    type = field.type;
  }
  return type.kind === "name" ? offset : undefined;
}
