import { monaco } from "./monaco";

export const SCENARIO_LANGUAGE = "scenario";

/** Model source to read. As `typescript`, two builds' files would clash in one global scope. */
export const MODEL_LANGUAGE = "model";

export function languageOf(file: string): string {
  return /\.[ch]$/.test(file) ? "c" : MODEL_LANGUAGE;
}

const SQL_WORDS =
  /\b(?:SELECT|FROM|WHERE|ORDER|BY|AND|OR|NOT|IS|NULL|AS|CHECKPOINT|BEGIN|COMMIT|ROLLBACK|INSERT|INTO|VALUES|CREATE|DROP|TABLE|DATABASE|VACUUM|ALTER|SYSTEM|SET|RESET|TO)\b/;

monaco.languages.register({ id: SCENARIO_LANGUAGE });
monaco.languages.setMonarchTokensProvider(SCENARIO_LANGUAGE, {
  tokenizer: {
    root: [
      [/^(title|about|source)(:)/, ["key", { token: "delimiter", next: "@prose" }]],
      [/^\s*#.*|\s#.*/, "comment"],
      [/[\w.+~*-]+(?=:(?:\s|$))/, "key"],
      [/'[^']*'|"[^"]*"/, "string"],
      [SQL_WORDS, "keyword"],
      [/(?:true|false|-?\d[\d.]*(?:[kMG]B|m?s|min)?)(?![\w+~-])/, "number"],
      [/\w[\w.+~-]*/, ""],
      [/[-:,[\]{}()]/, "delimiter"],
    ],
    prose: [
      [/^(?=\S)/, { token: "@rematch", next: "@pop" }],
      [/.+/, ""],
    ],
  },
});
monaco.languages.setLanguageConfiguration(SCENARIO_LANGUAGE, {
  comments: { lineComment: "#" },
  brackets: [
    ["(", ")"],
    ["[", "]"],
    ["{", "}"],
  ],
  autoClosingPairs: [..."([{'\""].map((open, index) => ({ open, close: ")]}'\""[index] })),
  onEnterRules: [
    { beforeText: /:\s*$/, action: { indentAction: monaco.languages.IndentAction.Indent } },
  ],
});

monaco.languages.register({ id: MODEL_LANGUAGE });
monaco.languages.registerTokensProviderFactory(MODEL_LANGUAGE, {
  create: async () =>
    (await import("monaco-editor/languages/definitions/typescript/typescript")).language,
});
