import type { Assets, SourceFile } from "../../core/assets";

/** The parts of a PostgreSQL source tree that the patch needs, named from the tree's top. */
export interface SourceTree {
  backend: SourceFile[];
  /** src/include/utils/injection_point.h */
  header: string;
  /** src/test/recovery/meson.build */
  testList: SourceFile;
}

const HEADER = "src/include/utils/injection_point.h";
const TEST_LIST = "src/test/recovery/meson.build";

/** Where the functions stand that a process can be held at, by their folder under src/backend. */
const BACKEND: Record<string, string> = {
  "access/heap": "heapam heapam_xlog pruneheap vacuumlazy",
  "access/transam": "clog twophase varsup xact xlog xlogarchive xlogfuncs xlogrecovery xlogutils",
  commands: "dbcommands subscriptioncmds tablecmds vacuum",
  postmaster: "bgworker checkpointer interrupt pgarch postmaster startup",
  replication: "slot slotfuncs syncrep walreceiver walreceiverfuncs walsender",
  "replication/logical":
    "decode launcher logical logicalctl logicalfuncs origin reorderbuffer slotsync snapbuild worker",
  "storage/buffer": "bufmgr",
  "storage/file": "fd",
  "storage/ipc": "ipc procarray procsignal signalfuncs standby",
  "storage/lmgr": "condition_variable lmgr lock lwlock proc",
  "storage/sync": "sync",
  tcop: "postgres",
  "utils/time": "snapmgr",
};

/** The tree of a build from C, with its patches. Null without a tree that has injection points. */
export function readSourceTree(
  build: string,
  assets: Assets,
  patchFiles: SourceFile[],
): SourceTree | null {
  const paths = Object.entries(BACKEND).flatMap(([folder, names]) =>
    names.split(" ").map((name) => `src/backend/${folder}/${name}.c`),
  );
  const files = assets.tree?.textsOf(build, [HEADER, TEST_LIST, ...paths], assets, patchFiles);
  const [header, list] = [files?.get(HEADER), files?.get(TEST_LIST)];
  if (!files || header === undefined || list === undefined) return null;
  const backend = [...files].flatMap(([name, text]) =>
    /^src\/backend\/.*\.c$/.test(name) ? { name, text } : [],
  );
  return { backend, header, testList: { name: TEST_LIST, text: list } };
}
