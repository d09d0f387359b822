import vue from "@vitejs/plugin-vue";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { digest } from "./build/digest.mts";
import { noticesFor } from "./build/notices.mts";

/** libpg-query fetches its WebAssembly by a name that Vite cannot see; give it the asset's URL. */
function sqlParserAsset(): Plugin {
  return {
    name: "sql-parser-asset",
    transform(code: string, id: string): { code: string; map: null } | undefined {
      // Its branch for Node never runs here.
      if (id.endsWith("libpg-query/wasm/libpg-query.js")) {
        return { code: code.replace(/require\("node:\w+"\)/g, "undefined"), map: null };
      }
      if (!/libpg-query\/wasm\/index\.js($|\?)/.test(id)) return undefined;
      const located = code.replace("PgQueryModule()", "PgQueryModule({ locateFile: () => wasm })");
      if (located === code) this.error("libpg-query no longer starts as expected");
      return { code: `import wasm from "./libpg-query.wasm?url";${located}`, map: null };
    },
  };
}

const bundled = new Set<string>();

/** Workers are bundled first, so the page's build sees every module. */
function licenses(isPage: boolean): Plugin {
  return {
    name: "licenses",
    generateBundle(): void {
      for (const id of this.getModuleIds()) bundled.add(id);
      if (!isPage) return;
      this.emitFile({ type: "asset", fileName: "licenses.txt", source: noticesFor(bundled) });
    },
  };
}

export default defineConfig({
  root: "renderer",
  base: "./",
  logLevel: "warn",
  plugins: [vue(), sqlParserAsset(), licenses(true)],
  define: {
    "import.meta.env.VITE_ENGINE_STAMP": JSON.stringify(
      digest(import.meta.dirname, ["engine", "scenarios"]),
    ),
  },
  optimizeDeps: { exclude: ["libpg-query"] },
  server: { host: "127.0.0.1" },
  worker: { format: "es", plugins: (): Plugin[] => [sqlParserAsset(), licenses(false)] },
  build: {
    outDir: join("..", process.env.SLOTLAB_DIST ?? "dist", "renderer"),
    emptyOutDir: true,
    target: "chrome114",
    // The page's policy refuses fonts in data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 8000,
  },
});
