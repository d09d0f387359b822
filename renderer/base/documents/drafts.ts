import { watch, type WatchHandle } from "vue";
import { z } from "zod";
import { host } from "../host/index";
import { parseStored, settings } from "../preferences/settings";
import { useNotices } from "../ui/notices";
import { documentSchema, type LabDocument } from "./document";
import { useDocuments } from "./documents";

const TABS_KEY = "tabs.v1";
const tabsSchema = z.object({ order: z.array(z.string()), active: z.string().nullable() });
const draftSchema = z.object({ version: z.literal(1), document: documentSchema });

export interface LastSession {
  documents: LabDocument[];
  activeId: string | null;
}

/** A draft that cannot be read, such as a later version's, is left where it is. */
export async function readDrafts(): Promise<LastSession> {
  const tabs = parseStored(settings.getItem(TABS_KEY), tabsSchema) ?? { order: [], active: null };
  const documents = Object.values(await host.drafts.all())
    .flatMap((text) => parseStored(text, draftSchema)?.document ?? [])
    .sort((a, b) => tabs.order.indexOf(a.id) - tabs.order.indexOf(b.id));
  const active = documents.find(({ id }) => id === tabs.active) ?? documents.at(-1);
  return { documents, activeId: active?.id ?? null };
}

/** From now on, every change to a tab is written at once. */
export function keepDrafts(): void {
  const documents = useDocuments();
  const watchers = new Map<string, WatchHandle>();
  const report = (error: unknown): void =>
    useNotices().fail("Could not keep a draft of your unsaved text", error);

  function follow(document: LabDocument): WatchHandle {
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
