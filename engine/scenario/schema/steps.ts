import * as z from "zod";
import { LIMITS } from "../limits";
import { assertions } from "./assertions";
import { anyStep, flag, oneOrMore, optional, settings, text, whole } from "./values";

const MOST_HITS = 1_000_000;

const node = optional(text("node"), "The node that this is about. The first one by default.");
const clientNode = optional(
  text("node"),
  "The client's node. By default, where it last connected.",
);
const database = optional(
  text("database"),
  "The database to connect to; `postgres` by default. It exists from the start.",
);
const point = text("point");
const narrowing = {
  hit: optional(whole(1, MOST_HITS), "Act the Nth time that the last point is reached."),
  caller: optional(text("function"), "Count the last point only when this function called it."),
  slot: optional(text("slot"), "Count the last point only when it concerns this slot."),
  optional: optional(flag, "The verdict is not `incomplete` if the point is never reached."),
};
const POINT_HELP =
  "`Function` (on entry), `after Function` (on return) or an injection point. With a list, it passes each in turn and acts at the last.";

const move = z.strictObject({
  move: text("process").describe("The process that moves."),
  node: optional(text("node"), "Its node. The first one by default."),
  to: optional(point, "It runs until it has passed this point."),
  hit: optional(whole(1, MOST_HITS), "It passes the point this many times."),
  steps: optional(
    whole(0, MOST_HITS),
    "Then it takes this many steps. With neither `to` nor `steps`, it runs until it blocks.",
  ),
  choice: optional(
    whole(0, MOST_HITS),
    "The answer to a choice or fault that the move starts at; 1 takes a fault.",
  ),
});

function nodeStep<K extends string>(
  key: K,
  help: string,
): z.ZodObject<Record<K, ReturnType<typeof text>> & { node: typeof node }, z.core.$strict> {
  const subject = { [key]: text("node").describe(help) } as Record<K, ReturnType<typeof text>>;
  return z.strictObject({ ...subject, node: optional(text("node"), "The same node, if given.") });
}

export const LANE_STEPS = {
  sql: z.strictObject({
    sql: oneOrMore(text("sql")).describe(
      "Queues statements on a session. An error is recorded, and the next statement runs.",
    ),
    session: optional(text("session"), "The session; `main` by default. It belongs to its node."),
    database,
    node,
  }),
  write_wal: z.strictObject({
    write_wal: whole(0, LIMITS.walSegments).describe(
      "This many times: writes a record and switches to the next 1 MB segment.",
    ),
    node,
  }),
  set: z.strictObject({
    set: settings({}).describe(
      "Changes settings and reloads. Start-up settings wait for a restart.",
    ),
    node,
  }),
  pass_time: z.strictObject({
    pass_time: text("duration").describe(
      "Moves every node's clock, for timeouts: seconds, or a time such as `90s` or `2min`.",
    ),
    node,
  }),
  crash: nodeStep(
    "crash",
    "Stops the node at once and starts it. Its sessions, statements and holds end with no result.",
  ),
  restart: nodeStep(
    "restart",
    "Stops the node cleanly and starts it. Its sessions, statements and holds end with no result.",
  ),
  stop: nodeStep("stop", "Stops the node cleanly and keeps it down."),
  start: nodeStep("start", "Starts a stopped node.").extend({
    follows: optional(
      text("node"),
      "From now on it is a standby of this node, as when an old primary rejoins.",
    ),
  }),
  partition: nodeStep("partition", "Cuts the node's link to its upstream, and tells neither side."),
  heal: nodeStep("heal", "Restores the node's link to its upstream."),
  fail_saves: z.strictObject({
    fail_saves: text("slot").describe(
      "Puts a stale `state.tmp` in the slot's directory, so that saving it fails. Start-up removes it.",
    ),
    node,
  }),
  allow_saves: z.strictObject({
    allow_saves: text("slot").describe("Removes the slot's stale `state.tmp`, if it is there."),
    node,
  }),
  connect: z.strictObject({
    connect: text("client").describe(
      "Starts a streaming client. Its walsender goes by the client's name.",
    ),
    slot: text("slot").describe("The slot that it streams from."),
    from: optional(
      z.enum(["stored", "slot"]),
      "Where it asks to start: at the position that it has stored (the default), or wherever the slot stands.",
    ),
    kind: optional(
      z.enum(["logical", "physical"]),
      "The stream that it asks for. By default, whichever its slot gives.",
    ),
    options: optional(
      z.record(z.string().meta({ subject: "option" }), oneOrMore(text())),
      "For the output plugin, such as `{ proto_version: 1, publication_names: pub }`.",
    ),
    database,
    node,
  }),
  ack: z.strictObject({
    ack: text("client").describe(
      "The client stores and acknowledges a position. It never does so unasked.",
    ),
    position: text()
      .optional()
      .meta({
        description:
          "`received` (all that it has, the default), `last-change` (the end of its last transaction with rows), `previous` (what it acknowledged the time before last), `stored`, or an LSN.",
        examples: ["received", "last-change", "previous", "stored"],
      }),
    store: optional(flag, "`false`: it acknowledges without storing."),
    node: clientNode,
  }),
  pause: z.strictObject({
    pause: text("client").describe("The client stays connected but receives nothing, so it lags."),
    node: clientNode,
  }),
  resume: z.strictObject({
    resume: text("client").describe("The client receives again."),
    node: clientNode,
  }),
  disconnect: z.strictObject({
    disconnect: text("client").describe("The client leaves."),
    silently: optional(
      flag,
      "It does not close its socket, so its walsender stays until `wal_sender_timeout`.",
    ),
    node: clientNode,
  }),
};

