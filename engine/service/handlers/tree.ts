import * as z from "zod";
import { buildOption } from "../../builds/name";
import { isTreeName, MissingTree } from "../../builds/tree-name";
import { readCPatch as read } from "../../c-source/patch/read-patch";
import { UnreadableTree } from "../../c-source/tree/source";
import { digestOf, Tree } from "../../c-source/tree/tree-builds";
import type { Assets } from "../../core/assets";
import { refuse, startOfFile } from "../../core/diagnostics";
import { patchFiles, sourceFile, type Handler } from "../handler";

function treeOf({ tree }: Assets): Tree {
  if (tree instanceof Tree) return tree;
  throw new MissingTree(startOfFile("tree"));
}

export const revisions: Handler<"revisions"> = {
  params: z.object({ from: z.string().optional(), count: z.int().min(1).max(10_000).optional() }),
  handle({ from = "HEAD", count = 100 }, { assets }) {
    const tree = treeOf(assets);
    const { files } = tree.gather("tree", startOfFile("tree"), assets, []);
    const configure = files.get("configure.ac") ?? "";
    const version = /AC_INIT\(\[PostgreSQL\], \[(\w[\w.]*)\]/.exec(configure)?.[1] ?? "";
    try {
      return { kind: tree.source.kind, version, ...tree.source.revisions(from, count) };
    } catch (error) {
      if (error instanceof UnreadableTree) refuse(startOfFile("tree"), error.message);
      throw error;
    }
  },
};

export const treeDigest: Handler<"treeDigest"> = {
  params: z.object({ builds: z.array(z.string()), patchFiles }),
  handle: ({ builds, patchFiles = [] }, { assets }) =>
    builds.map((name) =>
      isTreeName(name)
        ? digestOf(treeOf(assets).gather(name, buildOption(name), assets, patchFiles))
        : "",
    ),
};

export const readCPatch: Handler<"readCPatch"> = {
  params: z.object({ file: sourceFile }),
  handle: ({ file }) => read(file),
};
