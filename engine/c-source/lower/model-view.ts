import type * as ast from "@babel/types";
import type { Model } from "../../checker/compiler/model";
import { parseFile } from "../../checker/compiler/syntax";
import type { SourceFile } from "../../core/assets";
import {
  boolType,
  intType,
  pointerTo,
  sizeType,
  stringType,
  unsignedType,
  voidType,
} from "./types";
import type { CType, Held, Struct } from "./types";

/** A type of the model, as C sees it. */
export interface Seen {
  type: CType;
  held: Held;
}

export interface Signature {
  /** A `callback` is a condition that the machine asks again. A `message` is only for people. */
  parameters: (Seen & { name: string; form: "plain" | "callback" | "message" })[];
  required: number;
  result: Seen;
  isPrimitive: boolean;
}

const NUMBERS = new Map<string, CType>([
  ["XLogRecPtr", sizeType],
  ["XLogSegNo", sizeType],
  ["TransactionId", unsignedType],
  ["TimeLineID", unsignedType],
  ["Oid", unsignedType],
  ["Pid", intType],
  ["LWLockMode", intType],
  ["Capacity", intType],
]);
const number: Seen = { type: intType, held: "number" };

/** The model's declarations, with the types that translated C uses them by. */
export class ModelView {
  /** The functions that translated code calls. */
  readonly used = new Set<string>();
  private readonly primitives = new Map<string, ast.TSDeclareFunction>();
  private readonly primitiveValues = new Set<string>();

  constructor(
    readonly model: Model,
    prelude: SourceFile,
    private readonly structOf: (name: string) => Struct,
  ) {
    for (const node of parseFile(prelude).body) {
      if (node.type === "TSDeclareFunction") this.primitives.set(node.id!.name, node);
      if (node.type === "VariableDeclaration")
        this.primitiveValues.add((node.declarations[0].id as ast.Identifier).name);
    }
  }

  declares(name: string): boolean {
    const { functions, types, values } = this.model;
    return [functions, types, values, this.primitives, this.primitiveValues].some((table) =>
      table.has(name),
    );
  }

  signature(name: string): Signature | undefined {
    const node = this.model.functions.get(name)?.node ?? this.primitives.get(name);
    if (!node) return undefined;
    const parameters = node.params.map((parameter): Signature["parameters"][number] => {
      const id = (
        parameter.type === "AssignmentPattern" ? parameter.left : parameter
      ) as ast.Identifier;
      const type = annotationOf(id);
      if (type?.type === "TSFunctionType")
        return { ...this.see(annotationOf(type)), name: id.name, form: "callback" };
      const form = type?.type === "TSStringKeyword" ? "message" : "plain";
      const fallback = parameter.type === "AssignmentPattern" ? parameter.right : undefined;
      return { ...(type ? this.passed(type) : this.seeValue(fallback)), name: id.name, form };
    });
    return {
      parameters,
      required: node.params.filter((each) => each.type === "Identifier" && !each.optional).length,
      result: this.passed((node.returnType as ast.TSTypeAnnotation).typeAnnotation),
      isPrimitive: !this.model.functions.has(name),
    };
  }

  private passed(node: ast.TSType): Seen {
    const seen = this.see(node);
    return seen.type.kind === "struct" ? { ...seen, type: pointerTo(seen.type) } : seen;
  }

  /** `isVariable` is false for a constant. */
  value(name: string): (Seen & { isVariable: boolean; isShared: boolean }) | undefined {
    const declaration = this.model.values.get(name);
    const fixed = { isVariable: false, isShared: false };
    if (!declaration) return this.primitiveValues.has(name) ? { ...number, ...fixed } : undefined;
    if (declaration.kind === "member")
      return { type: intType, held: declaration.owner.name, ...fixed };
    const { id, init } = declaration.node;
    if (declaration.kind === "storage") {
      const [type] = (init as ast.CallExpression).typeParameters!.params as ast.TSType[];
      return { ...this.see(type), isVariable: true, isShared: true };
    }
    const type = annotationOf(id as ast.Identifier);
    const seen = type ? this.see(type) : this.seeValue(init);
    return { ...seen, ...fixed, isVariable: declaration.kind === "variable" };
  }

  fieldsOf(name: string): Map<string, ast.TSType> {
    const node = this.model.types.get(name);
    const members = node?.type === "TSInterfaceDeclaration" ? node.body.body : [];
    return new Map(
      (members as ast.TSPropertySignature[]).map((member) => [
        (member.key as ast.Identifier).name,
        annotationOf(member)!,
      ]),
    );
  }

  private seeValue(node?: ast.Node | null): Seen {
    if (node?.type === "BooleanLiteral") return { type: boolType, held: "boolean" };
    return node?.type === "StringLiteral" ? { type: stringType, held: "Name" } : number;
  }

  see(node: ast.TSType | undefined): Seen {
    switch (node?.type) {
      case "TSBooleanKeyword":
        return { type: boolType, held: "boolean" };
      case "TSStringKeyword":
        return { type: stringType, held: "Name" };
      case "TSVoidKeyword":
      case "TSNeverKeyword":
        return { type: voidType, held: "number" };
      case "TSUnionType":
        return this.passed(node.types[0]);
      case "TSTypeReference": {
        const { name } = node.typeName as ast.Identifier;
        if (name !== "FixedArray") return this.named(name) ?? number;
        const [element, size] = node.typeParameters!.params;
        const length =
          size.type === "TSTypeQuery"
            ? `typeof ${(size.exprName as ast.Identifier).name}`
            : String(((size as ast.TSLiteralType).literal as ast.NumericLiteral).value);
        const { type, held } = this.see(element);
        return { type: { kind: "array", of: type, length }, held };
      }
      default:
        return number;
    }
  }

  named(name: string): Seen | undefined {
    if (name === "Name") return { type: stringType, held: name };
    if (NUMBERS.has(name)) return { type: NUMBERS.get(name)!, held: "number" };
    const node = this.model.types.get(name);
    if (node?.type === "TSTypeAliasDeclaration") return this.see(node.typeAnnotation);
    if (node?.type === "TSEnumDeclaration") return { type: intType, held: name };
    if (!node && name !== "LWLock" && name !== "slock_t") return undefined;
    return { type: { kind: "struct", struct: this.structOf(name) }, held: name };
  }
}

function annotationOf(node: { typeAnnotation?: ast.Node | null }): ast.TSType | undefined {
  return (node.typeAnnotation as ast.TSTypeAnnotation | undefined)?.typeAnnotation;
}
