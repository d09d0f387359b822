import type { SourceFile } from "../../core/assets";

/** The parts of a PostgreSQL source tree that the patch needs, named from the tree's top. */
export interface SourceTree {
  /** The C files under src/backend. */
  backend: SourceFile[];
  /** src/include/utils/injection_point.h */
  header: string;
  /** src/test/recovery/meson.build */
  testList: SourceFile;
}
