import type * as ast from "../../syntax/ast";
import { newBlock, type Enclosure, type FunctionBuilder, type Value } from "./builder";
import { lowerAs, lowerCondition, lowerEffect, lowerExpression } from "./expressions";
import type { Block } from "./graph";
import { convert, follow, load, partOf, placeOf } from "./places";
import { refuse, refuseSyntax } from "../../syntax/refusals";
import { asWord, isAggregate, sizeOf } from "./types";

export function lowerStatement(f: FunctionBuilder, node: ast.Statement): void {
  if (node.type !== "BlockStatement") f.markCovered(node);
  switch (node.type) {
    case "BlockStatement":
      return lowerStatements(f, node.body);
    case "ExpressionStatement":
      return lowerEffect(f, node.expression);
    case "VariableDeclaration":
      return declaration(f, node);
    case "IfStatement":
      return ifStatement(f, node);
    case "DoWhileStatement":
    case "ForStatement":
      return f.scoped(() => conditionLoop(f, node));
    case "ForOfStatement":
      return f.scoped(() => arrayLoop(f, node));
    case "SwitchStatement":
      return f.scoped(() => switchStatement(f, node));
    case "BreakStatement":
      return leave(f, "breakTo");
    case "ContinueStatement":
      return leave(f, "continueTo");
    case "ReturnStatement":
      return returnStatement(f, node);
    case "TryStatement":
      return tryStatement(f, node);
    case "EmptyStatement":
      return;
    default:
      refuseSyntax(node);
  }
}

function lowerStatements(f: FunctionBuilder, statements: ast.Statement[]): void {
  f.scoped(() => statements.forEach((statement) => lowerStatement(f, statement)));
}

export function bind(f: FunctionBuilder, id: ast.Identifier, value: Value, mutable: boolean): void {
  // A function's parameters are in the scope around its body's.
  const rivals = f.scopes.slice(f.scopes.length === 2 ? 0 : -1);
  if (rivals.some((scope) => scope.has(id.name))) refuse(id, `"${id.name}" is declared twice`);
  f.scopes
    .at(-1)!
    .set(id.name, { code: value.code, type: value.type, storage: value.storage, mutable });
}

function declaration(f: FunctionBuilder, node: ast.VariableDeclaration): void {
  if (node.kind !== "let" && node.kind !== "const") refuse(node, "use let or const");
  for (const { id, annotation, init } of node.declarations) {
    if (id.type !== "Identifier") refuseSyntax(id);
    if (init?.type === "CallExpression" && init.typeArguments && node.kind === "const") {
      bind(f, id, ownStorage(f, id.name, init), false);
      continue;
    }
    const declared =
      annotation || !init ? asWord(f.unit.definitions.annotated(annotation, id)) : null;
    let value: Value;
    if (init) value = declared ? lowerAs(f, init, declared) : lowerExpression(f, init);
    else
      value = {
        code: "0",
        type: declared!.kind === "reference" ? { ...declared!, nullable: true } : declared!,
      };
    if (value.type.kind === "void" || value.type.kind === "null")
      refuse(id, "this needs a value with a type");
    const mutable = node.kind === "let";
    bind(
      f,
      id,
      { ...f.compute(value.code, value.type), storage: mutable ? undefined : value.storage },
      mutable,
    );
  }
}

function ownStorage(f: FunctionBuilder, name: string, call: ast.CallExpression): Value {
  const variable = f.unit.layout.storage(name, call);
  if (variable.area !== "process") refuse(call, "only local<T>() stands inside a function");
  f.owned.push(variable);
  f.clearOwned(variable);
  return load(f, placeOf(f, variable));
}

function ifStatement(f: FunctionBuilder, node: ast.IfStatement): void {
  const [whenTrue, whenFalse, after] = [newBlock(), newBlock(), newBlock()];
  lowerCondition(f, node.test, whenTrue, node.alternate ? whenFalse : after);
  f.begin(whenTrue);
  lowerStatement(f, node.consequent);
  f.jump(after);
  if (node.alternate) {
    f.begin(whenFalse);
    lowerStatement(f, node.alternate);
    f.jump(after);
  }
  f.begin(after);
}

interface Loop {
  testFirst: boolean;
  test: (body: Block, after: Block) => void;
  enter?: () => void;
  update?: () => void;
}

function loop(
  f: FunctionBuilder,
  node: { body: ast.Statement },
  { testFirst, test, enter, update }: Loop,
): void {
  const [head, body, next, after] = [newBlock(), newBlock(), newBlock(), newBlock()];
  const { line } = f;
  f.jump(testFirst ? head : body);
  f.begin(head);
  test(body, after);
  f.begin(body);
  enter?.();
  enclosed(f, { breakTo: after, continueTo: next }, () => lowerStatement(f, node.body));
  f.fallInto(next);
  f.line = line;
  update?.();
  f.perform(`if(--m.fuel<0)m.spin(${f.where()})`);
  f.jump(head);
  f.begin(after);
}

