import type * as ast from "../../syntax/ast";
import type { Definitions } from "./definitions";
import { refuse, refuseName } from "../../syntax/refusals";
import { asWord, isAggregate, sizeOf, Storage, type Type } from "./types";
import { maxWords } from "./vocabulary";

/** Each node has a copy of the `node` area, and each process of the `process` area. */
export type AreaName = "cluster" | "node" | "process";

export interface Variable {
  name: string;
  area: AreaName;
  offset: number;
  type: Type;
  storage: number;
}

const storageKinds = new Map<string, [AreaName, number]>([
  ["shared", ["node", Storage.shared]],
  ["durable", ["node", Storage.durable]],
  ["appendOnly", ["node", Storage.appendOnly]],
  ["ghost", ["node", Storage.ghost]],
  ["network", ["cluster", Storage.network]],
  ["clusterGhost", ["cluster", Storage.ghost]],
  ["local", ["process", Storage.local]],
]);

/** Gives each variable of the model its words. Address 0 is null, so the cluster area starts at 1. */
export class Layout {
  readonly globals = new Map<string, Variable>();
  readonly sizes: Record<AreaName, number> = { cluster: 1, node: 0, process: 0 };

  constructor(private readonly definitions: Definitions) {
    for (const [name, declaration] of definitions.model.values) {
      if (declaration.kind === "storage") {
        this.globals.set(name, this.storage(name, declaration.node.init as ast.CallExpression));
      } else if (declaration.kind === "variable") {
        this.globals.set(name, this.processVariable(name, declaration.node));
      }
    }
  }

  /** For a call such as `shared<XLogCtlData>()`. */
  storage(name: string, call: ast.CallExpression): Variable {
    const kind = call.callee.type === "Identifier" ? call.callee.name : "";
    const [area, storage] =
      storageKinds.get(kind) ?? refuseName(call.callee, "storage", kind, storageKinds.keys());
    const [typeNode] = call.typeArguments ?? [];
    const type = typeNode && this.definitions.type(typeNode);
    if (!type || !isAggregate(type))
      refuse(call, `write ${kind}<T>() with a struct or an array as T`);
    occursIn(type, storage);
    return this.allocate({ name, area, type, storage }, call);
  }

  private processVariable(name: string, node: ast.VariableDeclarator): Variable {
    const { annotation } = node;
    const initial = node.init ? this.definitions.requireConstant(node.init) : undefined;
    if (initial?.value) refuse(node.init!, 'a per-process variable starts as 0, false, "" or null');
    const inferred = annotation || initial?.type.kind === "null" ? undefined : initial?.type;
    const type = inferred ?? asWord(this.definitions.annotated(annotation, node.id));
    const held = type.kind === "reference" ? { ...type, nullable: true } : type;
    return this.allocate({ name, area: "process", type: held, storage: Storage.local }, node);
  }

  private allocate(variable: Omit<Variable, "offset">, node: ast.Node): Variable {
    const offset = this.sizes[variable.area];
    this.sizes[variable.area] += sizeOf(variable.type);
    if (this.sizes[variable.area] > maxWords)
      refuse(node, `the model's storage exceeds ${maxWords} words`);
    return { ...variable, offset };
  }
}

function occursIn(type: Type, storage: number): void {
  if (!isAggregate(type) || type.storage & storage) return;
  type.storage |= storage;
  if (type.kind === "array") occursIn(type.element, storage);
  else for (const field of type.fields.values()) occursIn(field.type, storage);
}
