import type { ScenarioDocument } from "./document";
import { useDocuments } from "./documents";

/** A scenario that has no file yet. */
export function openScenarioText(name: string, text: string, unsaved: boolean): ScenarioDocument {
  const documents = useDocuments();
  return documents.open({
    kind: "scenario",
    name: documents.unusedName(name, ".yaml"),
    text,
    savedText: unsaved ? "" : text,
  });
}
