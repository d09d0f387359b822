import type { Declarator } from "../syntax/ast";
import type { Item } from "../syntax/source-file";
import { cannot } from "../syntax/tokens";
import { lowerValue } from "./expressions";
import type { Binding, FunctionWriter } from "./function-writer";
import { completed, initialize, isAllZero } from "./initializers";
import { addressOf, codeOf, convert, fromHeld } from "./places";
import type { Program } from "./program";
import { heldAs, isAggregate, known, storedAs, type CType } from "./types";
import { ignoredPlace, type Place, type Value } from "./value";

/** What the names at the top of a file stand for. */
export class Globals {
  private readonly places = new Map<object, Place>();

  constructor(private readonly program: Program) {}

  resolve(f: FunctionWriter, name: string, trusted: boolean): Binding {
    const { symbols, environment, lines, functions, model } = this.program;
    const symbol = symbols.find(name, f.scopeFile, trusted);
    if (symbol === "ignored") return { place: ignoredPlace };
    if (symbol?.kind === "function") return { value: functions.pointerTo(symbol) };
    if (symbol && symbol.kind !== "macro" && symbol.enumerators.includes(name))
      return { value: this.enumerator(f, symbol, name) };
    if (symbol?.kind === "variable") {
      lines.noteUse(`${symbol.file}:${symbol.line}`, f.where);
      lines.noteUse(name, f.where);
      return { place: this.variable(f, symbol, name) };
    }
    // Of the model's shared memory, C gets only what an adapter hands it.
    const found = model.value(name)?.isShared ? undefined : this.ofModel(name);
    const other = found ?? environment.lookUp(f, name) ?? cannot(`the name ${name}`);
    return "held" in other ? { place: other } : { value: other };
  }

  ofModel(name: string): Place | Value | undefined {
    const seen = this.program.model.value(name);
    if (!seen) return undefined;
    const { type, held } = seen;
    return seen.isVariable
      ? { type, held, code: name, ofModel: true }
      : { type, code: fromHeld(name, held, type) };
  }

  private enumerator(f: FunctionWriter, item: Item, name: string): Value {
    const { program } = this;
    const { base } = program.parse(item);
    if (base.kind !== "enum" || !base.members) cannot(`the name ${name}`);
    const numberedElsewhere = (member: string): boolean =>
      program.symbols.find(member, f.scopeFile, true) !== item;
    if (item.enumerators.some(numberedElsewhere))
      cannot(`${name}, of an enum that the environment numbers`);
    const line = base.members.find((member) => member.name === name)?.line;
    program.lines.noteUse(`${item.file}:${line}`, f.where);
    return (
      program.types.enumerators(program.writerFor(item), base.members).get(name) ??
      cannot(`the name ${name}`)
    );
  }

  private variable(f: FunctionWriter, item: Item, name: string): Place {
    const { program } = this;
    const { qualifiers, declarators } = program.parse(item);
    const declarator = declarators.find((each) => each.name === name) ?? cannot(`the name ${name}`);
    const at = program.writerFor(item);
    const { initializer } = declarator;
    if (this.places.has(declarator)) return this.bound(f, declarator);
    const type = known(completed(at, program.types.resolve(at, declarator.type), initializer));
    if (type.kind === "ignored") return ignoredPlace;
    const isAdapters = program.isAdapter(item.file);

    if (isAggregate(type) && initializer && program.symbols.writersOf(name, false).length === 0) {
      // A table is made anew where it is used, so that no state has to carry it.
      const place: Place = { type, code: f.reserve(storedAs(type)), held: "number" };
      program.nested(() => f.apart(item.file, new Map(), () => initialize(f, place, initializer)));
      return place;
    }

    const area = ["shared", "ghost"].find((word) => qualifiers.has(`__${word}`));
    const place =
      area && isAdapters
        ? this.allocate(name, type, area)
        : isAdapters
          ? undefined
          : this.special(name, type);
    if (place) this.places.set(declarator, place);
    else {
      this.ofProcess(at, declarator, type);
      if (!isAdapters)
        this.places.get(declarator)!.unreadable = program.symbols.distrust(
          name,
          false,
          item.isStatic ? item.file : undefined,
        );
    }
    return this.bound(f, declarator);
  }

  /** A variable that the model has too, a setting, or a pointer to shared memory. */
  private special(name: string, type: CType): Place | undefined {
    const { program } = this;
    const seen = program.model.value(name);
    if (seen?.isVariable && !seen.isShared && !isAggregate(type))
      return { type, held: seen.held, code: name, ofModel: true };
    const setting = program.environment.setting(name, type);
    if (setting || type.kind !== "pointer" || type.to.kind !== "struct") return setting;
    const writers = program.symbols.writersOf(name, false);
    const attached =
      writers.length > 0 && writers.every((writer) => program.environment.attachesMemory(writer));
    if (!attached || !writers.every((writer) => program.symbols.mayRun(writer))) return undefined;
    const isModels = seen?.isShared && seen.held === type.to.struct.interfaceName;
    const memory = isModels
      ? { type: type.to, code: name, held: "number" }
      : this.allocate(name, type.to, "shared");
    return {
      type,
      code: "",
      held: "number",
      read: () => addressOf(memory),
      write: () => undefined,
    };
  }

  allocate(name: string, type: CType, area: string): Place {
    const fresh = this.program.freshName(name);
    const isWord = !isAggregate(type);
    if (isWord && area === "local") {
      this.program.declarations.push(`let ${fresh} = 0;`);
      return { type, code: fresh, held: "number" };
    }
    this.program.declarations.push(
      `const ${fresh} = ${area}<${isWord ? "Word" : storedAs(type)}>();`,
    );
    return {
      type,
      code: isWord ? `${fresh}.value` : fresh,
      held: isWord ? "number" : heldAs(type),
    };
  }

  private readonly initialValues = new Map<object, string>();

  /** A global or a static local. All storage starts as zero, so it is kept XORed with its first value. */
  ofProcess(f: FunctionWriter, declarator: Declarator, type: CType): Place {
    if (type.kind === "ignored") return ignoredPlace;
    if (!this.places.has(declarator)) {
      const { name, initializer } = declarator;
      const isZero = !initializer || isAllZero(initializer);
      if (!isZero) {
        if (isAggregate(type) || type.kind === "text") cannot(`the first value of ${name}`);
        const value = this.program.nested(
          () => f.aside(() => convert(f, lowerValue(f, initializer), type)).result,
        );
        if (
          value.constant === undefined &&
          value.literal === undefined &&
          !/^(word\()?\w+\)?$/.test(value.code)
        )
          cannot(`the first value of ${name}`);
        if (value.constant !== 0n) this.initialValues.set(declarator, value.code);
      }
      storedAs(type);
      this.places.set(declarator, this.allocate(name, type, "local"));
    }
    return this.bound(f, declarator);
  }

  private bound(f: FunctionWriter, declarator: Declarator): Place {
    const place = this.places.get(declarator)!;
    const initial = this.initialValues.get(declarator);
    if (initial === undefined) return place;
    return {
      ...place,
      read: () => ({ type: place.type, code: `(${place.code}^${initial})` }),
      write: (value) => f.emit(`${place.code}=${codeOf(f, value)}^${initial};`),
    };
  }
}
