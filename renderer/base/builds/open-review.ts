import { patchWord, type ReviewDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { byName } from "../host/file-kinds";
import { reviewedPatches } from "./own-patches";

type PatchFile = ReviewDocument["patches"][number];

function isBlank({ patched, patches }: ReviewDocument): boolean {
  return patched === null && patches.length === 0;
}

/** Shows a review that has nothing to review yet. */
export function openReview(): ReviewDocument {
  const documents = useDocuments();
  const blank = documents.show((tab) => tab.kind === "review" && isBlank(tab));
  return (
    (blank as ReviewDocument) ?? documents.open({ kind: "review", name: "review", base: "tree" })
  );
}

/** Adds files to a series, in the order of their names. */
export function addPatches(document: ReviewDocument, files: PatchFile[]): void {
  document.patched = null;
  for (const { name: fileName, path, text } of files.toSorted(byName)) {
    if (path !== null && document.patches.some((patch) => patch.path === path)) continue;
    // Two versions of a patch often have one file name, and a build must tell them apart.
    const isTaken = (word: string): boolean =>
      reviewedPatches().some(
        (other) =>
          other.name === word && (path === null ? other.text !== text : other.path !== path),
      );
    let name = patchWord(fileName);
    for (let copy = 2; isTaken(name); copy++)
      name = patchWord(fileName).replace(/\.\w+$/, `-${copy}$&`);
    document.patches.push({ name, path, text });
  }
}

/** Files that arrive together are one series. */
export function reviewPatches(files: PatchFile[]): void {
  const hasThem = ({ patches }: ReviewDocument): boolean =>
    patches.length === files.length &&
    files.every(({ path, text }) =>
      patches.some((patch) => patch.path === path && patch.text === text),
    );
  if (!useDocuments().show((tab) => tab.kind === "review" && hasThem(tab)))
    addPatches(openReview(), files);
}
