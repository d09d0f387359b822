import { defineStore } from "pinia";
import { shallowReactive } from "vue";
import { InputError, startOfFile, UNCHECKED } from "../../../engine/client";
import type { BuildSource, Diagnostic, MakePatchParams, SourceFile } from "../../../engine/client";
import type { PatchDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { engines } from "../engines/engines";
import { loadSource } from "./sources";
import { editsBetween, rebase, textIn, type Edits } from "./edits";
import { ownPatches } from "./own-patches";
import { patchesFor } from "./patches-for";

interface Check {
  /** The request that this answers. */
  key: string;
  diagnostics: Diagnostic[];
  /** False if the edits do not even parse, so that the document's text lags behind them. */
  written: boolean;
}

/** Keeps a patch tab's two forms in step: edited model files, and the text of the patch file. */
export const usePatches = defineStore("patches", () => {
  const bases = shallowReactive(new Map<string, BuildSource>());
  const checks = shallowReactive(new Map<string, Check>());

  async function readText(document: PatchDocument): Promise<void> {
    const file = { name: document.name, text: document.text };
    const patchFiles = patchesFor([file.text], ownPatches(document));
    const { info, files } = await engines.model.request("openPatch", { file, patchFiles });
    const edits = editsBetween((await loadSource(info.editBase, patchFiles)).files, files);
    if (document.text !== file.text) return;
    Object.assign(document, { base: info.editBase, edits, file: null });
    // A variant does not inherit the claims that the library makes for the original.
    const { title, about, evidence } = info;
    Object.assign(
      document,
      document.library === null
        ? { title, about, evidence }
        : { title: `A variant of ${document.library}`, about: "", evidence: UNCHECKED },
    );
  }

  /**
   * Edits of an older model, or of another base, move as a stored patch does: declaration by
   * declaration, and migrated. Null if they do not parse or do not apply.
   */
  async function carriedOver(document: PatchDocument, base: SourceFile[]): Promise<Edits | null> {
    const originals = Object.entries(document.edits).map(([name, { original }]) => ({
      name,
      text: original,
    }));
    if (originals.every(({ name, text }) => text === textIn(base, name))) return null;
    const request = requestOf(document);
    try {
      const { text } = await engines.model.request("makePatch", { ...request, originals });
      const file = { name: document.name, text };
      const { files } = await engines.model.request("openPatch", {
        file,
        patchFiles: request.patchFiles,
      });
      return editsBetween(base, files);
    } catch (error) {
      if (error instanceof InputError) return null;
      throw error;
    }
  }

  async function load(document: PatchDocument): Promise<void> {
    if (document.base === null) await readText(document);
    const { base } = document;
    if (base === null) return;
    const source = await loadSource(base, ownPatches(document));
    if (document.base !== base || bases.get(document.id) === source) return;
    const asked = JSON.stringify(document.edits);
    const carried = await carriedOver(document, source.files);
    if (document.base !== base || JSON.stringify(document.edits) !== asked) return load(document);
    document.edits = carried ?? rebase(document.edits, source.files);
    bases.set(document.id, source);
  }

  /** The base's files with the edits in place. */
  function filesOf(document: PatchDocument): SourceFile[] {
    const texts = new Map(bases.get(document.id)?.files.map(({ name, text }) => [name, text]));
    for (const [name, { text }] of Object.entries(document.edits)) texts.set(name, text);
    return [...texts].map(([name, text]) => ({ name, text }));
  }

  function edit(document: PatchDocument, file: string, text: string): void {
    const original = textIn(bases.get(document.id)?.files ?? [], file);
    if (text === original) delete document.edits[file];
    else document.edits[file] = { original, text };
    document.edited = document.savedText !== "" || Object.keys(document.edits).length > 0;
    document.preview = false;
    if (!document.edited) document.text = "";
  }

  function requestOf(document: PatchDocument): MakePatchParams {
    const { title, about, evidence, edits } = document;
    const build = document.base ?? "";
    const files = Object.entries(edits).map(([name, { text }]) => ({ name, text }));
    return {
      build,
      files,
      title,
      about,
      evidence,
      patchFiles: patchesFor([build], ownPatches(document)),
    };
  }

  function checkOf(document: PatchDocument): Check | undefined {
    const check = checks.get(document.id);
    return check?.key === JSON.stringify(requestOf(document)) ? check : undefined;
  }

  /** Whether the document's text says what its edits do. */
  function isCurrent(document: PatchDocument): boolean {
    return !document.edited || document.base === null || checkOf(document)?.written === true;
  }

  async function check(document: PatchDocument, skip?: AbortSignal): Promise<void> {
    while (document.base !== null && !checkOf(document)) {
      await load(document);
      const request = requestOf(document);
      const key = JSON.stringify(request);
      try {
        const { text, diagnostics } = await engines.model.request("makePatch", request, {
          skip,
        });
        if (key !== JSON.stringify(requestOf(document))) continue;
        if (document.edited) document.text = text;
        checks.set(document.id, { key, diagnostics, written: true });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        checks.set(document.id, { key, diagnostics: error.diagnostics, written: false });
      }
    }
  }

  /** Brings the text up to date, or fails with the reason why it cannot. */
  async function writeText(document: PatchDocument): Promise<void> {
    if (document.edited) await check(document);
    if (!isCurrent(document))
      throw new InputError(
        checkOf(document)?.diagnostics ?? [
          { range: startOfFile(document.name), message: "it is still being edited" },
        ],
      );
  }

  useDocuments().onClose((id) => {
    bases.delete(id);
    checks.delete(id);
  });

  return { bases, checks, load, filesOf, edit, check, checkOf, isCurrent, writeText };
});
