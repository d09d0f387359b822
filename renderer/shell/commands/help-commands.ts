import { openWorkedExample } from "../../base/library/open-entry";
import { useLayout } from "../../base/preferences/layout";
import type { Command } from "../../base/commands/command";

export function helpCommands(): Command[] {
  return [
    { id: "help.example", menu: "Help", label: "Open the Worked Example", run: openWorkedExample },
    {
      id: "help.shortcuts",
      menu: "Help",
      label: "Keyboard Shortcuts",
      shortcut: "F1",
      run: () => (useLayout().dialog = "shortcuts"),
    },
  ];
}
