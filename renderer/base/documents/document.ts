import { z } from "zod";
import { EVIDENCE, isCPatchName, UNCHECKED } from "../../../engine/client";
import type {
  HuntProgress,
  HuntResult,
  Matrix,
  MatrixProgress,
  Move,
  ReviewProgress,
  ReviewResult,
} from "../../../engine/client";
import { baseName, stem } from "../ui/format";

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
  /** The builds of its results. A scenario has them only where they differ from its `compare`. */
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
});

/**
 * A tab with no file, which keeps results. Its `text`, `builds`, `embeddedPatches` and `tree` are
 * the inputs that those results belong to.
 */
const derived = common.extend({
  /** The id, path and library name of the tab whose scenario it follows while that is open. */
  origin: z.array(z.string()).default(() => []),
  embeddedPatches: z.array(sourceFile).default(() => []),
  tree: z.string().nullable().default(null),
  /** The stamp of the engine that made them. */
  engine: z.string().default(""),
  /** What was run, where the lab had to rewrite `text` for it. */
  rewritten: z.string().nullable().default(null),
});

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
  /** Whether a script is made into a race first. */
  asRace: z.boolean().default(false),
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

const review = derived.extend({
  kind: z.literal("review"),
  base: z.string(),
  /** The build to compare with the base, where that is not the base with `patches`. */
  patched: z.string().nullable().default(null),
  /** C patches, in order. `name` is the word after `+`. One with a path follows its file. */
  patches: z.array(sourceFile.extend({ path: z.string().nullable() })).default(() => []),
  /** The user's own scenarios as they last ran, each with the tab that it follows. */
  scenarios: z.array(sourceFile.extend({ origin: z.array(z.string()) })).default(() => []),
  minutes: z.number().positive().default(2),
  result: z.custom<ReviewResult>().nullable().default(null),
  progress: z.custom<ReviewProgress>().nullable().default(null),
});

/** Drafts are stored in this shape, so a new field needs a default. */
export const documentSchema = z.discriminatedUnion("kind", [
  scenario,
  patch,
  stepping,
  matrix,
  hunt,
  review,
]);

export type LabDocument = z.output<typeof documentSchema>;
export type NewDocument = z.input<typeof documentSchema>;
export type ScenarioDocument = z.output<typeof scenario>;
export type PatchDocument = z.output<typeof patch>;
export type SteppingDocument = z.output<typeof stepping>;
export type MatrixDocument = z.output<typeof matrix>;
export type HuntDocument = z.output<typeof hunt>;
export type ReviewDocument = z.output<typeof review>;
export type SurveyDocument = MatrixDocument | HuntDocument | ReviewDocument;
export type DerivedDocument = SteppingDocument | SurveyDocument;

export function isDerived(document: LabDocument): document is DerivedDocument {
  return document.kind !== "scenario" && document.kind !== "patch";
}

/** What another tab can know this one by, also after it was closed and opened again. */
export function identityOf({ id, path, library }: LabDocument): string[] {
  return [id, path, library].filter((name) => name !== null);
}

/** A file's name as a word of a build, in which `+` and `~` would start another. */
export function patchWord(fileName: string): string {
  const name = baseName(fileName).replace(/[^\w.-]+/g, "-");
  return `./${name}${isCPatchName(name) ? "" : ".patch"}`;
}

export function reviewedBuild({ base, patched, patches }: ReviewDocument): string {
  return patched ?? [base, ...patches.map(({ name }) => name)].join("+");
}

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
  if (document.kind === "review") {
    const subject = document.patched ?? stem(document.patches[0]?.name ?? "");
    return subject ? `Review: ${subject}` : "Review";
  }
  if (document.kind !== "patch") return document.library ?? document.name;
  if (isPlainSource(document)) return `${document.base} source`;
  return document.path === null ? patchName(document) : document.name;
}
