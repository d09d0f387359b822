import { defineStore } from "pinia";
import { computed, shallowRef } from "vue";
import { useNotices } from "../ui/notices";
import type { Command, ReadyCommand } from "./command";

function ready({ enabled, checked, run, ...command }: Command): ReadyCommand {
  return {
    ...command,
    enabled: enabled?.() ?? true,
    checked: checked?.(),
    run(): void {
      if (enabled?.() ?? true)
        void useNotices().attempt(`${command.label.replace("…", "")} failed`, run);
    },
  };
}

/** The shell declares the commands, and any page may offer one by its id. */
export const useCommands = defineStore("commands", () => {
  const declared = shallowRef<Command[]>([]);
  const all = computed(() => declared.value.map(ready));

  function find(id: string): ReadyCommand {
    const command = all.value.find((candidate) => candidate.id === id);
    if (!command) throw new Error(`unknown command "${id}"`);
    return command;
  }

  return { declared, all, find };
});
