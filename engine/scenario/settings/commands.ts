// A scenario's archive_command and restore_command are never run. The reader tells what such a text
// does, and puts one of the lab's own in its place before anything else sees it.

/** In the order of the model's ShellCommand. */
export const COMMAND_KINDS = ["unset", "fails", "does nothing", "copies"] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];

/** A server runs them in its data directory, which stands beside those of the other nodes. */
export const LAB_COMMANDS: Record<string, Record<CommandKind, string>> = {
  archive_command: {
    unset: "",
    fails: "false",
    "does nothing": "true",
    copies: "mkdir -p ../archive && cp %p ../archive/.%f && mv ../archive/.%f ../archive/%f",
  },
  restore_command: {
    unset: "",
    fails: "false",
    "does nothing": "false",
    copies: "cp ../archive/%f %p 2>/dev/null",
  },
};

export const COMMANDS_TAKEN =
  "a command with %p, which copies the file; `false`, which fails; or `true`";

export function commandKind(text: string): CommandKind | undefined {
  if (text === "") return "unset";
  if (/(?:^|&& *|; *)(?:(?:\/usr)?(?:\/bin\/)?false|exit [1-9]\d*)(?: |;|$)/.test(text))
    return "fails";
  if (
    /^(?:(?:\/usr)?(?:\/bin\/)?true|:|exit 0|cd \.)(?: |;|$)|\/dev\/null$/.test(
      text.replace(/ \d?> *\/dev\/null/g, ""),
    )
  )
    return "does nothing";
  return text.includes("%p") ? "copies" : undefined;
}
