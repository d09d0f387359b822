// Values of translated C that do not fit a word. A word stands for each by a hash of its content,
// so equal values are equal words in every thread, whatever order they were met in.
//
// 64-bit integer: itself from -2^30 up; below that, a hash.
// Name: an index into the model's names, or a hash from 2^24 up. It may hold NULs.
// char *: 0 is NULL; ~name points at a constant; else an address, with an offset above bit 22.
import { ADDRESS_BITS, ADDRESS_MASK } from "../compiler/vocabulary";

/** What a variable holds that was declared without a value. */
export const UNSET = 0x7f7f7f7e;

const LEAST_PLAIN = -(2 ** 30);
const FIRST_HASHED_NAME = 2 ** 24;
const MOST_OFFSET = 511;
const LONGEST_TEXT = 8192;
const MOST_VALUES = 500_000;

const ERRORS: Record<number, string> = {
  0: "Success",
  2: "No such file or directory",
  5: "Input/output error",
  9: "Bad file descriptor",
  17: "File exists",
  28: "No space left on device",
  39: "Directory not empty",
};
const CONVERSION = /%([-+0 #]*)(\d{0,3})(?:\.(\d{1,4}))?(hh|h|ll|l|z|j|t)?([^]?)/g;
const YEAR_2000 = Date.UTC(2000, 0, 1);

function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return (value ^ (value >>> 15)) >>> 0;
}

interface Tables {
  /** How many of the model's names `ids` has. */
  named: number;
  ids: Map<string, number>;
  contents: Map<number, string>;
  matches: Map<string, number>;
}

/** Machines of one compilation share them, as they share its cache of steps. */
const tablesOf = new WeakMap<string[], Tables>();

export class CValues {
  private known: Tables | undefined;

  constructor(
    private readonly names: string[],
    private readonly halt: (reason: string) => never,
  ) {}

  private get tables(): Tables {
    const { names } = this;
    if (!(this.known ??= tablesOf.get(names))) {
      this.known = { named: 0, ids: new Map(), contents: new Map(), matches: new Map() };
      tablesOf.set(names, this.known);
    }
    // A later scenario of the same compilation may have added names.
    for (const tables = this.known; tables.named < names.length; tables.named++) {
      tables.ids.set(names[tables.named], tables.named);
      tables.matches.clear();
    }
    return this.known;
  }

  private keep(word: number, content: string): number {
    const { contents } = this.tables;
    if ((contents.get(word) ?? content) !== content) this.halt("two values of the C share a hash");
    if (contents.size > MOST_VALUES) this.halt("the C makes too many distinct strings or numbers");
    contents.set(word, content);
    return word;
  }

  private name(text: string): number {
    let id = this.tables.ids.get(text);
    if (id === undefined) {
      if (text.length > LONGEST_TEXT) this.halt("the C makes a string that is too long");
      id = this.keep(FIRST_HASHED_NAME + (hash(text) % (2 ** 30 - FIRST_HASHED_NAME)), text);
      this.tables.ids.set(text, id);
    }
    return id;
  }

  private raw(name: number): string {
    return this.names[name] ?? this.tables.contents.get(name) ?? "";
  }

  textOf(name: number): string {
    const text = this.raw(name);
    const end = text.indexOf("\0");
    return end < 0 ? text : text.slice(0, end);
  }

  big(word: number): bigint {
    return BigInt(word >= LEAST_PLAIN ? word : (this.tables.contents.get(word) ?? 0));
  }

  private unsigned(word: number): bigint {
    return BigInt.asUintN(64, this.big(word));
  }

  private word(value: bigint): number {
    const wrapped = BigInt.asIntN(64, value);
    if (wrapped >= LEAST_PLAIN && wrapped < 2 ** 31) return Number(wrapped);
    return this.keep(LEAST_PLAIN - 1 - (hash(String(wrapped)) >>> 2), String(wrapped));
  }

  private divisor(word: number): number {
    return word === 0 ? this.halt("the C divides by zero") : word;
  }

  // Generated code calls the rest, by name.

  isSet(value: number, reason: number): number {
    return value === UNSET ? this.halt(this.textOf(reason)) : value;
  }

  wide(high: number, low: number): number {
    if (high === 0 && low >= 0) return low;
    return this.word((BigInt(high) << 32n) | BigInt(low >>> 0));
  }

  widen(value: number): number {
    return value >= LEAST_PLAIN ? value : this.word(BigInt(value));
  }

  low(word: number): number {
    return word >= LEAST_PLAIN ? word : Number(BigInt.asIntN(32, this.big(word)));
  }

  /** For the model, whose positions and counts are 31-bit. */
  plain(word: number): number {
    return word >= 0 ? word : this.halt(`the model has no room for the C's ${this.big(word)}`);
  }

  add(a: number, b: number): number {
    return (a | b | (a + b)) >= 0 ? a + b : this.word(this.big(a) + this.big(b));
  }

  subtract(a: number, b: number): number {
    return b >= 0 && a >= b ? a - b : this.word(this.big(a) - this.big(b));
  }

  multiply(a: number, b: number): number {
    return (a | b) >= 0 && a * b < 2 ** 31 ? a * b : this.word(this.big(a) * this.big(b));
  }

  divide(a: number, b: number, signed: number): number {
    if ((a | this.divisor(b)) >= 0) return (a / b) | 0;
    return this.word(signed ? this.big(a) / this.big(b) : this.unsigned(a) / this.unsigned(b));
  }

  remainder(a: number, b: number, signed: number): number {
    if ((a | this.divisor(b)) >= 0) return a % b;
    return this.word(signed ? this.big(a) % this.big(b) : this.unsigned(a) % this.unsigned(b));
  }

  and(a: number, b: number): number {
    return (a | b) >= 0 ? a & b : this.word(this.big(a) & this.big(b));
  }

  or(a: number, b: number): number {
    return (a | b) >= 0 ? a | b : this.word(this.big(a) | this.big(b));
  }

  xor(a: number, b: number): number {
    return (a | b) >= 0 ? a ^ b : this.word(this.big(a) ^ this.big(b));
  }

  shiftCount(count: number, bits: number): number {
    return count >= 0 && count < bits ? count : this.halt("the C shifts by more than its type has");
  }

  shiftLeft(a: number, count: number): number {
    return this.word(this.big(a) << BigInt(count));
  }

  shiftRight(a: number, count: number, signed: number): number {
    if (a >= 0) return count < 32 ? a >> count : 0;
    return this.word((signed ? this.big(a) : this.unsigned(a)) >> BigInt(count));
  }

  compare(a: number, b: number, signed: number): number {
    if ((a | b) >= 0) return a - b;
    const [x, y] = signed ? [this.big(a), this.big(b)] : [this.unsigned(a), this.unsigned(b)];
    return x < y ? -1 : Number(x > y);
  }

  /** The Name up to its first NUL, and of at most that length. */
  cut(name: number, most: number): number {
    const text = this.raw(name);
    if (text.length <= most && !text.includes("\0")) return name;
    return this.name(this.textOf(name).slice(0, Math.max(most, 0)));
  }

  length(name: number): number {
    return this.textOf(name).length;
  }

  firstChar(name: number): number {
    const code = this.raw(name).charCodeAt(0) || 0;
    return code < 128 ? code : -61;
  }

  compareTexts(a: number, b: number): number {
    if (a === b) return 0;
    const [x, y] = [this.textOf(a), this.textOf(b)];
    return x < y ? -1 : Number(x > y);
  }

  lowerCase(name: number): number {
    return this.name(this.textOf(name).toLowerCase());
  }

  /** What a pointer into a buffer sees of its content. */
  seenFrom(content: number, pointer: number): number {
    const offset = pointer >>> ADDRESS_BITS;
    return offset === 0 ? content : this.name(this.raw(content).slice(offset));
  }

  advance(pointer: number, count: number): number {
    if (pointer < 0 && count >= 0) return ~this.name(this.raw(~pointer).slice(count));
    const offset = (pointer >>> ADDRESS_BITS) + count;
    if (pointer <= 0 || offset < 0 || offset > MOST_OFFSET)
      this.halt("the C moves a pointer further in a string than the lab can follow");
    return pointer + (count << ADDRESS_BITS);
  }

  distance(a: number, b: number): number {
    if (a < 0 && b < 0) return this.raw(~b).length - this.raw(~a).length;
    if (a < 0 || b < 0 || ((a ^ b) & ADDRESS_MASK) !== 0)
      this.halt("the C compares pointers into different strings");
    return (a - b) >> ADDRESS_BITS;
  }

  buffer(pointer: number): number {
    return pointer < 0 ? this.halt("the C changes a string in place") : pointer & ADDRESS_MASK;
  }

  /** A buffer's content once a string has been written at the pointer. */
  withText(content: number, pointer: number, name: number): number {
    const offset = pointer >>> ADDRESS_BITS;
    return this.name(this.raw(content).slice(0, offset).padEnd(offset, "\0") + this.textOf(name));
  }

  withChar(content: number, pointer: number, code: number): number {
    const offset = pointer >>> ADDRESS_BITS;
    const text = this.raw(content).padEnd(offset, "\0");
    const changed =
      text.slice(0, offset) + String.fromCharCode(code & 255) + text.slice(offset + 1);
    let end = changed.length;
    while (changed[end - 1] === "\0") end--;
    return this.name(changed.slice(0, end));
  }

  /** A group of an adapter's regular expression, as a char *. */
  match(name: number, pattern: number, group: number): number {
    const key = `${name} ${pattern} ${group}`;
    let pointer = this.tables.matches.get(key);
    if (pointer === undefined) {
      const found = new RegExp(this.textOf(pattern)).exec(this.textOf(name))?.[group];
      this.tables.matches.set(key, (pointer = found === undefined ? 0 : ~this.name(found)));
    }
    return pointer;
  }

  parseInteger(name: number, radix: number): number {
    return parseInt(this.textOf(name), radix) | 0;
  }

  /** Microseconds since 2000, as a timestamptz in UTC prints. */
  timestamp(word: number): number {
    const date = new Date(YEAR_2000 + Number(this.big(word) / 1000n));
    return this.name(`${(date.toJSON() ?? "infinity").slice(0, 19).replace("T", " ")}+00`);
  }

  /** printf. Each argument is a Name or a 64-bit integer. */
  format(pattern: number, errno: number, ...args: number[]): number {
    let next = 0;
    const convert = (_: string, ...[flags, width, most, size, kind]: string[]): string => {
      if (kind === "%") return kind;
      if (kind === "m") return ERRORS[errno] ?? `error ${errno}`;
      const word = args[next++] ?? 0;
      const bits = size === undefined || size[0] === "h" ? 32 : 64;
      let text: string;
      if (kind === "s") text = this.textOf(word).slice(0, most === undefined ? undefined : +most);
      else if (kind === "c") text = String.fromCharCode(word & 255);
      else if (kind === "d" || kind === "i") text = String(BigInt.asIntN(bits, this.big(word)));
      else text = BigInt.asUintN(bits, this.big(word)).toString(kind === "u" ? 10 : 16);
      if (kind === "X") text = text.toUpperCase();
      if (flags.includes("-")) return text.padEnd(+width);
      return text.padStart(+width, flags.includes("0") ? "0" : " ");
    };
    return this.name(this.textOf(pattern).replace(CONVERSION, convert));
  }
}
