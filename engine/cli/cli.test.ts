import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { assets, RACE, root, SCRIPT } from "../service/testing";

const bundle = join(root, process.env.SLOTLAB_DIST ?? "dist", "cli.cjs");
const cwd = mkdtempSync(join(tmpdir(), "slotlab-cli-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function slotlab(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bundle, ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  expect(stderr).not.toMatch(/^\s+at /m);
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}

function write(name, content) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), content);
  return name;
}

const read = (name) => readFileSync(join(cwd, name), "utf8");
const [script, race] = [write("script.yaml", SCRIPT), write("race.yaml", RACE)];
const libraryPatch = assets.patches.find(
  ({ name }) => name === "min-lsn-under-lock.slotpatch",
).text;

const UNREACHED = `slotlab patch, format 1
title: Nothing calls it
base: master

=== add Unreached in extra.ts
function Unreached(): void {
  throw 1;
}

=== end
`;

describe("run", () => {
  test("a violation ends the output, after the results, the log and the slots", () => {
    const { status, stdout } = slotlab("run", script);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /main=# CHECKPOINT;[^]*checkpointer LOG: +invalidating[^]*wal_removed[^]*Violations[^]*Cause[^]*The window opens[^]*What must coincide[^]*\nmaster: violated \(invalidation-justified/,
    );
  });

  test("JSON has the promised fields, and the whole trace only on request", () => {
    const brief = slotlab("run", script, "--build", "master+min-lsn-under-lock", "--json");
    expect(brief.status).toBe(0);
    expect(brief.json()).toMatchObject({
      build: "master+min-lsn-under-lock",
      verdict: "holds",
      violations: [],
      nodes: { primary: { state: "primary" } },
      stats: { states: expect.any(Number) },
    });
    expect(brief.json()).not.toHaveProperty("trace");
    const whole = slotlab("run", script, "--trace");
    expect(whole.stdout.length).toBeGreaterThan(2 ** 17);
    expect(whole.json().trace.steps.length).toBeGreaterThan(100);
  });

  test("a review has the promised JSON, its exit status, and its saved findings", () => {
    const patch = join(__dirname, "../conformance/verdicts/cases/drop-keeps-lock.slotpatch");
    const review = slotlab("review", patch, "--only", "drop_physical", "--save", "found", "--json");
    expect(review.status).toBe(1);
    const [{ invariant, scenario }] = review.json().introduced;
    expect(review.json()).toMatchObject({ fixed: [], coverage: { unseen: 0 } });
    expect(read(`found/introduced-${invariant}.yaml`)).toBe(scenario);
  });

  test("a hold that is never reached is incomplete, and named", () => {
    const { status, stdout } = slotlab(
      "run",
      write("idle.yaml", "title: x\nsteps:\n  - hold: checkpointer\n    at: KeepLogSeg\n"),
    );
    expect(status).toBe(3);
    expect(stdout).toContain("checkpointer never reached KeepLogSeg");
  });

  test("UTF-16 under a non-ASCII name runs, and escape codes do not reach the terminal", () => {
    const text = `\uFEFF${SCRIPT.replace("A stale minimum", '"Zürich \\e[2J"').replaceAll("\n", "\r\n")}`;
    const { status, stdout } = slotlab(
      "run",
      write("größe.yaml", Buffer.from(text, "utf16le")),
      "--quiet",
    );
    expect(status).toBe(1);
    expect(stdout).toContain("Zürich \uFFFD[2J");
  });

  test("a patch's path is sought beside the scenario, then in the working directory", () => {
    write("nested/beside.slotpatch", libraryPatch);
    write("here.slotpatch", "not a patch");
    const nested = write("nested/s.yaml", SCRIPT);
    expect(slotlab("run", nested, "--build", "master+beside.slotpatch").status).toBe(0);
    expect(slotlab("run", nested, "--build", "master+here").stderr).toMatch(
      /^here.slotpatch:1:1: not a patch/,
    );
  });
});

