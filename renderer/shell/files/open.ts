import type { Opened, TextFile } from "../../base/host/host";
import { openLibraryScenario } from "../../base/library/open-entry";
import { useWorkspace } from "../../base/library/workspace";
import { useOutcomes } from "../../base/results/outcomes";
import { engines } from "../../base/engines/engines";
import { host } from "../../base/host/index";
import { stem } from "../../base/ui/format";
import { useNotices } from "../../base/ui/notices";
import { useDocuments } from "../../base/documents/documents";
import { kindOfFile } from "./file-kind";
import { openScenarioText } from "../../base/documents/open-text";
import { reviewPatches } from "../../base/builds/open-review";
import { useTree } from "../../base/builds/tree";

async function openTrace({ name, path, text }: TextFile): Promise<void> {
  const trace = await engines.live.request("importTrace", { file: { name, text } });
  const document = openScenarioText(stem(trace.scenario.name), trace.scenario.text, false);
  document.tracePath = path;
  document.embeddedPatches = trace.patchFiles;
  document.builds = trace.results.map((result) => result.build);
  useOutcomes().showRecorded(document.id, trace);
}

async function openFile(file: TextFile): Promise<void> {
  const documents = useDocuments();
  if (documents.show((document) => document.path === file.path)) return;
  const kind = kindOfFile(file);
  if (kind === "trace") return openTrace(file);
  if (kind === "c-patch") return reviewPatches([file]);
  documents.open({ kind, name: file.name, path: file.path, text: file.text, savedText: file.text });
}

export async function openPath(path: string): Promise<void> {
  await useNotices().attempt(`Could not open ${path}`, async () =>
    openFile(await host.files.read(path)),
  );
}

/** Takes what the user chose in a dialog, dropped on the window or named on the command line. */
export async function receive(opened: Opened): Promise<void> {
  const notices = useNotices();
  for (const error of opened.errors) notices.fail("Could not open a file", error);
  if (opened.folder) await useWorkspace().adopt(opened.folder);
  if (opened.tree) {
    await useTree().open(opened.tree.path);
    void useTree().list();
    notices.tell(`Builds from C now come from ${opened.tree.name}`);
  }
  if (opened.library) openLibraryScenario(opened.library);
  const series = opened.files.filter((file) => kindOfFile(file) === "c-patch");
  for (const file of opened.files)
    if (!series.includes(file))
      await notices.attempt(`Could not open ${file.name}`, () => openFile(file));
  if (series.length > 0) reviewPatches(series);
}
