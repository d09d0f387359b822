import { monaco, moveCursor, type Editor } from "../../base/editor/monaco";

/** Monaco folds with it, and leaves it out of its types. */
interface Hiding {
  setHiddenAreas(ranges: monaco.IRange[]): void;
}

/**
 * `about` is wrapped by hand, and a narrower editor would wrap each of its lines once more. Until
 * the cursor first comes to it, it is shown as flowing paragraphs in place of its lines.
 */
export function flowAbout(editor: Editor & Partial<Hiding>): void {
  const model = editor.getModel()!;
  const prose = Object.assign(document.createElement("div"), {
    className: "about-prose",
    title: "Click to edit",
  });
  const domNode = Object.assign(document.createElement("div"), { className: "about-zone" });
  domNode.append(prose);
  let block: { key: number; last: number } | null = null;
  let zone = "";
  let isEdited = false;

  function update(): void {
    const lines = isEdited || model.isDisposed() ? [] : model.getLinesContent();
    const key = lines.findIndex((line) => /^about: *[|>][+-]? *$/.test(line)) + 1;
    const end = lines.findIndex((line, index) => index >= key && /^\S/.test(line));
    const text = lines
      .slice(key, end < 0 ? undefined : end)
      .join("\n")
      .trimEnd();
    const own = text.split("\n");
    const { wrappingColumn } = editor.getOption(monaco.editor.EditorOption.wrappingInfo);
    block =
      key > 0 && own.some(({ length }) => length > wrappingColumn)
        ? { key, last: key + own.length }
        : null;
    if (!block && zone === "") return;
    editor.setHiddenAreas?.(block ? [new monaco.Range(key + 1, 1, block.last, 1)] : []);
    editor.changeViewZones((zones) => {
      zones.removeZone(zone);
      zone = "";
      if (!block) return;
      // A line that starts an item of a list keeps its break.
      prose.textContent = text.replace(/^ +/gm, "").replace(/(?<=.)\n(?![\n*-]|\d+\. )/g, " ");
      prose.style.width = `${editor.getLayoutInfo().contentWidth - 16}px`;
      // Monaco shows a zone only while it is in view, so a copy is measured.
      const copy = document.body.appendChild(prose.cloneNode(true) as HTMLElement);
      zone = zones.addZone({
        afterLineNumber: key,
        heightInPx: copy.offsetHeight,
        domNode,
        showInHiddenAreas: true,
      });
      copy.remove();
    });
  }

  prose.addEventListener("mousedown", (event) => {
    event.preventDefault();
    event.stopPropagation();
    const line = block!.key + 1;
    isEdited = true;
    update();
    moveCursor(editor, line, model.getLineFirstNonWhitespaceColumn(line));
  });
  editor.onDidChangeCursorPosition(({ position: { lineNumber } }) => {
    if (!block || lineNumber < block.key || lineNumber > block.last + 1) return;
    isEdited = true;
    update();
  });
  editor.onDidLayoutChange(update);
  editor.onDidChangeModelContent(update);
  void document.fonts.ready.then(() => editor.getModel() && update());
}
