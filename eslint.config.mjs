import js from "@eslint/js";
import vue from "eslint-plugin-vue";
import { defineConfig, globalIgnores } from "eslint/config";
import { builtinModules } from "node:module";
import ts from "typescript-eslint";

const TESTS = ["**/*.test.ts", "**/*.spec.ts", "**/testing/**", "**/testing.ts"];
const MODELS = ["engine/model/**/*.ts", "engine/bench/models/**/*.ts"];
const ENGINE_ON_NODE = [
  "engine/{cli,replay,bench,conformance}/**",
  "engine/c-source/tree/node/**",
  "engine/service/{replay-entry,handlers/replay}.ts",
];

const NODE = {
  regex: `^(node:.*|${builtinModules.join("|")})$`,
  message: "This code also runs in a browser.",
};
const NODE_FOLDERS = {
  regex: "^\\.\\.?/(.*/)?(cli|replay|bench|tree/node)(/|$)",
  allowTypeImports: true,
  message: "That folder needs Node, and this code also runs in a browser.",
};
const ELECTRON = { regex: "^electron(/|$)", message: "Only electron/ may use Electron." };
const HOSTS = {
  regex: "^(\\.\\./)+(renderer|electron|build)/|^(vue|pinia|monaco-editor)(/|$)",
  message: "The engine knows nothing of its hosts.",
};
const ENGINE_INTERNALS = {
  regex: "^(\\.\\./)+engine/(?!(index|client|node|view|service/replay-entry|cli/serve-policy)$)",
  message: "Use a public entry of the engine.",
};
const MAIN_PROCESS = {
  regex: "^(\\.\\./)+electron/",
  allowTypeImports: true,
  message: "The page reaches the main process through the preload script only.",
};
const PAGE = {
  regex: "^(\\.\\./)+renderer/(?!base/host/)",
  message: "Of the renderer, electron/ may know only the host interface.",
};

const NODE_GLOBALS = ["process", "Buffer", "require", "__dirname", "__filename", "global"];
const DOM_GLOBALS = ["window", "document", "navigator", "localStorage", "self", "location"];

/** What the source in `files` may neither import nor name. */
function boundary(files, patterns, globals) {
  return {
    files,
    ignores: TESTS,
    rules: {
      "@typescript-eslint/no-restricted-imports": ["error", { patterns }],
      "no-restricted-globals": ["error", ...globals],
    },
  };
}

export default defineConfig(
  globalIgnores(["dist*/", "release/"]),
  js.configs.recommended,
  ts.configs.recommended,
  vue.configs["flat/essential"],
  {
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ["**/*.vue"],
    languageOptions: { parserOptions: { parser: ts.parser } },
    rules: {
      // vue-tsc knows the globals.
      "no-undef": "off",
      "vue/block-lang": ["error", { script: { lang: "ts" } }],
      // A page edits the store's document that it is given.
      "vue/no-mutating-props": ["error", { shallowOnly: true }],
      "vue/no-v-html": "error",
    },
  },
  {
    files: ["**/*.{ts,mts,vue}"],
    ignores: TESTS,
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
  {
    // Where a dropped promise would lose a file or leave a process behind.
    files: [
      "{build,electron,renderer/base/host,engine/cli,engine/replay,engine/conformance,engine/service}/**/*.ts",
    ],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/await-thenable": "error",
      "@typescript-eslint/no-floating-promises": "error",
    },
  },
  boundary(["engine/**"], [NODE, NODE_FOLDERS, ELECTRON, HOSTS], [...NODE_GLOBALS, ...DOM_GLOBALS]),
  boundary([...ENGINE_ON_NODE, "engine/node.ts"], [ELECTRON, HOSTS], DOM_GLOBALS),
  boundary(["renderer/**"], [NODE, ELECTRON, ENGINE_INTERNALS, MAIN_PROCESS], NODE_GLOBALS),
  boundary(["electron/**"], [ENGINE_INTERNALS, PAGE], []),
  {
    // A model is one program in many global scripts, as C is, so one file cannot tell whether a
    // top-level name is used or assigned.
    files: MODELS,
    ignores: TESTS,
    languageOptions: { sourceType: "script" },
    rules: {
      "prefer-const": "off",
      "no-useless-assignment": "off",
      "no-unassigned-vars": "off",
      "@typescript-eslint/no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
    },
  },
);
