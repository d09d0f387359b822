import type { Handler } from "../handler-types";
import type { Method } from "../protocol";

export type Handlers = { [M in Method]: () => Promise<Handler<M>> };

/** Each is loaded when first asked for, so a cold command pays only for what it uses. */
export const commonHandlers: Handlers = {
  library: async () => (await import("./library")).library,
  templates: async () => (await import("./language")).templates,
  catalogue: async () => (await import("./catalogue")).catalogue,
  schema: async () => (await import("./language")).schema,
  complete: async () => (await import("./language")).complete,
  hover: async () => (await import("./language")).hover,
  diagnose: async () => (await import("./diagnose")).diagnose,
  run: async () => (await import("./run")).run,
  explore: async () => (await import("./explore")).explore,
  traceFound: async () => (await import("./trace-found")).traceFound,
  step: async () => (await import("./step")).step,
  sameSchedule: async () => (await import("./same-schedule")).sameSchedule,
  matrix: async () => (await import("./matrix")).matrix,
  hunt: async () => (await import("./hunt")).huntBuild,
  review: async () => (await import("./review")).reviewBuilds,
  exportReview: async () => (await import("./review")).exportReview,
  raceOfScript: async () => (await import("./race-of-script")).raceOfScript,
  importTranscript: async () => (await import("./import-transcript")).importTranscript,
  source: async () => (await import("./source")).source,
  diff: async () => (await import("./source")).diff,
  readPatch: async () => (await import("./patches")).readPatch,
  openPatch: async () => (await import("./patches")).openPatch,
  makePatch: async () => (await import("./patches")).makePatch,
  revisions: async () => (await import("./tree")).revisions,
  treeDigest: async () => (await import("./tree")).treeDigest,
  readCPatch: async () => (await import("./tree")).readCPatch,
  export: async () => (await import("./export")).exportResults,
  importTrace: async () => (await import("./export")).importTrace,
  replay: () => Promise.reject(new Error("Replay needs the desktop app or the command line.")),
};
