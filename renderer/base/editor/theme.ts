import { monaco } from "./monaco";

/** Call it after the page's theme has changed: the colours come from its tokens. */
export function applyEditorTheme(dark: boolean): void {
  const style = getComputedStyle(document.documentElement);
  // A minifier shortens #ffffff to #fff, which Monaco does not take.
  const colour = (token: string): string =>
    style
      .getPropertyValue(`--${token}`)
      .trim()
      .replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  const rule = (token: string, name: string): monaco.editor.ITokenThemeRule => ({
    token,
    foreground: colour(name),
  });
  const brackets = [1, 2, 3, 4, 5, 6].map((depth) => [
    `editorBracketHighlight.foreground${depth}`,
    colour("fg-muted"),
  ]);

  monaco.editor.defineTheme("slotlab", {
    base: dark ? "vs-dark" : "vs",
    inherit: false,
    rules: [
      { ...rule("", "fg"), background: colour("bg") },
      rule("comment", "fg-muted"),
      rule("delimiter", "fg-muted"),
      rule("keyword", "syntax-keyword"),
      rule("key", "syntax-key"),
      rule("type", "syntax-key"),
      rule("string", "syntax-string"),
      rule("number", "syntax-number"),
    ],
    colors: {
      ...Object.fromEntries(brackets),
      focusBorder: colour("focus"),
      "editor.background": colour("bg"),
      "editor.foreground": colour("fg"),
      "editor.lineHighlightBackground": `${colour("fg-muted")}14`,
      "editor.selectionBackground": `${colour("accent")}40`,
      "editor.inactiveSelectionBackground": `${colour("accent")}24`,
      "editorLineNumber.foreground": colour("fg-muted"),
      "editorLineNumber.activeForeground": colour("fg"),
      "editorIndentGuide.background1": colour("bg-hover"),
      "editorIndentGuide.activeBackground1": colour("border"),
      "editorWidget.background": colour("bg-raised"),
      "editorActionList.background": colour("bg-raised"),
      "editorActionList.focusBackground": colour("bg-selected"),
      "editorActionList.focusForeground": colour("fg"),
      "menu.background": colour("bg-raised"),
      "menu.foreground": colour("fg"),
      "menu.selectionBackground": colour("bg-selected"),
      "menu.selectionForeground": colour("fg"),
      "list.hoverBackground": colour("bg-hover"),
      "input.background": colour("bg"),
      "editorWidget.border": colour("border"),
      "editorSuggestWidget.selectedBackground": colour("bg-selected"),
      "editorSuggestWidget.selectedForeground": colour("fg"),
      "editorSuggestWidget.selectedIconForeground": colour("fg"),
      "editorSuggestWidget.highlightForeground": colour("accent"),
      "editorSuggestWidget.focusHighlightForeground": colour("accent"),
      "diffEditor.insertedLineBackground": `${colour("accent")}18`,
      "diffEditor.insertedTextBackground": `${colour("accent")}20`,
      "diffEditor.removedLineBackground": `${colour("warning")}18`,
      "diffEditor.removedTextBackground": `${colour("warning")}20`,
      "diffEditor.unchangedRegionBackground": colour("bg-panel"),
      "diffEditor.unchangedRegionForeground": colour("fg-muted"),
      "diffEditor.unchangedRegionShadow": "#00000000",
    },
  });
  monaco.editor.setTheme("slotlab");
}
