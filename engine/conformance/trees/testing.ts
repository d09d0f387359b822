import type { Assets } from "../../core/assets";
import { diskSource } from "../../c-source/tree/node/disk-source";
import { Tree } from "../../c-source/tree/tree-builds";
import { assets } from "../../service/testing";

const folder = process.env.SLOTLAB_PG_SOURCE;
const revision = process.env.SLOTLAB_PG_REVISION;
if (!folder)
  console.log("Skipped a suite that needs PostgreSQL's C: SLOTLAB_PG_SOURCE is not set.");

export const TREE = revision ? `tree@${revision}` : "tree";
export const treeAssets: Assets | null = folder
  ? { ...assets, tree: new Tree(diskSource(folder)) }
  : null;
