import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Plugin } from "vite";

const root = join(import.meta.dirname, "..");

/**
 * Vitest turns every imported name into a property look-up, which makes a search several times
 * slower. So each test of the engine is bundled with the engine's own modules, to a place from which
 * Node loads it as it is.
 */
export function bundleEngineTests(): Plugin {
  return {
    name: "bundle-engine-tests",
    enforce: "pre",
    async load(id: string): Promise<string | undefined> {
      if (!/\/engine\/.*\.test\.ts$/.test(id)) return undefined;
      const outfile = join(root, "node_modules/.cache/tests", `${relative(root, id)}.mjs`);
      await build({
        entryPoints: [id],
        outfile,
        bundle: true,
        packages: "external",
        platform: "node",
        format: "esm",
        sourcemap: true,
        sourcesContent: false,
        plugins: [
          {
            name: "own-folders",
            setup: (bundler) =>
              bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
                contents: readFileSync(path, "utf8").replaceAll(
                  "__dirname",
                  JSON.stringify(dirname(path)),
                ),
                loader: "ts",
              })),
          },
        ],
      });
      return `import ${JSON.stringify(outfile)};`;
    },
  };
}
