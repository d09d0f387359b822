import type * as ast from "@babel/types";
import { arithmetic, resultType } from "./arithmetic";
import { Interner } from "./interner";
import type { Model, TypeDeclaration } from "./model";
import { refuse, refuseName, refuseSyntax, tagOf } from "./syntax";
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
  private readonly unfilled = new Map<StructType, ast.TSInterfaceDeclaration>();
  private readonly inProgress = new Set<ast.Node>();

  constructor(
    readonly model: Model,
    private readonly capacityOf: (name: string) => number | undefined,
  ) {
    for (const [name, value] of builtInConstants) {
      this.constants.set(name, { value, type: types.numberType });
    }
  }

  annotated(annotation: ast.Node | null | undefined, owner: ast.Node): Type {
    if (annotation?.type !== "TSTypeAnnotation") refuse(owner, "this needs a type annotation");
    return this.type(annotation.typeAnnotation);
  }

  type(node: ast.TSType): Type {
    const type = this.shallowType(node);
    if (this.inProgress.size === 0) for (const struct of this.unfilled.keys()) this.fill(struct);
    return type;
  }

  /** Structs may refer to each other, so their fields are filled in only when a size is needed. */
  private shallowType(node: ast.TSType): Type {
    switch (node.type) {
      case "TSNumberKeyword":
        return types.numberType;
      case "TSBooleanKeyword":
        return types.booleanType;
      case "TSStringKeyword":
        return types.nameType;
      case "TSVoidKeyword":
      case "TSNeverKeyword":
        return types.voidType;
      case "TSLiteralType":
        return this.requireConstant(node.literal).type;
      case "TSParenthesizedType":
        return this.shallowType(node.typeAnnotation);
      case "TSUnionType":
        return this.union(node);
      case "TSTypeReference":
        if (node.typeName.type !== "Identifier") refuseSyntax(node.typeName);
        return node.typeName.name === "FixedArray" ? this.array(node) : this.named(node.typeName);
      default:
        refuseSyntax(node);
    }
  }

  private union(node: ast.TSUnionType): Type {
    const parts = node.types.filter((part) => part.type !== "TSNullKeyword");
    const [first, ...rest] = parts.map((part) => this.shallowType(part));
    const nullable = parts.length < node.types.length;
    if (first && rest.every((type) => type === first)) {
      if (!nullable) return first;
      if (types.isAggregate(first)) return { kind: "reference", target: first, nullable };
    }
    refuse(node, "a union is a struct or null, or literals of one type");
  }

  private array(node: ast.TSTypeReference): ArrayType {
    const [elementNode, sizeNode] = node.typeParameters?.params ?? [];
    let length: ast.Node | undefined;
    if (sizeNode?.type === "TSTypeQuery") length = sizeNode.exprName;
    if (sizeNode?.type === "TSLiteralType") length = sizeNode.literal;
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

  private sized(node: ast.TSType): Type {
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

  private declared(node: TypeDeclaration): Type {
    if (node.type === "TSTypeAliasDeclaration") {
      return this.guarded(node.id, () => this.shallowType(node.typeAnnotation));
    }
    if (node.type === "TSEnumDeclaration")
      return this.guarded(node.id, () => this.enumeration(node));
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

  private enumeration(node: ast.TSEnumDeclaration): EnumType {
    const members = new Map<string, number>();
    let next = 0;
    for (const { id, initializer } of node.members) {
      if (initializer) next = this.requireConstant(initializer).value;
      members.set(id.type === "Identifier" ? id.name : id.value, next++);
    }
    return { kind: "enum", name: node.id.name, members };
  }

  private fill(struct: StructType): void {
    const node = this.unfilled.get(struct);
    if (!node) return;
    if (node.extends?.length) refuse(node.extends[0], "embed the other struct as a field instead");
    this.guarded(node.id, () => {
      for (const member of node.body.body) {
        if (
          member.type !== "TSPropertySignature" ||
          member.key.type !== "Identifier" ||
          !member.typeAnnotation
        ) {
          refuse(member, "a field is a name and a type");
        }
        const { name } = member.key;
        if (struct.fields.has(name)) refuse(member.key, `"${name}" is declared twice`);
        const type = this.sized(member.typeAnnotation.typeAnnotation);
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
        if (node.object.type !== "Identifier" || node.property.type !== "Identifier")
          return undefined;
        return this.member(node.object, node.property);
      case "TSAsExpression": {
        const inner = this.constant(node.expression);
        const type = this.type(node.typeAnnotation);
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
      constant = this.guarded(id, () => this.requireConstant(declaration.node.init!));
      if (id.typeAnnotation) {
        const type = types.asWord(this.annotated(id.typeAnnotation, id));
        if (!types.isAssignable(constant.type, type))
          refuse(id, `this is not a ${types.typeName(type)}`);
        constant = { value: constant.value, type };
      }
    }
    if (constant) this.constants.set(name, constant);
    return constant;
  }

  member(owner: ast.Identifier, member: ast.Identifier): Constant | undefined {
    if (this.model.types.get(owner.name)?.type !== "TSEnumDeclaration") return undefined;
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
