import fc from "fast-check";

export const TOY_DECLARATIONS = `
interface Words { a: number; b: number; c: number }
const s = shared<Words>();
const disk = durable<Words>();
const past = ghost<Words>();
const L = shared<LWLock>();
const M = shared<LWLock>();
const spin = shared<slock_t>();
`;

const word = fc.constantFrom("s.a", "s.a", "s.b", "s.b", "s.c", "disk.a", "past.a");
const number = fc.constantFrom(0, 1, 1, 2);
const lock = fc.constantFrom("L", "L", "M");
const mode = fc.constantFrom("LW_SHARED", "LW_EXCLUSIVE");

const text = (parts: TemplateStringsArray, ...holes: fc.Arbitrary<unknown>[]) =>
  fc.tuple(...holes).map((values) => String.raw(parts, ...values));

const { block } = fc.letrec<{ block: string; statement: string }>((tie) => ({
  block: fc.array(tie("statement"), { minLength: 1, maxLength: 3 }).map((all) => all.join("\n")),
  statement: fc.oneof(
    { maxDepth: 2 },
    { weight: 5, arbitrary: text`${word} = ${number};` },
    { weight: 3, arbitrary: text`v = ${word};` },
    { weight: 3, arbitrary: text`${word} = (v + ${number}) % 3;` },
    { weight: 2, arbitrary: text`if (${word} === ${number}) { ${tie("block")} }` },
    { weight: 2, arbitrary: text`Assert(v !== 1 || ${word} !== 2);` },
    { weight: 2, arbitrary: text`Assert(${word} === v);` },
    { weight: 1, arbitrary: text`atomic(() => { s.c = (${word} + s.b) % 3; });` },
    {
      weight: 1,
      arbitrary: text`SpinLockAcquire(spin); v = ${word}; ${word} = 1; SpinLockRelease(spin);`,
    },
    {
      weight: 1,
      arbitrary: text`waitUntil(() => s.a !== 0 || s.b === ${number}, "IPC:Toy", () => 0);`,
    },
    { weight: 1, arbitrary: text`waitForOutside(() => s.b === ${number}, "IPC:Toy");` },
    {
      weight: 1,
      arbitrary: fc.constantFrom(
        "while (s.c === 1) v = 0;",
        "while (s.b === 0) v = 0;",
        "if (!LWLockHeldByMe(M)) { while (!LWLockConditionalAcquire(M, LW_EXCLUSIVE)) v = 0; LWLockRelease(M); }",
        'while (s.c === 0) if (fault("save")) break;',
        "v = choose(2);",
        'if (fault("save")) s.a = 2;',
        "copy(disk, s);",
      ),
    },
    {
      weight: 7,
      arbitrary: fc
        .tuple(lock, mode, tie("block"), fc.nat(5))
        .map(([name, how, inside, form]) =>
          form === 0
            ? `if (LWLockConditionalAcquire(${name}, ${how})) { ${inside} LWLockRelease(${name}); } else v = 1;`
            : `if (!LWLockHeldByMe(${name})) { LWLockAcquire(${name}, ${how}); ${inside} LWLockRelease(${name}); }`,
        ),
    },
  ),
}));

const CRASHER = 'function P9(): void { atomic(() => { awaitFault("crash"); resetNode(); }); }';

/** Small concurrent programs for `toy`. */
export const toyRaces = fc
  .record({
    bodies: fc.array(block, { minLength: 2, maxLength: 4 }),
    crash: fc.nat(3),
    save: fc.nat(1),
  })
  .map(({ bodies, crash, save }) => ({
    text: [
      TOY_DECLARATIONS,
      // Each begins with a step, as a session does with its first command.
      ...bodies.map(
        (body, i) => `function P${i}(): void { let v = 0; atomic(() => {});\n${body}\n}`,
      ),
      crash === 0 ? CRASHER : "",
    ].join("\n"),
    faults: { crash: Number(crash === 0), save },
  }));
