import { FlaskConical } from "@lucide/vue";
import { engines } from "../../base/engines/engines";
import { usePrompts } from "../../base/ui/prompts";
import { openScenarioText } from "../../base/documents/open-text";

export async function newScenario(): Promise<void> {
  const templates = await engines.language.request("templates", {});
  const text = await usePrompts().pick({
    title: "New scenario",
    placeholder: "Start from a template",
    items: templates.map(({ title, about, text }) => ({
      label: title,
      detail: about,
      value: text,
      icon: FlaskConical,
    })),
  });
  if (text !== null) openScenarioText("untitled", text, false);
}