export const STEPS = {
  ...LANE_STEPS,
  hold: z.strictObject({
    hold: text("process").describe(
      "Stops a process at a point, or now if there is no `at`. A held process goes on to the new point.",
    ),
    at: optional(oneOrMore(point), POINT_HELP),
    ...narrowing,
    node,
  }),
  fail: z.strictObject({
    fail: text("process").describe("Raises an ERROR in a process when it reaches a point, once."),
    at: oneOrMore(point).describe(POINT_HELP),
    ...narrowing,
    node,
  }),
  release: z.strictObject({
    release: text("process").describe(
      "Lets a held process go on, and disarms a hold that it has not reached.",
    ),
    node,
  }),
  check: z.strictObject({
    check: assertions
      .extend({
        per_build: optional(
          z.record(z.string().meta({ subject: "build" }), assertions),
          "More assertions, for the first key that names the build, or else the nearest build beneath it that the scenario names. A key is names with commas between, where `*` is any text. `otherwise` stands for the other builds of `compare` and `expect`, or for any if there are none.",
        ),
      })
      .describe("Asserts what has happened so far. A failure is a violation named `check`."),
    node: optional(
      text("node"),
      "The node to look at. By default the first, but any for statements and the log.",
    ),
  }),
  race: z.strictObject({
    race: z
      .record(z.string(), oneOrMore(anyStep))
      .describe(
        "Lanes that run at the same time, beside the background processes. A lane's SQL runs in the session of its name.",
      ),
    faults: optional(
      z.strictObject({
        crash: optional(
          whole(0, LIMITS.faults),
          "Up to this many crashes of a node that a lane uses. Each ends that node's lanes, and recovery follows.",
        ),
        save: optional(
          whole(0, LIMITS.faults),
          "Up to this many failed writes of a slot's state file.",
        ),
      }),
      "What may go wrong anywhere in the race, its very end included.",
    ),
    node: optional(text("node"), "The default node of the lanes' steps."),
  }),
  schedule: z.strictObject({
    schedule: z
      .array(move)
      .describe(
        "The exact order of the race that follows. `run` keeps to it; `explore` still tries every order.",
      ),
    node: optional(text("node"), "The default node of the moves."),
  }),
};

export type StepKind = keyof typeof STEPS;
export type WrittenStep = string | { [Kind in StepKind]: z.input<(typeof STEPS)[Kind]> }[StepKind];
export type WrittenMove = z.input<typeof move>;
