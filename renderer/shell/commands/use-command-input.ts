import { useEventListener } from "@vueuse/core";
import { watch } from "vue";
import type { MenuCommand } from "../../base/host/host";
import { host } from "../../base/host/index";
import { useCommands } from "../../base/commands/commands";
import { commandForKey } from "../../base/commands/shortcuts";
import { editCommands } from "./edit-commands";
import { fileCommands } from "./file-commands";
import { helpCommands } from "./help-commands";
import { runCommands } from "./run-commands";
import { viewCommands } from "./view-commands";

function isDialogOpen(): boolean {
  return document.querySelector(".scrim") !== null;
}

/** Declares the commands, and connects them to the keyboard and to the native menu bar. */
export function useCommandInput(): void {
  const commands = useCommands();
  commands.declared = [
    ...fileCommands(),
    ...editCommands(),
    ...viewCommands(),
    ...runCommands(),
    ...helpCommands(),
  ];

  // Captured, so that a shortcut means the same inside an editor.
  useEventListener(
    "keydown",
    (event) => {
      const command = commandForKey(commands.all, event);
      if (!command) return;
      event.preventDefault();
      event.stopPropagation();
      if (!isDialogOpen()) command.run();
    },
    { capture: true },
  );

  // As JSON, the menu loses its functions and is sent only when it differs.
  watch(
    () => JSON.stringify(commands.all.map(({ icon: _icon, ...command }) => command)),
    (menu) => host.setMenu(JSON.parse(menu) as MenuCommand[]),
    { immediate: true },
  );
  host.onMenuCommand((id) => {
    if (!isDialogOpen()) commands.find(id).run();
  });
}
