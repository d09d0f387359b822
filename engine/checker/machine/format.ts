import type { CompiledModel } from "../compiler/compile";
import type { Type } from "../compiler/types";
import type { Value } from "../../core/result";

/** Prints words by their type, as PostgreSQL would. */
export class Formatter {
  constructor(private readonly model: CompiledModel) {}

  hex(value: number, digits: number): string {
    return (value >>> 0).toString(16).toUpperCase().padStart(Math.min(digits, 64), "0");
  }

  print(type: Type, word: number): string {
    switch (type.kind) {
      case "name":
        return this.model.names[word] ?? "";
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
    if (word === 0 && type.kind !== "enum") return null;
    return type.kind === "number" && type.format !== "lsn" ? word : this.print(type, word);
  }
}
