import { isTranscript } from "../../../engine/client";
import { replaceDifference, type Editor } from "../../base/editor/monaco";
import { engines } from "../../base/engines/engines";

/** A pasted psql session becomes steps. That is an edit of its own, so Undo gives the plain paste. */
export function convertPastedTranscripts(editor: Editor): void {
  editor.onDidPaste(async ({ range }) => {
    const model = editor.getModel()!;
    const pasted = model.getValueInRange(range);
    const lineStart = model.getLineContent(range.startLineNumber).slice(0, range.startColumn - 1);
    if (!isTranscript(pasted) || /[^\s-]/.test(lineStart)) return;
    const [whole, version] = [model.getValue(), model.getVersionId()];
    const start = model.getOffsetAt({ lineNumber: range.startLineNumber, column: 1 });
    const text = whole.slice(0, start) + whole.slice(model.getOffsetAt(range.getEndPosition()));
    const converted = await engines.language
      .request("importTranscript", {
        file: { name: "the pasted text", text: pasted },
        into: { text, line: range.startLineNumber },
      })
      // It stays as pasted, and the editor marks what is wrong with it.
      .catch(() => null);
    if (converted && !model.isDisposed() && model.getVersionId() === version)
      replaceDifference(model, converted);
  });
}
