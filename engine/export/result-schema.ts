import * as z from "zod";
import { EVIDENCE } from "../core/build";
import type { RunResult } from "../core/result";
import { FUNCTION_ROLES } from "../core/trace";

const text = z.string();
const index = z
  .int()
  .min(0)
  .max(2 ** 31);
const step = index.nullable();
const list = z.array;
/** The model's positions have 32 bits, and a ruler draws every segment up to them. */
const lsn = text.regex(/^0\/[0-9A-F]{1,8}$/).nullable();

const range = z.object({
  file: text,
  line: index,
  column: index,
  endLine: index,
  endColumn: index,
});
const lockUse = z.object({ lock: text, node: text, mode: z.enum(["shared", "exclusive"]) });
const words = { message: text, detail: text.optional(), hint: text.optional() };

const slot = z
  .object({
    slot_name: text,
    restart_lsn: lsn,
    wal_present: z.boolean().nullable(),
    disk_restart_lsn: lsn,
    disk_invalidation_reason: text.nullable(),
  })
  .catchall(z.union([text, z.number(), z.boolean(), z.null()]));

const nodes = z.record(
  text,
  z.object({
    state: z.enum(["primary", "standby", "down"]),
    wal_end_lsn: lsn,
    replay_lsn: lsn,
    redo_lsn: lsn,
    slot_minimum_lsn: lsn,
    oldest_segment: index.max(4096),
    slots: list(slot),
    received: z.record(text, list(text)).optional(),
    state_files: list(
      z.object({
        slot_name: text,
        restart_lsn: lsn,
        invalidation_reason: text.nullable(),
        wal_present: z.boolean().nullable(),
      }),
    ).optional(),
  }),
);

const status = z.object({
  node: text,
  name: text,
  state: z.enum(["runnable", "idle", "blocked", "held", "finished"]),
  waitEvent: text.nullable(),
  awaits: lockUse.nullable(),
  blockedBy: list(index),
  holds: list(lockUse),
});

const read = z.object({
  address: z.int(),
  name: text,
  storage: z.enum(["shared", "durable", "network"]),
  value: text,
  judging: z.boolean().optional(),
});

const frame = z.object({ function: text, file: text, line: index, helper: z.boolean().optional() });
const stack = list(frame);

const traceStep = z.object({
  process: index,
  stack,
  brokeAt: frame.optional(),
  points: list(text),
  scenarioStep: z.int().min(-1),
  range: range.nullable(),
  reads: list(read),
  writes: list(read.extend({ before: text })),
  locks: list(lockUse.extend({ action: z.enum(["acquire", "release"]) })),
  messages: list(
    z.object({ to: index, kind: z.enum(["signal", "wakeup", "wal", "feedback", "query"]), text }),
  ),
  marks: list(
    z.object({
      kind: z.enum([
        "command",
        "result",
        "held",
        "released",
        "failed",
        "fault",
        "reset",
        "exit",
        "note",
      ]),
      text,
      range: range.optional(),
    }),
  ),
  preempted: z.boolean(),
  nodes: index,
  processes: index,
});

const trace = z.object({
  processes: list(
    z.object({
      name: text,
      node: text,
      backendType: text,
      role: z.enum(["session", "background", "external"]),
    }),
  ),
  steps: list(traceStep),
  nodeStates: list(nodes).min(1),
  processStates: list(list(status)).min(1),
  pids: z.record(text.regex(/^\d+$/), index),
  functions: z.record(text, z.enum(FUNCTION_ROLES)).optional(),
});

const failure = z.object({
  invariant: text,
  message: text,
  where: text,
  preemptions: index,
  counterexample: text.nullable(),
});

const lockOrder = z.object({
  edges: list(
    z.object({
      held: lockUse,
      wanted: lockUse,
      waits: z.boolean(),
      witness: z.object({ process: index, stack }),
    }),
  ),
  cycles: list(list(index).min(1)),
});

const buildInfo = z.object({
  name: text,
  base: text,
  changes: list(text),
  provenance: list(
    z.object({
      kind: z.enum(["base", "patch", "without"]),
      name: text,
      evidence: z.enum(EVIDENCE),
      note: text,
      altersChecks: list(text).optional(),
    }),
  ),
  modelHash: text,
  tree: z
    .object({
      version: text,
      commit: z.object({ id: text, date: text, subject: text }).nullable(),
      patches: list(z.object({ name: text, subjects: list(text) })),
    })
    .optional(),
});

/** A result as version 1 of the trace format stores it. Fields that it does not list are dropped. */
export const resultSchema: z.ZodType<RunResult> = z.object({
  build: text,
  buildInfo,
  mode: z.enum(["run", "explore"]),
  verdict: z.enum(["holds", "violated", "incomplete"]),
  scope: list(text),
  gaps: list(text).optional(),
  remarks: list(text).optional(),
  violations: list(z.object({ invariant: text, message: text, step })),
  warnings: list(z.object({ name: text, message: text, step })),
  holds: list(
    z.object({
      scenarioStep: index,
      range,
      process: index,
      kind: z.enum(["hold", "fail"]),
      point: text,
      outcome: z.enum(["reached", "blocked", "never reached"]),
      optional: z.boolean(),
      stack: list(text),
      step,
    }),
  ),
  unexercised: list(z.object({ patch: text, file: text, line: index })),
  changedLines: list(
    z.object({
      patch: text,
      file: text,
      line: index,
      kind: z.enum(["added", "removed"]),
      text,
      status: z.enum(["ran", "never ran", "outside"]),
    }),
  ).optional(),
  stats: z.object({
    states: z.number(),
    seconds: z.number(),
    transitions: z.number().optional(),
    preemptions: index.optional(),
  }),
  results: list(
    z.object({
      node: text,
      session: text,
      sql: text,
      columns: list(text),
      rows: list(list(text.nullable())),
      error: z.object({ code: text, ...words }).nullable(),
      range: range.nullable(),
      step,
    }),
  ),
  log: list(z.object({ node: text, process: text, level: text, ...words, step })),
  nodes,
  processes: list(status),
  costs: z.record(text, z.number()),
  trace,
  counterexample: text.nullable(),
  coverage: list(
    z.object({ function: text, file: text, line: index, statements: index, neverRan: list(index) }),
  ).optional(),
  lockOrder: lockOrder.optional(),
  invariants: list(
    z.discriminatedUnion("status", [
      z.object({ invariant: text, status: z.literal("kept") }),
      z.object({ invariant: text, status: z.literal("undecided"), reason: text }),
      failure.extend({ status: z.literal("broken"), after: list(text) }),
    ]),
  ).optional(),
  failures: list(failure).optional(),
});
