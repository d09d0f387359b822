// All control flow becomes labels and gotos, so that C's own goto can lead anywhere.
import type { Block, Declaration, Declarator, Expression, Statement } from "../syntax/ast";
import { cannot } from "../syntax/tokens";
import { lowerEffect, lowerInteger, lowerValue, testOf } from "./expressions";
import type { FunctionWriter } from "./function-writer";
import { completed, initialize } from "./initializers";
import { calculate, promote, type Integer } from "./integers";
import { codeOf, convert, discard, follow, settle, store } from "./places";
import { isAggregate, known, pointerTo, storedAs, type CType } from "./types";
import { ignoredPlace, isIgnored, type Place } from "./value";

type Node<Kind> = Extract<Statement, { kind: Kind }>;

export function declareLocal(f: FunctionWriter, declarator: Declarator, type: CType): Place {
  const local = { type, local: declarator, held: "number" };
  let place: Place;
  if (type.kind === "ignored" || f.findings.ignored.has(declarator)) place = ignoredPlace;
  else if (type.kind === "unknown") place = { ...local, code: "" };
  else if (isAggregate(type)) place = { ...local, code: f.reserve(storedAs(type)) };
  else if (f.findings.inMemory.has(declarator))
    place = { ...local, code: `${f.reserve("Word")}.value` };
  else place = { ...local, code: f.variable(), inRegister: true };
  f.scopes.at(-1)!.set(declarator.name, { place });
  return place;
}

/** Writes the statements of one function's body. */
export class BodyWriter {
  private readonly labels = new Map<string, { id: number; placed: boolean }>();
  private breakTo: number | null = null;
  private continueTo: number | null = null;
  private cases: { value: Expression | null; id: number }[] | null = null;
  /** Statements that are more than a line's mark. */
  private acted = 0;

  constructor(
    private readonly f: FunctionWriter,
    private readonly result: CType,
    /** The parameter with the address for a result that is a struct. */
    private readonly resultAt: string,
  ) {}

  write(body: Block): void {
    const { f } = this;
    this.block(body);
    f.emit("return" + (this.result.kind === "void" ? ";" : " 0;"));
    for (const [name, { id, placed }] of this.labels) {
      if (placed) continue;
      f.emit(`label(${id});`);
      f.giveUp(`the label ${name}`);
    }
  }

  private statement(node: Statement): void {
    const { f } = this;
    if (node.kind === "block") return this.block(node);
    if (node.kind === "label" || node.kind === "case") f.attempt(() => this.placeLabel(node));
    f.line = node.line;
    f.emit(`at(${node.line});`);
    const [emitted, ignoredUses] = [f.out.length, f.ignoredUses];
    const isCompound = "body" in node || node.kind === "if";
    f.program.lines.claim(f.file, node);
    f.attempt(() => this.lower(node));
    const silent = f.out.length === emitted;
    if (!silent && node.kind !== "if") this.acted++;
    if (silent && !isCompound && f.ignoredUses > ignoredUses)
      f.program.lines.disclaim(f.file, node);
  }

  private block(node: Block): void {
    this.f.program.lines.claimBetween(this.f.file, node);
    this.f.scoped(() => this.sequence(node.body));
  }

  private sequence(body: Statement[]): void {
    const { f } = this;
    for (const [index, node] of body.entries()) {
      if (node.kind !== "if" || !setsJump(node.test) || node.otherwise) {
        this.statement(node);
        continue;
      }
      // Errors in the rest of the block come back here, and then the rest runs again.
      const [handler, rest] = [f.label(), f.label()];
      f.program.lines.claim(f.file, node);
      f.emit(`at(${node.line});goto(${rest});label(${handler});`);
      this.statement(node.then);
      f.emit(`label(${rest});try{`);
      this.sequence(body.slice(index + 1));
      return f.emit(`}catch{goto(${handler});}`);
    }
  }

  private lower(node: Exclude<Statement, Block>): void {
    const { f } = this;
    switch (node.kind) {
      case "expression":
        return lowerEffect(f, node.expression);
      case "declaration":
        return this.declare(node.declaration);
      case "if":
        return this.branch(node);
      case "loop":
        return f.scoped(() => this.loop(node));
      case "switch":
        return this.switch(node);
      case "goto":
        return f.emit(`goto(${this.labelOf(node.name).id});`);
      case "break":
        return f.emit(`goto(${this.breakTo ?? cannot("this break")});`);
      case "continue":
        return f.emit(`goto(${this.continueTo ?? cannot("this continue")});`);
      case "return":
        return this.return(node.value);
      case "try":
        return this.try(node);
      case "atomic":
        // Its first statement may be a wait, which no line's mark may precede.
        return f.emit(
          `atomic(()=>{${f.aside(() => this.statement(node.body)).code.replace(/^at\(\d+\);/, "")}});`,
        );
      case "unreadable":
        cannot(node.reason);
    }
  }

  private labelOf(name: string): { id: number; placed: boolean } {
    if (!this.labels.has(name)) this.labels.set(name, { id: this.f.label(), placed: false });
    return this.labels.get(name)!;
  }

  private placeLabel(node: Statement): void {
    const label = "name" in node ? this.labelOf(node.name) : { id: this.f.label(), placed: false };
    if (label.placed) cannot("a label that stands twice");
    if (node.kind === "case")
      (this.cases ?? cannot("this case")).push({ value: node.value, id: label.id });
    this.f.forgetStores();
    label.placed = true;
    this.acted++;
    this.f.emit(`label(${label.id});`);
  }

