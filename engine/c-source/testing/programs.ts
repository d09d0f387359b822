// Random C whose meaning is defined, given -fwrapv: no expression has an effect, and every index,
// divisor and shift count is masked.
import fc from "fast-check";

type Text = fc.Arbitrary<string>;

const TYPES = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"];
const NUMBERS =
  "0 1 2 7 -1 255 'a' 65536 2147483647 0x80000000 4294967295U -5000000000L 1ULL RED BLUE LIMIT";

export const DECLARATIONS = `
typedef enum { RED, GREEN = 5, BLUE } Colour;
#define LIMIT (GREEN * 2)
#define TWICE(x) ((x) + (x))
#if LIMIT_IS_UNSET || defined(NOTHING)
#define SCALE 1
#else
#define SCALE 3
#endif
typedef struct { uint8 tag; int64 wide; struct { int16 low; uint32 words[4]; } inner; } Cell;
static Cell cells[2];
static uint32 mixed = 17;
static void mix(uint64 value) { mixed = mixed * 31 + (uint32) value + (uint32) (value >> 32); }
static int32 counter(int32 *out, int64 by) { static int32 count = 3; *out = count; return count += by; }
`;

function text(parts: TemplateStringsArray, ...holes: fc.Arbitrary<unknown>[]): Text {
  return fc.tuple(...holes).map((values) => String.raw(parts, ...values));
}

function oneOf(words: string): Text {
  return fc.constantFrom(...words.split(" "));
}

const { block } = fc.letrec<Record<"value" | "place" | "statement" | "block", string>>((tie) => {
  const [value, place, block] = [tie("value"), tie("place"), tie("block")];
  const variable = fc.constantFrom(...TYPES.map((type) => `v_${type}`));
  return {
    place: fc.oneof(
      variable,
      variable,
      oneOf("own.tag own.wide cell->inner.low cell->wide (*word) word[0] cells[1].tag"),
      text`cell->inner.words[${variable} & 3]`,
    ),
    value: fc.oneof(
      { maxDepth: 3, depthIdentifier: "value" },
      fc.oneof(place, place, oneOf(NUMBERS)),
      text`(${value} ${oneOf("+ - * & | ^ < <= > >= == != && ||")} ${value})`,
      text`(${value} ${oneOf("+ - * <")} ${value})`,
      text`(${value} ${oneOf("/ %")} ((${value} & 15) + 1))`,
      text`(${value} ${oneOf("<< >>")} (${value} & 31))`,
      text`(${oneOf("- ~ !")} ${value})`,
      text`((${fc.constantFrom(...TYPES)}) ${value})`,
      text`(${value} ? ${value} : ${value})`,
      text`(TWICE(${value}) * SCALE)`,
    ),
    statement: fc.oneof(
      { maxDepth: 2, depthIdentifier: "statement" },
      { weight: 5, arbitrary: text`${place} ${oneOf("= = += -= *= |= ^= &=")} ${value};` },
      { weight: 3, arbitrary: text`mix(${value});` },
      {
        weight: 1,
        arbitrary: text`mix(${oneOf("v_uint8 v_int16 own.wide (*word)")}${oneOf("++ --")});`,
      },
      { weight: 1, arbitrary: text`v_int64 = counter(&v_int32, ${value});` },
      {
        weight: 1,
        arbitrary: text`cell = ${value} ? &own : cells + 1; word = &cell->inner.words[${value} & 3];`,
      },
      {
        weight: 1,
        arbitrary: oneOf(
          "own=cells[1]; cells[0]=*cell; cells[1].inner=own.inner; memset(&own,0,sizeof(own));",
        ),
      },
      { weight: 2, arbitrary: text`if (${value}) ${block} else ${block}` },
      {
        weight: 1,
        arbitrary: text`for (int i = 0; i < 3; i++) { if (${value}) ${oneOf("break continue")}; mix(i); ${block} }`,
      },
      { weight: 1, arbitrary: text`{ int left = 2; do ${block} while (--left > 0 && ${value}); }` },
      {
        weight: 1,
        arbitrary: text`switch (${value} & 7) { case RED: ${block} case 1: mix(1); break; default: mix(2); case GREEN: ${block} }`,
      },
      { weight: 1, arbitrary: text`if (${value} == 1) goto ${oneOf("again done")};` },
    ),
    block: fc
      .array(tie("statement"), { minLength: 1, maxLength: 4 })
      .map((all) => `{\n${all.join("\n")}\n}`),
  };
});

/** The body of a function without parameters, which leaves what it has computed in `mixed`. */
export const functionBodies: Text = text`{
${fc.tuple(...TYPES.map((type) => text`${fc.constant(type)} v_${fc.constant(type)} = ${oneOf(NUMBERS)};`)).map((all) => all.join("\n"))}
Cell own = {1, -2, {3, {4, 5}}}, *cell = &own;
uint32 *word = &cells[0].inner.words[1];
int rounds = 0;
again: if (rounds++ > 2) goto done;
${block}
${block}
done: ${fc.constant(TYPES.map((type) => `mix(v_${type});`).join(" "))} mix(own.wide); mix(*word);
}`;
