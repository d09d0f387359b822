import { sqlString } from "../../core/words";
import type { CompiledModel } from "../compiler/compile";
import type { Type } from "../compiler/types";
import type { Value } from "../../core/result";
import type { CValues } from "./c-values";

/** Prints words by their type, as PostgreSQL would. */
export class Formatter {
  /** By process, the bytes of the row that it is building. */
  private readonly outputs = new Map<number, number[]>();

  constructor(
    private readonly model: CompiledModel,
    private readonly c: CValues,
  ) {}

  append(process: number, form: string, text: string): void {
    const bytes = new TextEncoder().encode(form === "literal" ? sqlString(text) : text);
    if (form === "counted") this.appendInt(process, bytes.length, 4);
    const output = this.outputOf(process);
    for (const byte of bytes) output.push(byte);
    if (form === "string") output.push(0);
  }

  appendInt(process: number, value: number, bytes: number): void {
    for (let at = Math.min(bytes, 8) - 1; at >= 0; at--)
      this.outputOf(process).push(at < 4 ? (value >> (8 * at)) & 0xff : 0);
  }

  take(process: number, asBytea: number): string {
    const bytes = this.outputOf(process).splice(0);
    if (!asBytea) return new TextDecoder().decode(Uint8Array.from(bytes));
    return `\\x${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  }

  private outputOf(process: number): number[] {
    if (!this.outputs.has(process)) this.outputs.set(process, []);
    return this.outputs.get(process)!;
  }

  hex(value: number, digits: number): string {
    return (value >>> 0).toString(16).toUpperCase().padStart(Math.min(digits, 64), "0");
  }

  print(type: Type, word: number): string {
    switch (type.kind) {
      case "name":
        return this.model.names[word] ?? this.c.textOf(word);
      case "boolean":
        return String(word !== 0);
      case "enum":
        return [...type.members].find(([, value]) => value === word)?.[0] ?? String(word);
      case "number":
        return type.format === "lsn"
          ? `0/${this.hex(word, this.model.lsnLowDigits)}`
          : String(word);
      default:
        return String(word);
    }
  }

  text(typeId: number, word: number): string {
    return this.print(this.model.printedTypes[typeId], word);
  }

  cell(typeId: number, word: number): Value {
    const type = this.model.printedTypes[typeId];
    if (type.kind === "boolean") return word !== 0;
    if (type.kind === "number" && type.format === "plain") return word;
    if (type.kind === "number" && type.format === "wide") return Number(this.c.big(word));
    if (word === 0 && type.kind !== "enum") return null;
    return type.kind === "number" && type.format !== "lsn" ? word : this.print(type, word);
  }
}
