import { buildSync } from "esbuild";
import fc from "fast-check";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { searchThreads } from "../../cli/threads";
import { toy } from "../run/testing";

/** Real threads, `total` with the caller's, that run the present source. */
export function bundledThreads(total: number) {
  const folder = mkdtempSync(join(tmpdir(), "slotlab-threads-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  buildSync({
    entryPoints: [join(__dirname, "../../cli/search-worker.ts")],
    outfile: join(folder, "search-worker.cjs"),
    bundle: true,
    platform: "node",
  });
  return searchThreads(folder, total)!;
}

export const TOY_DECLARATIONS = `
interface Words { a: number; b: number; c: number }
const s = shared<Words>();
const disk = durable<Words>();
const past = ghost<Words>();
const wire = network<Words>();
const row = shared<FixedArray<number, 3>>();
const L = shared<LWLock>();
const M = shared<LWLock>();
const spin = shared<slock_t>();
`;

const word = fc.constantFrom(
  "s.a",
  "s.a",
  "s.b",
  "s.b",
  "s.c",
  "disk.a",
  "past.a",
  "wire.a",
  "row[1]",
  "row[v % 3]",
  "onNode(0, s).a",
);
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
    { weight: 3, arbitrary: text`ereport(LOG, "mark ${fc.constantFrom("one", "two")}");` },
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
        "for (let i = 0; i < 3; i++) v = (v + row[i]) % 3;",
        "for (let i = 0; i < 3; i++) if (row[i] === 0) past.a = i;",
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

const crasher = text`atomic(() => {
  ${fc.constantFrom('awaitFault("crash");', 'awaitFault("crash");', "")}
  ${fc.constantFrom("", "", "disk.a = s.a;", "Assert(s.b !== 2);")}
  resetNode();
  ${fc.constantFrom("", "", "s.b = 1;", "s.a = disk.a;")}
}); ${fc.constantFrom("", "", "s.c = 0;")}`;

const placed = (body: fc.Arbitrary<string>, role: fc.Arbitrary<"background" | "external">) =>
  fc.record({ body, role, node: fc.constantFrom(0, 0, 1) });

/** The toy check fails where the marks in the log end so. */
export const FAILING_MARKS = /one$/;

/** Small concurrent programs on one node or two, some with faults, some with a check of their log. */
export const toyRaces = fc
  .record({
    workers: fc.array(placed(block, fc.constantFrom("background", "background", "external")), {
      minLength: 2,
      maxLength: 4,
    }),
    crashers: fc.oneof(
      fc.constant([]),
      fc.array(placed(crasher, fc.constant("external")), { minLength: 1, maxLength: 2 }),
    ),
    twoNodes: fc.boolean(),
    crash: fc.constantFrom(1, 1, 2),
    save: fc.nat(1),
    checked: fc.boolean(),
  })
  .map(({ workers, crashers, twoNodes, crash, save, checked }) => ({
    // Each begins with a step, as a session does with its first command.
    processes: [...workers, ...crashers].map(({ body, node, role }) => ({
      body: `let v = 0; atomic(() => {});\n${body}`,
      node: twoNodes ? node : 0,
      role,
    })),
    faults: { crash, save },
    checked,
  }));

export function toyRace({
  processes,
  faults,
  checked,
}: typeof toyRaces extends fc.Arbitrary<infer Race> ? Race : never) {
  const functions = processes.map(({ body }, i) => `function P${i}(): void { ${body}\n}`);
  const race = toy([TOY_DECLARATIONS, ...functions].join("\n"), faults);
  const { program } = race;
  const [first] = program.operations;
  if (processes.some(({ node }) => node > 0)) program.nodes.push("other");
  processes.forEach(({ node, role }, i) => Object.assign(program.processes[i], { node, role }));
  if (first.kind === "race") for (const fault of first.faults) fault.nodes = [0, 1];
  if (checked)
    program.operations.push({
      kind: "check",
      step: 1,
      range: first.range,
      reads: { nodes: false, processes: false, costs: false, statements: [], logWords: [["mark"]] },
      judge: ({ log }) =>
        FAILING_MARKS.test(log.map(({ message }) => message).join()) ? ["the marks"] : [],
    });
  return race;
}
