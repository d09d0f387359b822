import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { parseTreeName } from "../../../builds/tree-name";
import { startOfFile } from "../../../core/diagnostics";
import { LANDMARK, TREE_LIMITS } from "../source";
import { diskSource } from "./disk-source";

const scratch = mkdtempSync(join(tmpdir(), "slotlab-tree-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const [checkout, bare, plain] = ["checkout", "bare.git", "plain"].map((name) =>
  join(scratch, name),
);

function write(top, path, text) {
  mkdirSync(dirname(join(top, path)), { recursive: true });
  writeFileSync(join(top, path), text, { mode: 0o755 });
}
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args], {
    cwd: checkout,
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull },
    stdio: "pipe",
  });

write(scratch, "outside.c", "outside\n");
write(plain, LANDMARK, "int plain;\r\n");
write(checkout, LANDMARK, "int first;\n");
git("init", "-b", "main");
symlinkSync(join(scratch, "outside.c"), join(checkout, "link.c"));
symlinkSync(scratch, join(checkout, "linked"));
git("add", ".");
git("commit", "-m", "First");
git("branch", "cf/1");
write(checkout, LANDMARK, "int second;\n");
git("commit", "-am", "Second");
git("clone", "--bare", ".", bare);
git("worktree", "add", join(scratch, "worktree"), "cf/1");
write(checkout, LANDMARK, "int uncommitted;\n");

const textOf = (top, revision, path = LANDMARK) =>
  diskSource(top).read(revision, [path]).files.get(path);

test.each([
  [plain, null, "plain"],
  [checkout, null, "uncommitted"],
  [checkout, "HEAD", "second"],
  [checkout, "main^", "first"],
  [join(scratch, "worktree"), "HEAD", "first"],
  [bare, null, "second"],
  [bare, "cf/1", "first"],
  [bare, "HEAD~1", "first"],
])("a tree is read as it stands, or at a revision (%#)", (top, revision, name) =>
  expect(textOf(top, revision)).toBe(`int ${name};\n`),
);

test("a repository lists its branches and history", () => {
  const { refs, commits } = diskSource(bare).revisions("main", 5);
  expect(refs.map(({ name }) => name).sort()).toEqual(["cf/1", "main"]);
  expect(commits.map(({ subject }) => subject)).toEqual(["Second", "First"]);
});

test.each([
  [plain, "HEAD", /not a git repository/],
  [bare, "nope", /no revision "nope"/],
  [join(plain, "src"), null, /not the top of PostgreSQL's source/],
  [join(scratch, "absent"), null, /there is no folder/],
])("what cannot be read is named (%#)", (top, revision, message) =>
  expect(() => textOf(top, revision)).toThrow(message),
);

test("no link is followed out of the tree", () => {
  for (const path of ["link.c", "linked/outside.c"]) {
    expect(() => textOf(checkout, null, path)).toThrow(/leads out of the tree/);
    expect(textOf(checkout, "HEAD", path)).not.toBe("outside\n");
  }
});

test("a file over the limit is refused", () => {
  write(plain, "big.c", "");
  truncateSync(join(plain, "big.c"), TREE_LIMITS.fileBytes + 1);
  expect(() => textOf(plain, null, "big.c")).toThrow(/big.c is over 16 MB/);
});

test.each([
  "--output=x",
  "-p",
  "HEAD:configure",
  ":/First",
  "main..cf/1",
  "HEAD\nHEAD",
  "$(x)",
  "",
])("%j is not a revision", (revision) => {
  expect(() => parseTreeName(`tree@${revision}`, startOfFile("x"))).toThrow(/expected a branch/);
  expect(() => textOf(bare, revision)).toThrow(/not a revision/);
  expect(() => diskSource(bare).revisions(revision, 1)).toThrow(/not a revision/);
});

test("nothing that a repository configures is run", () => {
  const [program, mark] = [join(scratch, "program"), join(scratch, "ran")];
  write(scratch, "program", `#!/bin/sh\ntouch '${mark}'\n`);
  write(checkout, ".git/info/attributes", "* filter=f diff=f\n");
  for (const key of [
    "core.fsmonitor",
    "core.pager",
    "filter.f.smudge",
    "diff.f.textconv",
    "gpg.program",
  ])
    git("config", key, program);
  expect(textOf(checkout, "HEAD")).toBe("int second;\n");
  diskSource(checkout).revisions("HEAD", 5);
  expect(existsSync(mark)).toBe(false);
});

test("the files that differ are found between revisions, and from those that stand", () => {
  const source = diskSource(checkout);
  const OTHER = "src/backend/other.c";
  git("add", "--all");
  git("commit", "--allow-empty", "-m", "before");
  write(checkout, OTHER, "int other;\n");
  write(checkout, "src/test/not-code.c", "int other;\n");
  git("add", "--all");
  git("commit", "-m", "after");
  expect([source.differingPaths("HEAD^", "HEAD"), source.differingPaths("HEAD", null)]).toEqual([
    [OTHER],
    [],
  ]);
  write(checkout, OTHER, "int edited;\n");
  expect(source.differingPaths("HEAD", null)).toEqual([OTHER]);
});