function enclosed(f: FunctionBuilder, enclosure: Enclosure, lower: () => void): void {
  f.enclosures.push(enclosure);
  lower();
  f.enclosures.pop();
}

function conditionLoop(f: FunctionBuilder, node: ast.DoWhileStatement | ast.ForStatement): void {
  const { init, update } = node.type === "ForStatement" ? node : { init: null, update: null };
  if (init?.type === "VariableDeclaration") declaration(f, init);
  else if (init) lowerEffect(f, init);
  loop(f, node, {
    testFirst: node.type !== "DoWhileStatement",
    test: (body, after) => (node.test ? lowerCondition(f, node.test, body, after) : f.jump(body)),
    update: () => update && lowerEffect(f, update),
  });
}

function arrayLoop(f: FunctionBuilder, node: ast.ForOfStatement): void {
  const array = follow(f, lowerExpression(f, node.array), node.array);
  if (array.type.kind !== "array") refuse(node.array, "for...of needs an array");
  const { element, size } = array.type;
  const cursor = f.compute(array.address, asWord(array.type)).code;
  const endCode = `(${array.address}+${size})`;
  const end = /\bv\d/.test(endCode) ? f.compute(endCode, asWord(array.type)).code : endCode;
  loop(f, node, {
    testFirst: true,
    test: (body, after) => f.branch(`${cursor}<${end}`, body, after),
    enter: () => {
      const value = load(f, partOf(array, null, cursor, element));
      bind(
        f,
        node.element,
        isAggregate(element) ? value : f.compute(value.code, value.type),
        false,
      );
    },
    update: () => f.assign(cursor, `${cursor}+${sizeOf(element)}`),
  });
}

function switchStatement(f: FunctionBuilder, node: ast.SwitchStatement): void {
  const subject = lowerExpression(f, node.discriminant);
  const bodies = node.cases.map(newBlock);
  const after = newBlock();
  node.cases.forEach(({ test }, i) => {
    if (!test) return;
    const otherwise = newBlock();
    f.branch(`${subject.code}===${lowerAs(f, test, subject.type).code}`, bodies[i], otherwise);
    f.begin(otherwise);
  });
  f.jump(bodies[node.cases.findIndex(({ test }) => !test)] ?? after);
  enclosed(f, { breakTo: after }, () => {
    node.cases.forEach(({ consequent }, i) => {
      f.fallInto(bodies[i]);
      lowerStatements(f, consequent);
    });
  });
  f.fallInto(after);
}

function leave(f: FunctionBuilder, to: "breakTo" | "continueTo"): void {
  const index = f.enclosures.findLastIndex((enclosure) => enclosure[to]);
  f.leave(index + 1, f.enclosures[index][to]!);
}

function returnStatement(f: FunctionBuilder, node: ast.ReturnStatement): void {
  const { result } = f;
  const block = f.enclosures.findLastIndex(({ returnTo }) => returnTo);
  const value = node.argument && lowerExpression(f, node.argument);
  if (block >= 0) {
    if (value && value.type.kind !== "void") refuse(node, "an atomic block has no result");
    return f.leave(block + 1, f.enclosures[block].returnTo!);
  }
  if (!value && result.type.kind !== "void") refuse(node, "this function must return a value");
  if (value) convertResult(f, value, node);
  f.leave(0, f.returning);
}

function convertResult(f: FunctionBuilder, value: Value, node: ast.Node): void {
  const { code } = convert(f, value, f.result.type, node);
  if (f.result.type.kind !== "void") f.assign(f.result.code, code);
}

/** The body of an arrow function, in which `return` leaves only the arrow. */
export function lowerArrowBody(f: FunctionBuilder, statements: ast.Statement[]): void {
  const after = newBlock();
  enclosed(f, { returnTo: after }, () => lowerStatements(f, statements));
  f.fallInto(after);
}

function tryStatement(f: FunctionBuilder, { block, handler, finalizer }: ast.TryStatement): void {
  function tryAndCatch(): void {
    if (!handler) return lowerStatement(f, block);
    const [caught, after] = [newBlock(), newBlock()];
    enclosed(f, { handler: caught }, () => lowerStatement(f, block));
    f.jump(after);
    f.begin(caught);
    lowerStatement(f, handler);
    f.fallInto(after);
  }
  if (finalizer) f.protect(tryAndCatch, () => lowerStatement(f, finalizer));
  else tryAndCatch();
}
