import { CircleStop, Play, RotateCw, Server, Shuffle } from "@lucide/vue";
import { defaultLimits } from "../../../engine/client";
import { isAuthored } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { DOCUMENT_ICONS } from "../../base/documents/icons";
import { explore } from "../../base/results/explore";
import { useOutcomes } from "../../base/results/outcomes";
import { outdatedBy, startTask } from "../../base/results/start";
import { openStepping } from "../../features/stepping/open-stepping";
import { openHunt, openMatrix } from "../../features/survey/open-survey";
import { useSurveys } from "../../base/results/surveys";
import { useLayout } from "../../base/preferences/layout";
import { usePreferences } from "../../base/preferences/preferences";
import type { Command } from "../../base/commands/command";
import { byHost } from "../../base/commands/shortcuts";
import { reviewFrom } from "../../features/review/review";
import { kindOf } from "../document-kinds";

const SEARCH_LIMITS = [
  { label: "10 Seconds", seconds: 10 },
  { label: "1 Minute", seconds: 60 },
  { label: `${defaultLimits.maxSeconds} Seconds`, seconds: null },
  { label: "10 Minutes", seconds: 600 },
  { label: "1 Hour", seconds: 3600 },
];

export function runCommands(): Command[] {
  const documents = useDocuments();
  const outcomes = useOutcomes();
  const surveys = useSurveys();
  const preferences = usePreferences();
  const isScenario = (): boolean => documents.active?.kind === "scenario";
  const canRun = (): boolean => isAuthored(documents.active);

  const commands: Omit<Command, "menu">[] = [
    {
      id: "run.review",
      label: "Review a Patch…",
      group: "review",
      icon: DOCUMENT_ICONS.review,
      shortcut: byHost("CmdOrCtrl+Shift+R", "Alt+R"),
      run: () => reviewFrom(documents.active),
    },
    {
      id: "run.run",
      label: "Run One Schedule",
      group: "run",
      icon: Play,
      shortcut: "CmdOrCtrl+Enter",
      enabled: canRun,
      run: () => startTask(documents.active!, "run"),
    },
    {
      id: "run.explore",
      label: "Explore All Schedules",
      group: "run",
      icon: Shuffle,
      shortcut: "CmdOrCtrl+Shift+Enter",
      enabled: canRun,
      run: () => explore(documents.active!),
    },
    {
      id: "run.step",
      label: "Step by Hand",
      group: "run",
      icon: DOCUMENT_ICONS.stepping,
      shortcut: "CmdOrCtrl+Shift+D",
      enabled: canRun,
      run: () => openStepping(documents.active!),
    },
    {
      id: "run.again",
      label: "Run Again",
      group: "run",
      icon: RotateCw,
      shortcut: "F5",
      enabled: () => {
        const { active } = documents;
        if (!active || kindOf(active).canRun?.(active) === false) return false;
        return !surveys.running.has(active.id) || outdatedBy(active).length > 0;
      },
      run: () => kindOf(documents.active!).runAgain(documents.active!),
    },
    {
      id: "run.stop",
      label: "Stop",
      group: "run",
      icon: CircleStop,
      shortcut: "Shift+F5",
      enabled: () =>
        [outcomes.jobs, surveys.running].some((work) => work.has(documents.activeId ?? "")),
      run: () => [outcomes, surveys].forEach((work) => work.stop(documents.activeId!)),
    },
    {
      id: "run.matrix",
      label: "Check All Releases",
      group: "more",
      icon: DOCUMENT_ICONS.matrix,
      enabled: canRun,
      run: () => openMatrix(documents.active!),
    },
    {
      id: "run.hunt",
      label: "Hunt for Races…",
      group: "more",
      icon: DOCUMENT_ICONS.hunt,
      run: openHunt,
    },
    {
      id: "run.replay",
      label: "Replay on Real Servers…",
      group: "more",
      icon: Server,
      enabled: isScenario,
      run: () => (useLayout().dialog = "replay"),
    },
    {
      id: "run.live",
      label: "Run as You Type",
      group: "options",
      checked: () => preferences.runAsYouType,
      run: () => (preferences.runAsYouType = !preferences.runAsYouType),
    },
    {
      id: "run.allFailures",
      label: "List Every Way to Fail",
      group: "options",
      checked: () => preferences.allFailures,
      run: () => (preferences.allFailures = !preferences.allFailures),
    },
    ...SEARCH_LIMITS.map(({ label, seconds }) => ({
      id: `run.limit.${seconds ?? "default"}`,
      label,
      group: "options",
      submenu: "Time Limit per Search",
      checked: () => preferences.searchSeconds === seconds,
      run: () => (preferences.searchSeconds = seconds),
    })),
  ];
  return commands.map((command) => ({ ...command, menu: "Run" }));
}