describe("explore", () => {
  test("the saved counterexample fails in the same way as a script", () => {
    const found = slotlab("explore", race, "--save", "out/found.yaml", "--json");
    const replayed = slotlab("run", "out/found.yaml", "--json");
    expect([found.status, replayed.status]).toEqual([1, 1]);
    expect(replayed.json().violations[0].invariant).toBe(found.json().violations[0].invariant);
  });

  test("a race from standard input may use threads", () => {
    const env = { ...process.env, SLOTLAB_THREADS: "2" };
    const args = [bundle, "explore", "-", "--build", "master"];
    expect(spawnSync(process.execPath, args, { input: RACE, env }).status).toBe(0);
  });

  test("nothing is saved where it holds, and a limit is never a pass", () => {
    expect(slotlab("explore", race, "--build", "master", "--save", "none.yaml").status).toBe(0);
    expect(existsSync(join(cwd, "none.yaml"))).toBe(false);
    expect(slotlab("explore", race, "--build", "master", "--max-states", "2").status).toBe(3);
  });
});

test.each([
  [["run", "missing.yaml"], /^missing.yaml:1:1: cannot read the file: no such file/],
  [["run", "stale-minimun"], /the nearest is "stale-minimum"/],
  [
    ["run", write("broken.yaml", SCRIPT.replace("write_wal", "write_wall"))],
    /^broken.yaml:5:5: .*"write_wal"\n.*write_wall: 3\n +\| +\^{10}\n/,
  ],
  [["run", script, "--build", "v18"], /^--build:1:1: unknown build "v18"; the nearest is "18.6"/],
  [
    ["run", script, "--build", `master+${write("unreached.slotpatch", UNREACHED)}`],
    /^unreached.slotpatch:7:3: this throw statement is not in the model language/,
  ],
  [["explore", race, "--coverage-of", "KeepLogSegs"], /the nearest is "KeepLogSeg"/],
  [["explore", race, "--max-states", "many"], /Expected a positive number/],
  [["explore", race, "--save", race], /a file that the command reads/],
  [["export", script, "--as", "pdf"], /Allowed choices are mail/],
  [["source", "--out", "."], /not an empty folder/],
  [["explor"], /Did you mean explore/],
])("%j is bad input", (args, message) => {
  expect(slotlab(...args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});

test("no command writes over a patch that it read, by whatever name", () => {
  const build = `master+./${write("kept.slotpatch", libraryPatch)}`;
  symlinkSync("kept.slotpatch", join(cwd, "link.yaml"));
  slotlab("source", "--build", build, "--out", "on-top");
  write("on-top/more.ts", "function More(): void {}\n");
  for (const args of [
    ["explore", race, "--build", build, "--save", "link.yaml"],
    ["export", script, "--build", build, "--as", "mail", "--out", "kept.slotpatch"],
    ["replay", script, "--build", build, "--pg-bin", ".", "--save", "kept.slotpatch"],
    ["make-patch", "on-top", "--out", "kept.slotpatch"],
  ]) {
    expect(slotlab(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("a file that the command reads"),
    });
  }
  expect(read("kept.slotpatch")).toBe(libraryPatch);
});

test("test agrees, disagrees, and does not pass by checking nothing", () => {
  write("suite/good.yaml", SCRIPT);
  expect(slotlab("test", "suite")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("2 of 2"),
  });
  const wrong = write("wrong.yaml", SCRIPT.replace("invalidation-justified", "no-deadlock"));
  expect(slotlab("test", wrong)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("FAIL  wrong.yaml on master: expected no-deadlock"),
  });
  expect(slotlab("test", race).status).toBe(1);
});

test("a JSON export can be exported again, as what it recorded", () => {
  expect(slotlab("export", race, "--as", "json", "--out", "reports/").status).toBe(0);
  const [name] = readdirSync(join(cwd, "reports"));
  expect(name).toBe("nocfbot-a-slot-is-created-during-a-checkpoint.slotlab.json");
  expect(slotlab("export", `reports/${name}`, "--as", "mail", "--out", "-").stdout).toContain(
    "Subject: A slot is created",
  );
});

