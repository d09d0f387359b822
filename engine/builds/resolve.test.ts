import { describe, expect, test } from "vitest";
import { buildOption, parseBuildName } from "./name";
import { BASES, changesOf } from "./releases";
import { resolveBuild } from "./resolve";
import { patchOf, sourceOf, toyAssets } from "./testing";

const EXCLUSIVE = ["LW_SHARED", "LW_EXCLUSIVE"];
const exclusive = patchOf("master", [EXCLUSIVE]);

describe("releases", () => {
  test("minor numbers compare as numbers, within their branch", () => {
    const having = (change) => BASES.filter((base) => changesOf(base).includes(change));
    expect(having("early-slot-minimum")).toEqual([
      "17.12",
      "17.11",
      "17.10",
      "17.9",
      "17.8",
      "17.7",
      "17.6",
    ]);
    expect(having("reserve-wal-lock")).toEqual(expect.arrayContaining(["master", "18.2", "17.10"]));
    expect(having("reserve-wal-lock")).not.toContain("18.1");
  });

  test("every branch from a change's major release on has it", () => {
    for (const base of ["18.0", "19rc1", "master"])
      expect(changesOf(base)).toContain("last-saved-restart-lsn");
    expect(changesOf("19rc1")).toContain("effective-wal-level");
    expect(changesOf("19rc1")).not.toContain("early-slot-minimum");
  });

  test("a change can be taken out, or put into a branch that lacks it", () => {
    const assets = toyAssets();
    const hash = (name) => resolveBuild(name, assets).modelHash;
    expect(hash("master~last-saved-restart-lsn")).toBe(hash("17.5"));
    expect(hash("17.5+last-saved-restart-lsn")).toBe(hash("master"));
    expect(hash("17.5")).not.toBe(hash("master"));
  });
});

describe("names", () => {
  test.each([
    ["master+a~b+c", ["a", "c"], ["b"]],
    ["master + a", ["a"], []],
    ["18.6+./x.slotpatch~b", ["./x.slotpatch"], ["b"]],
    ["master+/a/x.slotpatch+/b/y.slotpatch", ["/a/x.slotpatch", "/b/y.slotpatch"], []],
    ["master+~/x.slotpatch", ["~/x.slotpatch"], []],
    ["master+/src/c++/x.slotpatch+a", ["/src/c++/x.slotpatch", "a"], []],
    ["master+C:\\RUNNER~1\\x.slotpatch", ["C:\\RUNNER~1\\x.slotpatch"], []],
  ])("%s", (name, added, removed) => {
    const parsed = parseBuildName(name, buildOption(name));
    expect([parsed.added, parsed.removed].map((words) => words.map((word) => word.name))).toEqual([
      added,
      removed,
    ]);
  });

  test.each([
    ["mastre", '1:1: unknown build "mastre"; the nearest is "master"'],
    ["17.999", 'nearest is "17.12"'],
    ["HEAD", 'nearest is "master"'],
    ["v17.5", 'nearest is "17.5"'],
    ["REL_17_10", 'nearest is "17.10"'],
    ["16.4", "write tree@REL_16_4"],
    ["master~exclusive", "is a patch, which no base has"],
    ["18", 'nearest is "18.6"'],
    ["exclusive", 'nearest is "master+exclusive"'],
    ["master+exclusiv", '1:8: unknown patch "exclusiv"; the nearest is "exclusive"'],
    [
      "master~reserve-lock",
      '1:8: unknown change "reserve-lock"; the nearest is "reserve-wal-lock"',
    ],
    ["17.5~reserve-wal-lock", '17.5 does not have "reserve-wal-lock"'],
    ["master+reserve-wal-lock", "master already has the change"],
    ["master+./gone.slotpatch", 'cannot find the patch file "./gone.slotpatch"'],
    ["master+", 'expected a patch after "+"'],
    ["+exclusive", "expected master or a release first"],
    ["", "expected master or a release first"],
  ])("%j is refused", (name, message) => {
    expect(() => resolveBuild(name, toyAssets({ exclusive }))).toThrow(message);
  });
});

