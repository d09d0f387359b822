import { monaco } from "../../base/editor/monaco";
import type { Command } from "../../base/commands/command";
import { host } from "../../base/host/index";

/** An editor keeps its own history, which the system's Undo does not reach. */
function inFocusedText(editorAction: string, fieldAction?: string): () => void {
  return () => {
    const editor = monaco.editor.getEditors().find((candidate) => candidate.hasTextFocus());
    if (editor) editor.trigger("menu", editorAction, null);
    else if (fieldAction) document.execCommand(fieldAction);
  };
}

/** For the desktop's menu bar. Editors and fields handle these keys themselves. */
export function editCommands(): Command[] {
  const commands: Omit<Command, "menu">[] = [
    {
      id: "edit.undo",
      label: "Undo",
      group: "history",
      shortcut: "CmdOrCtrl+Z",
      run: inFocusedText("undo", "undo"),
    },
    {
      id: "edit.redo",
      label: "Redo",
      group: "history",
      shortcut: "CmdOrCtrl+Shift+Z",
      run: inFocusedText("redo", "redo"),
    },
    {
      id: "edit.selectAll",
      label: "Select All",
      group: "text",
      shortcut: "CmdOrCtrl+A",
      run: inFocusedText("editor.action.selectAll", "selectAll"),
    },
    {
      id: "edit.find",
      label: "Find",
      group: "text",
      shortcut: "CmdOrCtrl+F",
      run: inFocusedText("actions.find"),
    },
  ];
  return host.kind === "desktop" ? commands.map((command) => ({ ...command, menu: "Edit" })) : [];
}
