import { useLibrary } from "../library/library";
import { ownPatches } from "./own-patches";
import { usePrompts } from "../ui/prompts";
import { buildChoices } from "./build-choices";

export function pickBuild(title: string): Promise<string | null> {
  const { catalogue } = useLibrary();
  const own = ownPatches().map(({ name }) => name);
  return usePrompts().pick({
    title,
    placeholder: `${title}: a release, then any +patch or ~change`,
    items: (query) => buildChoices(query, catalogue, own),
  });
}