  private declare({ qualifiers, base, declarators }: Declaration): void {
    const { f } = this;
    const scope = f.scopes.at(-1)!;
    if (base.kind === "enum" && base.members)
      for (const [name, value] of f.program.types.enumerators(f, base.members))
        scope.set(name, { value });
    for (const declarator of declarators) {
      const { name, initializer } = declarator;
      const type = completed(f, f.program.types.resolve(f, declarator.type), initializer);
      if (qualifiers.has("typedef")) scope.set(name, { type });
      else if (qualifiers.has("extern") || type.kind === "function") continue;
      else if (qualifiers.has("static") && !(qualifiers.has("const") && isAggregate(type)))
        scope.set(name, { place: f.program.globals.ofProcess(f, declarator, type) });
      else {
        const place = declareLocal(f, declarator, type);
        if (initializer) initialize(f, place, initializer);
        else if (place.inRegister) f.leaveUnset(place);
      }
    }
  }

  /** Null for a condition whose value is ignored. */
  private condition(node: Expression): string | null {
    const { f } = this;
    const test = f.attempt(() => {
      const value = lowerValue(f, node);
      if (!isIgnored(value)) return testOf(f, value);
      discard(f, value);
      return null;
    });
    return test === undefined ? "false" : test;
  }

  private branch(node: Node<"if">): void {
    const { f } = this;
    const { length } = f.out;
    const test = this.condition(node.test);
    if (f.out.length > length) this.acted++;
    const { acted } = this;
    const [yes, no] = [node.then, node.otherwise].map(
      (arm) => f.aside(() => arm && f.maybe(() => this.statement(arm))).code,
    );
    f.line = node.line;
    if (test === null && this.acted === acted) return f.program.lines.disclaim(f.file, node);
    if (test === null) f.giveUp("a condition that rests on what it ignores");
    this.acted++;
    f.emit(`if(${test ?? "false"}){${yes}}${no && `else{${no}}`}`);
  }

  private loop({ start, test, update, body, testsAt, line, endLine }: Node<"loop">): void {
    const { f } = this;
    const [head, next, end] = [f.label(), f.label(), f.label()];
    const outer = [this.breakTo, this.continueTo];
    const leaveUnlessTrue = (): void => {
      const holds = test ? this.condition(test) : "true";
      if (holds === null) f.giveUp("a condition that rests on what it ignores");
      else if (holds !== "true") f.emit(`if(!${holds})goto(${end});`);
    };
    if (start) f.attempt(() => start.kind !== "block" && this.lower(start));
    f.emit(`label(${head});`);
    if (testsAt === null) leaveUnlessTrue();
    [this.breakTo, this.continueTo] = [end, next];
    f.maybe(() => this.statement(body));
    [this.breakTo, this.continueTo] = outer;
    f.line = testsAt ?? line;
    f.emit(`label(${next});${testsAt === null ? "backAt" : "at"}(${f.line});`);
    if (update) f.maybe(() => f.attempt(() => lowerEffect(f, update)));
    if (testsAt !== null) {
      if (testsAt > line) f.program.lines.claim(f.file, { line: testsAt, endLine });
      leaveUnlessTrue();
    }
    f.emit(`goto(${head});label(${end});`);
  }

  private switch({ subject, body, line }: Node<"switch">): void {
    const { f } = this;
    const value = f.attempt(() => settle(f, promote(lowerInteger(f, subject))) as Integer);
    const [dispatch, end] = [f.label(), f.label()];
    const [outerCases, outerEnd] = [this.cases, this.breakTo];
    const cases = (this.cases = [] as { value: Expression | null; id: number }[]);
    this.breakTo = end;
    f.emit(`goto(${dispatch});`);
    f.maybe(() => this.statement(body));
    [this.cases, this.breakTo] = [outerCases, outerEnd];
    f.line = line;
    f.emit(`goto(${end});label(${dispatch});backAt(${line});`);
    f.attempt(() => {
      for (const each of cases) {
        if (!each.value || !value) continue;
        const wanted = convert(f, lowerInteger(f, each.value), value.type) as Integer;
        f.emit(`if(${testOf(f, calculate("==", value, wanted))})goto(${each.id});`);
      }
    });
    f.emit(`goto(${cases.find((each) => !each.value)?.id ?? end});label(${end});`);
  }

  private return(node: Expression | null): void {
    const { f, result } = this;
    if (result.kind === "void" || result.kind === "ignored") {
      if (node) lowerEffect(f, node);
      return f.emit(result.kind === "void" ? "return;" : "return 0;");
    }
    if (!node) cannot("this return");
    if (known(result).kind === "struct") {
      store(f, follow(f, { type: pointerTo(result), code: this.resultAt }), lowerValue(f, node));
      return f.emit("return 0;");
    }
    f.emit(`return ${codeOf(f, convert(f, lowerValue(f, node), result))};`);
  }

  private try({ body, handler, always }: Node<"try">): void {
    const { f } = this;
    const failed = f.variable();
    f.emit(`${failed}=0;try{`);
    f.maybe(() => this.statement(body));
    f.emit(always ? `}catch{${failed}=1;}` : "}catch{");
    f.maybe(() => this.statement(handler));
    f.emit(always ? `if(${failed})PG_RE_THROW();` : "}");
  }
}

function setsJump(test: Expression): boolean {
  const call = test.kind === "binary" && test.operator === "!=" ? test.left : test;
  return call.kind === "call" && call.callee.kind === "name" && call.callee.name === "sigsetjmp";
}