describe("patches", () => {
  test("one written on master merges onto a branch, and brings none of master along", () => {
    const assets = toyAssets({ exclusive });
    expect(sourceOf("17.5+exclusive", assets)).toBe(sourceOf("17.5", assets).replace(...EXCLUSIVE));
  });

  test("one written on a branch leaves master's fix in place", () => {
    const assets = toyAssets({ old: patchOf("17.5", [EXCLUSIVE]) });
    expect(sourceOf("master+old", assets)).toBe(sourceOf("master", assets).replace(...EXCLUSIVE));
  });

  test("a conflict shows both sides, at the patch's line", () => {
    const clash = patchOf("17.5", [["  oldest -= 0;", "  oldest = 7;\n  oldest -= 0;"]]);
    const line = clash.split("\n").indexOf("  oldest = 7;") + 1;
    expect(() => resolveBuild("master+clash", toyAssets({ clash }))).toThrow(
      new RegExp(
        `clash.slotpatch:${line}:1: clash conflicts with master in Compute:\n<<<<<<< master has\n.*last_saved[^]*the patch has\n  oldest = 7;`,
      ),
    );
  });

  test("it cannot remove or add over what the build has made different", () => {
    const removal = patchOf("17.5", [[/\/\*\* Publishes[^]*Publish\(oldest\);\n}/, ""]]);
    const [one, two] = [1, 2].map((n) =>
      patchOf("master", [["function Publish", `const N = ${n};\n\n$&`]]),
    );
    const assets = toyAssets({ removal, one, two });
    expect(sourceOf("17.5+removal", assets)).not.toContain("Compute");
    expect(() => resolveBuild("master+removal", assets)).toThrow(
      "conflicts with master in Compute",
    );
    expect(() => resolveBuild("master+one+two", assets)).toThrow(
      "two conflicts with master+one in N",
    );
  });

  test("both sides may add fields in one place", () => {
    const field = patchOf("17.5", [["  restart_lsn: number;", "$&\n  flushed: number;"]]);
    expect(sourceOf("master+field", toyAssets({ field }))).toContain(
      "  last_saved: number;\n  flushed: number;\n}",
    );
  });

  test("requires and reverts come along, once", () => {
    const second = patchOf(
      "master~last-saved-restart-lsn+exclusive",
      [["lsn >= 0", "lsn > 0"]],
      toyAssets({ exclusive }),
    );
    const assets = toyAssets({ exclusive, second });
    const { provenance, modelHash } = resolveBuild("master+second", assets);
    expect(provenance.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      "base master",
      "without last-saved-restart-lsn",
      "patch exclusive",
      "patch second",
    ]);
    expect(resolveBuild("master+exclusive+second", assets).modelHash).toBe(modelHash);
    expect(resolveBuild("17.5+second+exclusive", assets).modelHash).toBe(modelHash);
  });

  test("requirements that cannot be met are refused", () => {
    const requiring = (word) => exclusive.replace("base: master", `$&\nrequires: [${word}]`);
    const assets = toyAssets({
      a: requiring("b"),
      b: requiring("a"),
      c: requiring("reserve-wal-lock"),
    });
    expect(() => resolveBuild("master+a", assets)).toThrow(
      'b.slotpatch:5:12: the patch "a" requires itself',
    );
    expect(() => resolveBuild("master~reserve-wal-lock+c", assets)).toThrow(
      "both required and taken out",
    );
  });

  test("a patch can switch on changes itself, and its lines still map to its file", () => {
    const added =
      '  if (change("reserve-wal-lock")) {\n    Judge();\n  } else {\n    Publish(0);\n  }\n';
    const mine = patchOf("master", [["  Publish(oldest);\n", `$&${added}`]]);
    const build = resolveBuild("17.5+mine", toyAssets({ mine }));
    const [{ patch, file, line }, ...others] = build.patchedLines;
    expect([patch, build.files[0].text.split("\n")[line - 1], others]).toEqual([
      "mine",
      "  Publish(0);",
      [],
    ]);
    const at = mine.split("\n").indexOf("    Publish(0);") + 1;
    expect(build.origin({ file, line, column: 3, endLine: line, endColumn: 10 })).toEqual({
      file: "mine.slotpatch",
      line: at,
      column: 5,
      endLine: at,
      endColumn: 12,
    });
  });

  test("a request's own file hides the library's, and is not served from the cache", () => {
    const assets = toyAssets({ exclusive });
    const own = (mode) => [{ name: "exclusive", text: exclusive.replace("LW_EXCLUSIVE", mode) }];
    expect(sourceOf("master+exclusive", assets, own("ONE"))).toContain("ONE");
    expect(sourceOf("master+exclusive", assets, own("TWO"))).toContain("TWO");
  });

  test("a patch that alters an invariant says so", () => {
    const lax = patchOf("master", [['  violation("wal-retained", "gone");\n', ""]]);
    expect(resolveBuild("master+lax", toyAssets({ lax })).provenance[1].note).toContain(
      "alters the checks in Judge",
    );
  });
});
