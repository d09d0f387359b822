import { catalogOf, unionCatalog } from "../builds/catalog/catalog";
import { BASES } from "../builds/releases";
import { resolveBuild } from "../builds/resolve";
import type { Assets, SourceFile } from "../core/assets";
import type { Build } from "../core/build";
import type { Catalog } from "../core/catalog";
import { memoize } from "../core/collections";
import { Problems } from "./problems";
import type { OtherBuilds } from "./resolve";

function unionWith({ model, patches }: Assets, patchFiles: SourceFile[]): Catalog {
  return unionCatalog([
    ...model.filter(({ name }) => !name.endsWith(".d.ts")),
    ...patches,
    ...patchFiles,
  ]);
}

const bundledNames = memoize((assets: Assets) => unionWith(assets, []));

/** The names of every release and patch together, found without folding or merging any. */
export function knownNames(assets: Assets, patchFiles: SourceFile[]): Catalog {
  return patchFiles.length === 0 ? bundledNames(assets) : unionWith(assets, patchFiles);
}

/** The catalogs of those of the builds that can be made. */
export function catalogsOf(names: string[], assets: Assets, patchFiles: SourceFile[]): Catalog[] {
  return [...new Set(names)].flatMap(
    (name) =>
      new Problems().attempt(() => catalogOf(resolveBuild(name, assets, { patchFiles }).files)) ??
      [],
  );
}

/** `named` are the builds that the scenario or the command names. Each patch file stands for one more. */
export function otherBuilds(
  build: Build,
  named: string[],
  assets: Assets,
  patchFiles: SourceFile[],
): OtherBuilds {
  const words = patchFiles.map(({ name }) => name);
  const patched = words.flatMap((word, n) => [[word], words.slice(0, n + 1)]);
  const names = [...named, ...patched.map((added) => [build.name, ...added].join("+"))];
  let siblings: Catalog[] | undefined;
  let known: Catalog | undefined;
  return {
    siblings: () => (siblings ??= catalogsOf(names, assets, patchFiles)),
    known: () => (known ??= knownNames(assets, patchFiles)),
    releasedViews: () =>
      unionCatalog(
        assets.model.filter(({ text }) => /@view|@facts|^interface \w+Row\b/m.test(text)),
      ),
    lacks(setting) {
      const firsts = BASES.filter((base) => !/\.[1-9]/.test(base)).toReversed();
      const first = firsts.find((base) => catalogsOf([base], assets, [])[0].settings.has(setting));
      const origin = first ? `it came with ${first.replace(/\.0$/, "")}` : "a patch adds it";
      return `PostgreSQL ${build.name} has no setting "${setting}"; ${origin}`;
    },
  };
}
