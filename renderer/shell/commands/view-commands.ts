import { Command as CommandIcon, PanelLeft } from "@lucide/vue";
import { nextTick } from "vue";
import { useDocuments } from "../../base/documents/documents";
import { goToDeclaration } from "../../features/patch/navigation";
import { useSelection } from "../../base/results/selection";
import { VIEW_COMMANDS } from "../../base/views";
import { useLayout } from "../../base/preferences/layout";
import { focusNextPane } from "./panes";
import { usePreferences } from "../../base/preferences/preferences";
import type { Command } from "../../base/commands/command";
import { showCommands } from "./palette";
import { byHost } from "../../base/commands/shortcuts";

const THEMES = { system: "Same as the System", light: "Light", dark: "Dark" } as const;

export function viewCommands(): Command[] {
  const documents = useDocuments();
  const preferences = usePreferences();
  const layout = useLayout();
  const selection = useSelection();

  const toggle = (
    name: "sidebar" | "sourcePane" | "stepResults",
  ): Pick<Command, "checked" | "run"> => ({
    checked: () => preferences[name],
    run: () => (preferences[name] = !preferences[name]),
  });

  async function searchLibrary(): Promise<void> {
    preferences.sidebar = true;
    layout.resultsMaximised = false;
    await nextTick();
    document.getElementById("library-search")?.focus();
  }

  const view: Omit<Command, "menu">[] = [
    {
      id: "view.palette",
      label: "Command Palette…",
      group: "find",
      icon: CommandIcon,
      shortcut: "CmdOrCtrl+Shift+P",
      run: showCommands,
    },
    {
      id: "view.search",
      label: "Search the Library",
      group: "find",
      shortcut: "CmdOrCtrl+Shift+F",
      run: searchLibrary,
    },
    {
      id: "view.declaration",
      label: "Go to Model Function…",
      group: "find",
      shortcut: "CmdOrCtrl+Shift+O",
      run: goToDeclaration,
    },
    {
      id: "view.sidebar",
      label: "Library",
      group: "panes",
      icon: PanelLeft,
      shortcut: "CmdOrCtrl+B",
      ...toggle("sidebar"),
    },
    {
      id: "view.source",
      label: "Source of the Step",
      group: "panes",
      shortcut: "CmdOrCtrl+J",
      ...toggle("sourcePane"),
    },
    {
      id: "view.stepResults",
      label: "Results Beside Steps",
      group: "panes",
      ...toggle("stepResults"),
    },
    {
      id: "view.maximise",
      label: "Maximise Results",
      group: "panes",
      shortcut: "CmdOrCtrl+Shift+M",
      checked: () => layout.resultsMaximised,
      enabled: () => documents.active !== null,
      run: () => (layout.resultsMaximised = !layout.resultsMaximised),
    },
    {
      id: "view.nextPane",
      label: "Focus Next Pane",
      group: "focus",
      shortcut: "F6",
      run: () => focusNextPane(1),
    },
    {
      id: "view.previousPane",
      label: "Focus Previous Pane",
      group: "focus",
      shortcut: "Shift+F6",
      run: () => focusNextPane(-1),
    },
    {
      id: "view.nextTab",
      label: "Next Tab",
      group: "focus",
      shortcut: byHost("Ctrl+Tab", "Alt+PageDown"),
      run: () => documents.cycle(1),
    },
    {
      id: "view.previousTab",
      label: "Previous Tab",
      group: "focus",
      shortcut: byHost("Ctrl+Shift+Tab", "Alt+PageUp"),
      run: () => documents.cycle(-1),
    },
    ...VIEW_COMMANDS.map(({ id, title }) => ({
      id: `results.${id}`,
      label: title,
      group: "more",
      submenu: "Timeline",
      enabled: () => selection.runViewCommand !== null,
      run: () => selection.runViewCommand!(id),
    })),
    ...(["system", "light", "dark"] as const).map((theme) => ({
      id: `view.theme.${theme}`,
      label: THEMES[theme],
      group: "more",
      submenu: "Theme",
      checked: () => preferences.theme === theme,
      run: () => (preferences.theme = theme),
    })),
  ];
  return view.map((command) => ({ ...command, menu: "View" }));
}
