import { useDocuments } from "../documents/documents";
import { useNotices } from "../ui/notices";
import { useLibrary } from "./library";

const WORKED_EXAMPLE = "stale-minimum";

export function openLibraryScenario(name: string, preview = false): void {
  const documents = useDocuments();
  const shown = documents.show((open) => open.kind === "scenario" && open.library === name);
  if (shown) {
    shown.preview &&= preview;
    return;
  }
  const text = useLibrary().find(name)?.file.text;
  if (text === undefined)
    return useNotices().fail(`Could not open ${name}`, "It is not in the library.");
  documents.open({
    kind: "scenario",
    name: `${name}.yaml`,
    library: name,
    text,
    savedText: text,
    preview,
  });
}

export function openWorkedExample(): void {
  const library = useLibrary();
  const example = library.find(WORKED_EXAMPLE) ?? library.entries[0];
  if (example) openLibraryScenario(example.name, true);
}
