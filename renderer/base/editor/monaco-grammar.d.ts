declare module "monaco-editor/languages/definitions/typescript/typescript" {
  export const language: import("monaco-editor/editor").languages.IMonarchLanguage;
}
