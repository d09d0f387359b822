import { watch, type WatchHandle } from "vue";
import { z } from "zod";
import { host } from "../host/index";
import { parseStored, settings } from "../preferences/settings";
import { useNotices } from "../ui/notices";
import { documentSchema, isUnsaved, labelOf, patchWord, type LabDocument } from "./document";
import { useDocuments } from "./documents";

const TABS_KEY = "tabs.v1";
const tabsSchema = z.object({ order: z.array(z.string()), active: z.string().nullable() });
const draftSchema = z.object({ version: z.literal(1), document: documentSchema });

/** A patch tab of 0.1 could hold a C patch. */
const cPatchSchema = z.object({
  document: z.object({ cPatch: z.object({ name: z.string(), text: z.string() }) }),
});

export interface LastSession {
  documents: LabDocument[];
  activeId: string | null;
  /** The names of unsaved drafts that another window of the browser has open. */
  elsewhere: string[];
}

function documentsIn(draft: string): LabDocument[] {
  const document = parseStored(draft, draftSchema)?.document;
  const cPatch = parseStored(draft, cPatchSchema)?.document.cPatch;
  if (!document || !cPatch) return document ? [document] : [];
  const patches = [{ name: patchWord(cPatch.name), text: cPatch.text, path: null }];
  return [
    document,
    documentSchema.parse({ kind: "review", name: "review", base: "tree", patches }),
  ];
}

/** A draft that cannot be read, such as a later version's, is left where it is. */
export async function readDrafts(): Promise<LastSession> {
  const tabs = parseStored(settings.getItem(TABS_KEY), tabsSchema) ?? { order: [], active: null };
  const keys = Object.keys(await host.drafts.all());
  const claimed = await Promise.all(keys.map((key) => host.claimDraft(key)));
  // Read again: a window that has just let go of a draft may have written it once more.
  const drafts = await host.drafts.all();
  const read = (mine: boolean): LabDocument[] =>
    keys.flatMap((key, index) => (claimed[index] === mine ? documentsIn(drafts[key]) : []));
  const documents = read(true).sort((a, b) => tabs.order.indexOf(a.id) - tabs.order.indexOf(b.id));
  const active = documents.find(({ id }) => id === tabs.active) ?? documents.at(-1);
  return {
    documents,
    activeId: active?.id ?? null,
    elsewhere: read(false).filter(isUnsaved).map(labelOf),
  };
}

/** From now on, every change to a tab is written at once. */
export function keepDrafts(): void {
  const documents = useDocuments();
  const watchers = new Map<string, WatchHandle>();
  const report = (error: unknown): void =>
    useNotices().fail("Could not keep a draft of your unsaved text", error);

  function follow(document: LabDocument): WatchHandle {
    void host.claimDraft(document.id);
    return watch(
      () => JSON.stringify({ version: 1, document }),
      (draft) => host.drafts.set(document.id, draft).catch(report),
      { immediate: true },
    );
  }

  watch(
    () => ({ order: documents.all.map(({ id }) => id), active: documents.activeId }),
    (tabs) => {
      settings.setItem(TABS_KEY, JSON.stringify(tabs));
      for (const document of documents.all)
        if (!watchers.has(document.id)) watchers.set(document.id, follow(document));
    },
    { immediate: true },
  );

  documents.onClose((id) => {
    watchers.get(id)?.stop();
    watchers.delete(id);
    host.drafts.delete(id).catch(report);
  });
}
