import { z } from "zod";
import { EVIDENCE, UNCHECKED } from "../../../engine/client";
import type {
  HuntProgress,
  HuntResult,
  Matrix,
  MatrixProgress,
  Move,
} from "../../../engine/client";
import { stem } from "../ui/format";

export const PATCH_EXTENSION = ".slotpatch";

const sourceFile = z.object({ name: z.string(), text: z.string() });

const common = z.object({
  id: z.string().default(() => crypto.randomUUID()),
  /** The file's name, or the name to suggest for it. */
  name: z.string(),
  path: z.string().nullable().default(null),
  text: z.string().default(""),
  /** The text as it was opened or last saved. */
  savedText: z.string().default(""),
  /** The library entry that it was opened from. */
  library: z.string().nullable().default(null),
  /** A tab that was only looked at gives way to the next one. */
  preview: z.boolean().default(false),
  /** The user's choice of builds to compare, if they made one. */
  builds: z.array(z.string()).nullable().default(null),
  /** What another program did to the file, until the user settles it. Null text: it is gone. */
  conflict: z.object({ text: z.string().nullable() }).nullable().default(null),
});

const scenario = common.extend({
  kind: z.literal("scenario"),
  /** The exported trace that it came from, and the patches embedded there. */
  tracePath: z.string().nullable().default(null),
  embeddedPatches: z.array(sourceFile).default(() => []),
});

const patch = common.extend({
  kind: z.literal("patch"),
  /** The build beneath the patch. Null until `text` has been read into `edits`. */
  base: z.string().nullable().default(null),
  /** By model file. `original` lets an edit follow a base that has moved on. */
  edits: z.record(z.string(), z.object({ original: z.string(), text: z.string() })).default({}),
  edited: z.boolean().default(false),
  title: z.string().default(""),
  about: z.string().default(""),
  evidence: z.enum(EVIDENCE).default(UNCHECKED),
  /** The model file in the editor. */
  file: z.string().nullable().default(null),
  /** What to try it on: the id of an open scenario, or the name of one in the library. */
  scenario: z.string().nullable().default(null),
  /** The patch to PostgreSQL's C source that it stands for. */
  cPatch: sourceFile.nullable().default(null),
});

/** A tab that works on a copy of what another tab held when it was opened. It has no file. */
const derived = common.extend({ embeddedPatches: z.array(sourceFile).default(() => []) });

const stepping = derived.extend({
  kind: z.literal("stepping"),
  /** The build that the moves were made on. */
  build: z.string(),
  /** The user's moves, one list for each race entered. */
  schedules: z.array(z.array(z.custom<Move>())).default(() => [[]]),
});

/** A survey may take an hour, so what it has found is kept with its tab. */
const matrix = derived.extend({
  kind: z.literal("matrix"),
  result: z.custom<Matrix>().nullable().default(null),
  progress: z.custom<MatrixProgress>().nullable().default(null),
});

const hunt = derived.extend({
  kind: z.literal("hunt"),
  build: z.string(),
  minutes: z.number().positive().default(1),
  result: z.custom<HuntResult>().nullable().default(null),
  progress: z.custom<HuntProgress>().nullable().default(null),
});

/** Drafts are stored in this shape, so a new field needs a default. */
export const documentSchema = z.discriminatedUnion("kind", [
  scenario,
  patch,
  stepping,
  matrix,
  hunt,
]);

export type LabDocument = z.output<typeof documentSchema>;
export type NewDocument = z.input<typeof documentSchema>;
export type ScenarioDocument = z.output<typeof scenario>;
export type PatchDocument = z.output<typeof patch>;
export type SteppingDocument = z.output<typeof stepping>;
export type MatrixDocument = z.output<typeof matrix>;
export type HuntDocument = z.output<typeof hunt>;

export function isUnsaved(document: LabDocument): boolean {
  if (document.conflict?.text === null) return true;
  if (document.kind === "patch") return document.edited;
  return document.kind === "scenario" && document.text !== document.savedText;
}

/** An untouched library patch keeps its name. A variant must not, or it would hide the original. */
export function patchName(document: PatchDocument): string {
  if (document.library !== null && !document.edited) return document.library;
  return stem(document.name).replace(/[^\w-]+/g, "-");
}

/** Model source that is only being read: it becomes a patch with the first edit. */
export function isPlainSource(document: PatchDocument): boolean {
  return document.text === "" && !document.edited;
}

/** A scenario, or a patch with something in it: what can be run and saved. */
export function isAuthored(document: LabDocument | null): boolean {
  return document?.kind === "scenario" || (document?.kind === "patch" && !isPlainSource(document));
}

export function labelOf(document: LabDocument): string {
  if (document.kind === "stepping") return `Stepping ${stem(document.name)}`;
  if (document.kind === "matrix") return `Releases: ${stem(document.name)}`;
  if (document.kind === "hunt") return `Hunt on ${document.build}`;
  if (document.kind !== "patch") return document.library ?? document.name;
  if (isPlainSource(document)) return document.cPatch?.name ?? `${document.base} source`;
  return document.path === null ? patchName(document) : document.name;
}
