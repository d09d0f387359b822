import { spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { dirname } from "node:path";
import { isRevision } from "../../../builds/tree-name";
import type { CommitInfo } from "../../../core/build";
import { decodeText } from "../../../core/decode-text";
import { shorten } from "../../../core/diagnostics";
import {
  countBytes,
  TREE_LIMITS,
  UnreadableTree,
  withLineFeeds,
  type Revisions,
  type TreeFiles,
} from "../source";

const SECONDS = 60;

/**
 * Runs plumbing that reads objects and refs alone, so no filter, pager or signature check applies.
 * What is left for a repository to configure is a fetch of missing objects, and no transport is allowed.
 */
function git(repository: string, command: string[], input: string = ""): Buffer {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const settings = ["core.fsmonitor=false", `core.hooksPath=${devNull}`, "protocol.allow=never"];
  const { error, status, stdout, stderr } = spawnSync(
    "git",
    ["--no-pager", `--git-dir=${repository}`, ...settings.flatMap((s) => ["-c", s]), ...command],
    {
      input,
      // Windows looks for a program in the working directory first, which may be the tree.
      cwd: dirname(process.execPath),
      env: {
        ...Object.fromEntries(inherited),
        GIT_ALLOW_PROTOCOL: "none",
        GIT_NO_LAZY_FETCH: "1",
        GIT_NO_REPLACE_OBJECTS: "1",
        GIT_OPTIONAL_LOCKS: "0",
        LC_ALL: "C",
      },
      maxBuffer: TREE_LIMITS.totalBytes,
      timeout: SECONDS * 1000,
      windowsHide: true,
    },
  );
  const failures: Record<string, string> = {
    ENOENT: "reading a revision needs git, which is not installed",
    ENOBUFS: `the files to read are over ${TREE_LIMITS.totalBytes / 2 ** 20} MB in all`,
    ETIMEDOUT: `git gave no answer in ${SECONDS} s`,
  };
  const failure = failures[(error as NodeJS.ErrnoException | undefined)?.code ?? ""];
  if (failure) throw new UnreadableTree(failure);
  if (status === 0) return stdout;
  const complaint = String(stderr ?? error).trim();
  throw new UnreadableTree(
    /promisor|lazy fetch/.test(complaint)
      ? "this partial clone lacks files of that revision; check it out once, so that git fetches them"
      : `git cannot read the repository: ${shorten(complaint.split("\n").at(-1)!)}`,
  );
}

function checked(revision: string): string {
  if (!isRevision(revision)) throw new UnreadableTree(`"${shorten(revision)}" is not a revision`);
  return revision;
}

interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

/** Names go to standard input, where none can be taken for an option. */
function readObjects(repository: string, names: string[]): (GitObject | null)[] {
  const output = git(repository, ["cat-file", "--batch"], `${names.join("\n")}\n`);
  let at = 0;
  return names.map(() => {
    const end = output.indexOf("\n", at);
    const header = /^([0-9a-f]+) (\w+) (\d+)$/.exec(output.toString("utf8", at, end));
    at = end + 1;
    if (!header) return null;
    const content = output.subarray(at, at + Number(header[3]));
    at += content.length + 1;
    return { id: header[1], type: header[2], content };
  });
}

function describeCommit({ id, content }: GitObject): CommitInfo {
  const text = content.toString("utf8");
  const seconds = Number(/^committer .* (\d{1,11}) [+-]\d+$/m.exec(text)?.[1] ?? 0);
  const subject = text.split("\n\n")[1] ?? "";
  return { id, date: dayOf(seconds), subject: subject.replace(/[\s\p{Cc}]+/gu, " ").trim() };
}

function dayOf(seconds: number): string {
  return new Date(seconds * 1000 || 0).toJSON()?.slice(0, 10) ?? "";
}

/** A symbolic link is read as the text that names its target, and never followed. */
export function readRevision(repository: string, revision: string, paths: string[]): TreeFiles {
  const name = `${checked(revision)}^{commit}`;
  const [commit, ...blobs] = readObjects(repository, [name, ...paths.map((p) => `${name}:${p}`)]);
  if (!commit) throw new UnreadableTree(`the repository has no revision "${revision}"`);
  const files = new Map<string, string>();
  let bytes = 0;
  blobs.forEach((blob, n) => {
    if (blob?.type !== "blob") return;
    bytes = countBytes(paths[n], blob.content.length, bytes);
    files.set(paths[n], withLineFeeds(decodeText(blob.content)));
  });
  return { commit: describeCommit(commit), files };
}

export function listRevisions(repository: string, from: string, count: number): Revisions {
  const rows = (command: string[], input?: string): string[][] =>
    String(git(repository, command, input))
      .split("\n")
      .map((line) => line.split("\0"))
      .filter((fields) => fields.length > 1);
  const commit = ([id, seconds, subject]: string[]): CommitInfo => ({
    id,
    date: dayOf(Number(seconds)),
    subject,
  });
  const refs = rows([
    "for-each-ref",
    "--sort=-creatordate",
    "--format=%(refname)%00%(objectname)%00%(creatordate:unix)%00%(subject)",
    ...["refs/heads", "refs/remotes", "refs/tags"],
  ]).map(([ref, ...rest]) => ({
    name: ref.replace(/^refs\/\w+\//, ""),
    kind: ref.startsWith("refs/tags/") ? ("tag" as const) : ("branch" as const),
    ...commit(rest),
  }));
  const history = ["rev-list", `--max-count=${count}`, "--format=%H%x00%ct%x00%s", "--stdin"];
  return {
    refs: refs.filter(({ name }) => isRevision(name)),
    commits: rows(history, `${checked(from)}\n`).map(commit),
  };
}

/** The id of each plain file under src/, by its path. */
export function listBlobs(repository: string, revision: string): Map<string, string> {
  const [commit] = readObjects(repository, [`${checked(revision)}^{commit}`]);
  if (!commit) throw new UnreadableTree(`the repository has no revision "${revision}"`);
  const listing = String(git(repository, ["ls-tree", "-r", "-z", commit.id, "src/"]));
  const entries = [...listing.matchAll(/100\d{3} blob (\w+)\t([^\0]+)\0/g)];
  return new Map(entries.map(([, id, path]) => [path, id]));
}
