// Decides, for each function of the model, what becomes of it in a build from C.
import { childrenOf, type Node } from "../../syntax/ast";
import type { Model, ModelFunction } from "../../checker/compiler/model";
import { docCommentOf } from "../../syntax/source";
import { TRANSLATED } from "../layers";
import type { Symbols } from "../lower/symbols";
import type { Item } from "../syntax/source-file";

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

const LAYER = new Map([...TRANSLATED].map(([path, listed]) => [baseName(path), listed]));
const ACTING_CALLS = /^(LWLockAcquire|SpinLockAcquire|ereport|copy|clear)$/;
/** Scenarios call these, or the compiler does. */
const CALLED_FROM_OUTSIDE = /@(wal|xid|sql|view|process|guc|exit)\b/;

interface Facts {
  callees: Set<string>;
  /** It locks, reports or stores by itself. */
  acts: boolean;
}

const factsOfNodes = new WeakMap<Node, Facts>();

function factsOf({ node }: ModelFunction): Facts {
  let facts = factsOfNodes.get(node);
  if (facts) return facts;
  facts = { callees: new Set(), acts: false };
  for (const pending: Node[] = [node.body]; pending.length > 0;) {
    const next = pending.pop()!;
    if (next.type === "CallExpression" && next.callee.type === "Identifier") {
      facts.callees.add(next.callee.name);
      facts.acts ||= ACTING_CALLS.test(next.callee.name);
    }
    facts.acts ||=
      next.type === "AssignmentExpression" && /^(Member|Index)Expression$/.test(next.left.type);
    if (next.type !== "Identifier") pending.push(...childrenOf(next));
  }
  factsOfNodes.set(node, facts);
  return facts;
}

function isCheck({ kind }: ModelFunction): boolean {
  return kind === "invariant" || kind === "observer";
}

export class Seam {
  /** The model's functions that the tree has in the translated layer. */
  readonly replaced = new Map<string, Item>();
  /** Those whose calls by the model go to an adapter. */
  readonly adapted = new Map<string, Item>();

  constructor(
    private readonly model: Model,
    private readonly symbols: Symbols,
  ) {
    for (const own of model.functions.values()) {
      if (isCheck(own)) continue;
      const { name, source } = own;
      const instead = symbols.find(`instead_${name}`, "", true);
      if (typeof instead === "object" && instead.kind === "function" && instead.tokens[0].trusted)
        this.adapted.set(name, instead);
      const item = LAYER.has(source ?? "") ? symbols.ofTree(name) : undefined;
      if (item?.kind === "function" && symbols.layers.translates(item))
        this.replaced.set(name, item);
    }
  }

  targetOf(name: string): Item | undefined {
    return this.adapted.get(name) ?? this.replaced.get(name);
  }

  /** `through` says whether to go on into a function that is called. */
  private reach(roots: string[], through: (name: string) => boolean): Set<string> {
    const reached = new Set(roots);
    const pending = [...roots];
    for (const name of pending) {
      const own = this.model.functions.get(name);
      for (const callee of own ? factsOf(own).callees : []) {
        if (reached.has(callee) || !this.model.functions.has(callee)) continue;
        reached.add(callee);
        if (through(callee)) pending.push(callee);
      }
    }
    return reached;
  }

  private inLayer({ source }: ModelFunction): boolean {
    return LAYER.has(source ?? "");
  }

  /** It does what the translated layer does, under a name that this tree lacks. */
  private standsIn(own: ModelFunction): boolean {
    const listed = LAYER.get(own.source ?? "");
    const belongs = listed === "all" || listed?.includes(own.name) === true;
    return belongs && !isCheck(own) && !this.targetOf(own.name) && factsOf(own).acts;
  }

  /**
   * `used` are the functions that adapters call, and `displaced` those whose place in SQL the tree
   * has taken. The result names functions of the model.
   */
  divide(used: ReadonlySet<string>, displaced: ReadonlySet<string>): Division {
    const { functions } = this.model;
    const all = [...functions.values()];
    const names = (list: ModelFunction[]): string[] => list.map(({ name }) => name);
    const gone = [...this.replaced.keys(), ...this.adapted.keys(), ...displaced];
    const inner = this.reach(gone, (name) => this.inLayer(functions.get(name)!));
    const isRoot = (own: ModelFunction): boolean =>
      !gone.includes(own.name) &&
      (!inner.has(own.name) ||
        !this.inLayer(own) ||
        CALLED_FROM_OUTSIDE.test(docCommentOf(own.node)));
    const roots = [...names(all.filter((own) => !isCheck(own) && isRoot(own))), ...used];
    const isModels = (name: string): boolean =>
      !this.targetOf(name) && !isCheck(functions.get(name)!);
    const live = this.reach(
      roots.filter((name) => functions.has(name)),
      (name) => isModels(name) && !this.standsIn(functions.get(name)!),
    );
    const forChecks = this.reach(names(all.filter(isCheck)), (name) => !this.adapted.has(name));
    const called = new Set(
      all.flatMap((own) => (live.has(own.name) ? [...factsOf(own).callees] : [])),
    );
    const missing = all.filter(
      (own) =>
        live.has(own.name) &&
        called.has(own.name) &&
        !roots.includes(own.name) &&
        this.standsIn(own),
    );
    return {
      bridged: names(all).filter(
        (name) => this.adapted.has(name) || (this.replaced.has(name) && live.has(name)),
      ),
      missing: new Set(names(missing)),
      forChecks: new Set(
        [...forChecks].filter((name) => this.replaced.has(name) && !this.adapted.has(name)),
      ),
      kept: new Set(
        names(all).filter(
          (name) =>
            !this.replaced.has(name) &&
            (live.has(name) || forChecks.has(name) || this.adapted.has(name)),
        ),
      ),
      emptied: new Set([
        ...[...this.adapted.keys()].filter((name) => !used.has(name)),
        ...names(missing).filter((name) => !forChecks.has(name)),
      ]),
    };
  }
}

export interface Division {
  /** The model still calls them, and gets C. */
  bridged: string[];
  /** The model calls them, and the tree should have them. */
  missing: Set<string>;
  /** C replaces them, but for the invariants. */
  forChecks: Set<string>;
  kept: Set<string>;
  /** No call gets to them, and only their tags still count. */
  emptied: Set<string>;
}
