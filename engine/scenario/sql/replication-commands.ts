// The commands of the replication protocol that a session can give. They are not SQL, so they are
// read from their tokens.
import { refuse, reject, shorten, type SourceRange, unknownName } from "../../core/diagnostics";
import type { Argument, Command } from "../../core/program";
import { LONGEST_NAME } from "../names";
import type { Compilation } from "./compilation";
import { pluginNotes } from "./decoding-options";
import type { StatementSource } from "./statement-source";
import { type Option, isOn } from "./tables/names";
import { toDatum } from "./values";

export const REPLICATION_COMMAND =
  /^(?:(?:CREATE|DROP|ALTER|READ)_REPLICATION_SLOT|START_REPLICATION|IDENTIFY_SYSTEM|BASE_BACKUP|TIMELINE_HISTORY)$/i;

const SNAPSHOT_ACTIONS: Record<string, string> = {
  export: "CRS_EXPORT_SNAPSHOT",
  nothing: "CRS_NOEXPORT_SNAPSHOT",
  use: "CRS_USE_SNAPSHOT",
};

/** The options of before release 15, which stand without parentheses. */
const BARE_OPTIONS: Record<string, [string, string | null]> = {
  EXPORT_SNAPSHOT: ["snapshot", "export"],
  NOEXPORT_SNAPSHOT: ["snapshot", "nothing"],
  USE_SNAPSHOT: ["snapshot", "use"],
  RESERVE_WAL: ["reserve_wal", null],
  TWO_PHASE: ["two_phase", null],
};

class Words {
  private at = 0;

  constructor(private readonly source: StatementSource) {}

  get next(): string {
    return this.source.tokens[this.at]?.text ?? "";
  }

  get range(): SourceRange {
    const token = this.source.tokens[this.at] ?? this.source.tokens.at(-1)!;
    return this.source.locate(token.start, token.end);
  }

  /** The protocol's keywords are upper case only. */
  skip(word: string): boolean {
    if (this.next.toUpperCase() !== word) return false;
    if (this.next !== word)
      refuse(this.range, `a replication command has ${word} in capitals`, word);
    this.at++;
    return true;
  }

  oneOf(words: string[]): string {
    return words.find((word) => this.skip(word)) ?? this.expected(words.join(" or "));
  }

  name(what: string): string {
    const [, quoted, plain] =
      /^(?:"([^"]+)"|([a-z_][\w$]*))$/i.exec(this.next) ?? this.expected(what);
    this.at++;
    return (quoted ?? plain.toLowerCase()).slice(0, LONGEST_NAME);
  }

  options(known: string[]): Map<string, Option> {
    const options = new Map<string, Option>();
    const add = (name: string, value: string | null, range: SourceRange): void => {
      if (!known.includes(name)) reject(unknownName("option", shorten(name), known, range));
      if (options.has(name)) refuse(range, `the option ${name} is given twice`);
      options.set(name, { name, value, range });
    };
    if (!this.skip("(")) {
      for (; Object.hasOwn(BARE_OPTIONS, this.next); this.at++)
        add(...BARE_OPTIONS[this.next], this.range);
      return options;
    }
    do {
      const { range } = this;
      add(this.name("an option"), this.value(), range);
    } while (this.oneOf([",", ")"]) === ",");
    return options;
  }

  end(): void {
    if (this.next !== "") this.expected("the end of the command");
  }

  private value(): string | null {
    if (this.next === "," || this.next === ")") return null;
    const literal = /^(?:'(\w*)'|(\d+))$/.exec(this.next);
    if (!literal) return this.name("a value");
    this.at++;
    return literal[1] ?? literal[2];
  }

  private expected(what: string): never {
    refuse(
      this.range,
      `${what} must come ${this.next ? `here, not ${shorten(this.next)}` : "after this"}`,
    );
  }
}

interface Reading {
  call: [string, ...Argument[]];
  columns?: string[];
}

function slotName(words: Words, compilation: Compilation): string {
  const name = words.name("a slot's name");
  compilation.slots.push(name);
  return name;
}

function readCreate(words: Words, compilation: Compilation): Reading {
  const slot = slotName(words, compilation);
  const temporary = words.skip("TEMPORARY");
  const plugin =
    words.oneOf(["PHYSICAL", "LOGICAL"]) === "LOGICAL" ? words.name("a plugin's name") : null;
  if (plugin !== null) compilation.notes.push(...pluginNotes(plugin));
  const options = words.options(
    plugin === null ? ["reserve_wal"] : ["snapshot", "two_phase", "failover"],
  );
  const on = (name: string): boolean => options.has(name) && isOn(options.get(name)!);
  const snapshot = options.get("snapshot");
  const action = snapshot ? (snapshot.value ?? "") : "export";
  if (!Object.hasOwn(SNAPSHOT_ACTIONS, action))
    refuse(snapshot!.range, "SNAPSHOT takes 'export', 'nothing' or 'use'");
  return {
    call: [
      "CreateReplicationSlot",
      slot,
      plugin,
      temporary,
      on("reserve_wal"),
      SNAPSHOT_ACTIONS[action],
      on("two_phase"),
      on("failover"),
    ],
    columns: ["slot_name", "consistent_point", "snapshot_name", "output_plugin"],
  };
}

/** The model's SlotOption. */
export function slotOption(option: Option | undefined): string {
  return !option ? "OPTION_NOT_GIVEN" : isOn(option) ? "OPTION_ON" : "OPTION_OFF";
}

function readAlter(words: Words, compilation: Compilation): Reading {
  const slot = slotName(words, compilation);
  if (words.next !== "(") words.oneOf(["("]);
  const names = ["failover", "two_phase"];
  const options = words.options(names);
  return {
    call: ["AlterReplicationSlot", slot, ...names.map((name) => slotOption(options.get(name)))],
  };
}

const READERS: Record<string, (words: Words, compilation: Compilation) => Reading> = {
  CREATE_REPLICATION_SLOT: readCreate,
  ALTER_REPLICATION_SLOT: readAlter,
  DROP_REPLICATION_SLOT: (words, compilation) => ({
    call: ["DropReplicationSlot", slotName(words, compilation), words.skip("WAIT")],
  }),
  READ_REPLICATION_SLOT: (words, compilation) => ({
    call: ["ReadReplicationSlot", slotName(words, compilation)],
    columns: ["slot_type", "restart_lsn", "restart_tli"],
  }),
  IDENTIFY_SYSTEM: () => ({
    call: ["IdentifySystem"],
    columns: ["systemid", "timeline", "xlogpos", "dbname"],
  }),
};

export function compileReplicationCommand(compilation: Compilation): NonNullable<Command["shape"]> {
  const words = new Words(compilation.source);
  const command = words.next.toUpperCase();
  if (!Object.hasOwn(READERS, command)) {
    const advice =
      command === "START_REPLICATION"
        ? "a connect step starts a streaming client"
        : "a node with `follows` starts as a copy";
    compilation.uncovered(`the replication command ${command}`, words.range, advice);
  }
  words.skip(command);
  const { call, columns = [] } = READERS[command](words, compilation);
  words.end();
  const index = compilation.call(...call);
  return (outputs) => ({
    columns,
    rows: (outputs[index]?.rows ?? []).map((row) => columns.map((name) => toDatum(row[name]))),
  });
}
