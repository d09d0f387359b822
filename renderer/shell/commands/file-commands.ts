import { FileDiff, FilePlus, FolderOpen, Save, Share } from "@lucide/vue";
import { useDocuments } from "../../base/documents/documents";
import { isAuthored } from "../../base/documents/document";
import { receive } from "../files/open";
import { close, closeAll, save, saveAll } from "../files/save";
import { useWorkspace } from "../../base/library/workspace";
import { newPatch } from "../../base/builds/open-patch";
import { useOutcomes } from "../../base/results/outcomes";
import { newScenario } from "../../features/scenario/new-scenario";
import { host } from "../../base/host/index";
import { useLayout } from "../../base/preferences/layout";
import type { Command } from "../../base/commands/command";
import { openAnything, openRecent } from "./palette";
import { byHost } from "../../base/commands/shortcuts";
import { useTree } from "../../base/builds/tree";

export function fileCommands(): Command[] {
  const documents = useDocuments();
  const workspace = useWorkspace();
  const hasTab = (): boolean => documents.active !== null;
  const canSave = (): boolean => isAuthored(documents.active);

  function canExport(): boolean {
    const { active } = documents;
    if (active?.kind === "review") return Boolean(active.result ?? active.progress);
    return Boolean(useOutcomes().outcomes.get(active?.id ?? "")?.results.length);
  }

  const commands: Omit<Command, "menu">[] = [
    {
      id: "file.new",
      label: "New Scenario…",
      group: "new",
      icon: FilePlus,
      shortcut: byHost("CmdOrCtrl+N", "Alt+N"),
      run: newScenario,
    },
    {
      id: "file.newPatch",
      label: "New Patch…",
      group: "new",
      icon: FileDiff,
      shortcut: byHost("CmdOrCtrl+Shift+N", "Alt+Shift+N"),
      run: newPatch,
    },
    {
      id: "file.open",
      label: "Open File…",
      group: "open",
      shortcut: "CmdOrCtrl+O",
      run: async () => receive(await host.files.open()),
    },
    {
      id: "file.openFolder",
      label: "Open Folder…",
      group: "open",
      icon: FolderOpen,
      run: workspace.choose,
    },
    {
      id: "file.chooseTree",
      label: "Choose PostgreSQL's Source…",
      group: "open",
      run: useTree().choose,
    },
    {
      id: "file.goTo",
      label: "Go to Scenario or Patch…",
      group: "open",
      shortcut: "CmdOrCtrl+P",
      run: openAnything,
    },
    { id: "file.recent", label: "Recent Files…", group: "open", run: openRecent },
    {
      id: "file.save",
      label: "Save",
      group: "save",
      icon: Save,
      shortcut: "CmdOrCtrl+S",
      enabled: canSave,
      run: () => save(documents.active!),
    },
    {
      id: "file.saveAs",
      label: "Save As…",
      group: "save",
      shortcut: "CmdOrCtrl+Shift+S",
      enabled: canSave,
      run: () => save(documents.active!, true),
    },
    {
      id: "file.saveAll",
      label: "Save All",
      group: "save",
      enabled: () => documents.unsaved.length > 0,
      run: saveAll,
    },
    {
      id: "file.export",
      label: "Export…",
      group: "export",
      icon: Share,
      shortcut: "CmdOrCtrl+E",
      enabled: canExport,
      run: () => (useLayout().dialog = "export"),
    },
    {
      id: "file.close",
      label: "Close Tab",
      group: "close",
      shortcut: byHost("CmdOrCtrl+W", "Alt+W"),
      enabled: hasTab,
      run: () => close(documents.active!),
    },
    {
      id: "file.closeAll",
      label: "Close All Tabs",
      group: "close",
      enabled: hasTab,
      run: () => closeAll(),
    },
    {
      id: "file.closeFolder",
      label: "Close Folder",
      group: "close",
      enabled: () => workspace.folder !== null,
      run: workspace.close,
    },
  ];
  return commands.map((command) => ({ ...command, menu: "File" }));
}
