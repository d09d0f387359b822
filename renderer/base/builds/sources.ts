import type { BuildSource, SourceFile } from "../../../engine/client";
import { engines } from "../engines/engines";
import { patchesFor } from "./patches-for";
import { treeStampFor } from "./tree";

const KEPT_BUILDS = 8;
const loaded = new Map<string, Promise<BuildSource>>();

export function loadSource(build: string, available: SourceFile[]): Promise<BuildSource> {
  const params = { build, patchFiles: patchesFor([build], available) };
  const key = JSON.stringify([params, treeStampFor([build])]);
  const source = loaded.get(key) ?? engines.model.request("source", params);
  loaded.delete(key);
  loaded.set(key, source);
  source.catch(() => loaded.delete(key));
  if (loaded.size > KEPT_BUILDS) loaded.delete([...loaded.keys()][0]);
  return source;
}
