import type * as ast from "../../syntax/ast";
import type { Model } from "../../checker/compiler/model";
import { parse } from "../../syntax/parse";
import { textOf } from "../../syntax/source";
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
const KEYWORDS = new Map<string, Seen>([
  ["boolean", { type: boolType, held: "boolean" }],
  ["string", { type: stringType, held: "Name" }],
  ["void", { type: voidType, held: "number" }],
  ["never", { type: voidType, held: "number" }],
]);

/** The model's declarations, with the types that translated C uses them by. */
export class ModelView {
  /** The functions that translated code calls. */
  readonly used = new Set<string>();
  private readonly primitives = new Map<string, ast.FunctionSignature>();
  private readonly primitiveValues = new Set<string>();

  constructor(
    readonly model: Model,
    prelude: SourceFile,
    private readonly structOf: (name: string) => Struct,
  ) {
    // Its interfaces are for TypeScript alone.
    const text = prelude.text.match(/^declare [^;]*;/gm)!.join("\n");
    for (const node of parse({ file: prelude.name, firstLine: 1, text }).body) {
      if (node.type === "FunctionSignature") this.primitives.set(node.id.name, node);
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
    const parameters = node.params.map(
      ({ id, annotation: type, fallback }): Signature["parameters"][number] => {
        if (type?.type === "FunctionType")
          return { ...this.see(type.result), name: id.name, form: "callback" };
        const form =
          type?.type === "TypeReference" && type.id.name === "string" ? "message" : "plain";
        return { ...(type ? this.passed(type) : this.seeValue(fallback)), name: id.name, form };
      },
    );
    return {
      parameters,
      required: node.params.filter((each) => !each.fallback && !each.optional).length,
      result: this.passed(node.result!),
      isPrimitive: !this.model.functions.has(name),
    };
  }

  private passed(node: ast.Type): Seen {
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
    const { annotation, init } = declaration.node;
    if (declaration.kind === "storage") {
      const [type] = (init as ast.CallExpression).typeArguments!;
      return { ...this.see(type), isVariable: true, isShared: true };
    }
    const seen = annotation ? this.see(annotation) : this.seeValue(init);
    return { ...seen, ...fixed, isVariable: declaration.kind === "variable" };
  }

  fieldsOf(name: string): Map<string, ast.Type> {
    const node = this.model.types.get(name);
    const fields = node?.type === "InterfaceDeclaration" ? node.fields : [];
    return new Map(fields.map(({ id, annotation }) => [id.name, annotation]));
  }

  private seeValue(node?: ast.Node | null): Seen {
    if (node?.type === "BooleanLiteral") return { type: boolType, held: "boolean" };
    return node?.type === "StringLiteral" ? { type: stringType, held: "Name" } : number;
  }

  see(node: ast.Type | undefined): Seen {
    switch (node?.type) {
      case "UnionType":
        return this.passed(node.types[0]);
      case "TypeReference": {
        const { name } = node.id;
        if (name !== "FixedArray") return KEYWORDS.get(name) ?? this.named(name) ?? number;
        const [element, size] = node.typeArguments!;
        const length = size.type === "TypeQuery" ? `typeof ${size.id.name}` : textOf(size);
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
    if (node?.type === "TypeAliasDeclaration") return this.see(node.annotation);
    if (node?.type === "EnumDeclaration") return { type: intType, held: name };
    if (!node && name !== "LWLock" && name !== "slock_t") return undefined;
    return { type: { kind: "struct", struct: this.structOf(name) }, held: name };
  }
}