test("list and builds find their entries", () => {
  expect(slotlab("list", "STALE-minimum").stdout).toContain("stale-minimum");
  expect(slotlab("builds").stdout).toMatch(
    /17\.0 to 17\.12[^]*reserve-wal-lock \(006dd4b2e[^]*min-lsn-under-lock/,
  );
});

test("a patch is revised through a folder, and keeps its description", () => {
  write("mine.slotpatch", libraryPatch);
  expect(slotlab("source", "--build", "master+./mine.slotpatch", "--out", "work").status).toBe(0);
  expect(slotlab("make-patch", "work", "--out", "x.slotpatch").stderr).toContain("nothing differs");
  expect(slotlab("make-patch", "work", "--base", "master", "--out", script).status).toBe(2);
  expect(read(script)).toBe(SCRIPT);

  write("work/extra.ts", "const EXTRA = 1;\n");
  expect(slotlab("make-patch", "work", "--base", "master", "--out", "mine.slotpatch").status).toBe(
    0,
  );
  expect(read("mine.slotpatch").split("\n")[1]).toBe(libraryPatch.split("\n")[1]);
  expect(slotlab("diff", "master+min-lsn-under-lock", "master+./mine.slotpatch").stdout).toBe(
    "--- a/extra.ts\n+++ b/extra.ts\n@@ -0,0 +1,1 @@\n+const EXTRA = 1;\n",
  );
});

describe.runIf(process.platform === "linux")("under ulimit -v", () => {
  const capped = (kilobytes, words, input = "") =>
    spawnSync(
      "sh",
      ["-c", `ulimit -v ${kilobytes} && exec "$@"`, "sh", process.execPath, bundle, ...words],
      { input, encoding: "utf8" },
    );

  test.each([2_000_000, 8_000_000])("of %d, a large race from standard input is proven", (cap) => {
    const text = readFileSync(join(root, "engine/bench/reach/logical4.yaml"), "utf8");
    const build = "master+min-lsn-under-lock+recompute-after-save";
    const { status, stdout } = capped(cap, ["explore", "-", "--build", build], text);
    expect(stdout).toContain("holds in every schedule");
    expect(status).toBe(0);
  });

  test("a scenario is read from an inherited descriptor", () => {
    const line = 'ulimit -v 2000000 && exec "$0" "$1" run /dev/fd/7 7<"$2"';
    const words = ["-c", line, process.execPath, bundle, script];
    expect(spawnSync("sh", words, { cwd, timeout: 200_000 }).status).toBe(1);
  });

  test("a search that only gets deeper is incomplete, and names its limit", () => {
    const counting = `=== add count in extra.ts
const count = shared<Count>();

=== add Count in extra.ts
interface Count {
  n: number;
}

=== add pg_count in extra.ts
/** @sql pg_count() -> void */
function pg_count(): void {
  for (let i = 0; i < 100000000; i++) if (count.n++ < 0) break;
}

=== end`;
    const patch = write("count.slotpatch", UNREACHED.replace(/=== add[^]*=== end/, counting));
    const words = [
      "explore",
      "-",
      "--build",
      `master+${join(cwd, patch)}`,
      "--max-states",
      "300000",
    ];
    const text = "steps: [race: { a: [SELECT pg_count()], b: [SELECT pg_count()] }]";
    const { status, stdout } = capped(2_000_000, words, text);
    expect(stdout).toContain("MB for unfinished states");
    expect(status).toBe(3);
  });

  test("a hunt gets through all its races", () => {
    const words = ["hunt", "--only", "create_physical,drop_physical", "--max-size", "2", "--json"];
    const { status, stdout } = capped(2_000_000, words);
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ completedSize: 2, unfinished: 0 });
  });
});
