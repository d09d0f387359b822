// The names that PostgreSQL's build generates from its tables: LWLocks, error codes and wait events.
import { TABLES } from "../layers";
import type { Program } from "../lower/program";
import { pointerTo, quoted, unsignedType } from "../lower/types";
import type { Value } from "../lower/value";

function camelCase(words: string): string {
  return words.toLowerCase().replace(/(?:^|_)(.)/g, (_, first: string) => first.toUpperCase());
}

/** The model knows these by their text, and C as numbers. */
function named(text: string): Value {
  return { type: unsignedType, code: `word(${quoted(text)})` };
}

export class GeneratedNames {
  private readonly locks = new Map<string, string>();

  constructor(
    private readonly tree: ReadonlyMap<string, string>,
    private readonly program: Program,
  ) {}

  private table(files: string[]): string {
    return files.map((name) => this.tree.get(name) ?? "").join("\n");
  }

  /** `name` is an identifier of C, and so safe in a pattern. */
  lookUp(name: string, where: string): Value | undefined {
    if (name.startsWith("ERRCODE_")) {
      const found = new RegExp(`^(\\w{5}) +\\w +${name}\\b`, "m").exec(
        this.table(TABLES.errorCodes),
      );
      return named(found?.[1] ?? "XX000");
    }
    if (name.startsWith("WAIT_EVENT_"))
      return this.waitEvent(name.slice("WAIT_EVENT_".length), where);
    return name.endsWith("Lock") ? this.lock(name, where) : undefined;
  }

  /** Notes that the statement at `where` uses the table's line that matches. */
  private find(files: string[], pattern: RegExp, where: string): string | undefined {
    for (const file of files) {
      const text = this.tree.get(file) ?? "";
      const at = text.search(pattern);
      if (at < 0) continue;
      const before = text.slice(0, at);
      this.program.lines.noteUse(`${file}:${before.split("\n").length}`, where);
      return before;
    }
    return undefined;
  }

  private waitEvent(event: string, where: string): Value {
    const before = this.find(TABLES.waitEvents, new RegExp(`^${event}\\t`, "m"), where) ?? "";
    const section = /^\w+/.exec(before.split("- WaitEvent").slice(1).at(-1) ?? "")?.[0] ?? "IPC";
    return named(`${section}:${camelCase(event)}`);
  }

  private lock(name: string, where: string): Value | undefined {
    const { program } = this;
    const listed = new RegExp(`^(PG_LWLOCK\\(\\d+, ${name.slice(0, -4)}\\)|${name}\\s)`, "m");
    if (this.find(TABLES.locks, listed, where) === undefined) return undefined;
    if (!this.locks.has(name)) {
      const isModels = program.model.value(name)?.held === "LWLock";
      this.locks.set(name, isModels ? name : program.freshName(name, true));
      if (!isModels) program.declarations.push(`const ${this.locks.get(name)} = shared<LWLock>();`);
    }
    const { type } = program.model.named("LWLock")!;
    return {
      type: pointerTo(type),
      code: "",
      target: { type, code: this.locks.get(name)!, held: "LWLock" },
    };
  }
}
