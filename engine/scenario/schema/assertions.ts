import * as z from "zod";
import { expected, oneOrMore, optional, text } from "./values";

const logLine = z.union([
  text(),
  z.strictObject({
    message: optional(text(), "Part of the message."),
    detail: optional(text(), "Part of its DETAIL."),
    level: optional(text(), "Its level, such as LOG or ERROR."),
    process: optional(text(), "The backend type that wrote it."),
    node: optional(text("node"), "The node that wrote it."),
  }),
]);

const WAL_FACTS = {
  wal_end_lsn: "The end of the node's WAL.",
  replay_lsn: "How far it has replayed.",
  redo_lsn: "The redo point of its last checkpoint.",
  slot_minimum_lsn: "The published minimum of its slots' `restart_lsn`.",
  oldest_segment: "The number of the first segment still in pg_wal.",
};

function expectations(
  helps: Record<string, string>,
): z.ZodObject<Record<string, z.ZodOptional<typeof expected>>, z.core.$strict> {
  return z.strictObject(
    Object.fromEntries(
      Object.entries(helps).map(([name, help]) => [name, optional(expected, help)]),
    ),
  );
}

const slotColumns = z.object({}).catchall(expected).meta({ keys: "slot columns" });

export const assertions = z.strictObject({
  session: optional(
    text("session"),
    "Judge this session's last statement, not the last one written.",
  ),
  rows: optional(
    z.array(z.union([expected, z.array(expected)])),
    "The statement's rows, in order. A row of one column needs no brackets.",
  ),
  row_count: optional(expected, "How many rows it returned."),
  decoded: optional(
    z.array(z.int().nullable()),
    "The inserted values among the changes that it decoded, in order.",
  ),
  received: optional(
    z.record(z.string().meta({ subject: "client" }), z.array(expected)),
    "For each logical client, the changes that it has got over all its connections, in order: an inserted row's first value, or UPDATE, DELETE, TRUNCATE or MESSAGE.",
  ),
  sqlstate: optional(text(), "Its SQLSTATE, or `none` for success."),
  error: optional(text(), "Part of its error's message, DETAIL or HINT."),
  slots: optional(
    z.record(
      z.string().meta({ subject: "slot" }),
      z.union([z.enum(["absent", "present"]), slotColumns]),
    ),
    "For each slot, its columns, or `absent` or `present`.",
  ),
  log: optional(
    oneOrMore(logLine),
    "Lines that the log has, in this order. Text is looked for in `process LEVEL: message`, and in DETAIL and HINT lines.",
  ),
  no_log: optional(oneOrMore(logLine), "Lines that the log does not have."),
  processes: optional(
    z.record(
      z.string().meta({ subject: "process" }),
      z.strictObject({
        state: optional(
          z.enum(["idle", "blocked", "held", "finished", "runnable"]),
          "What it is doing.",
        ),
        wait_event: optional(expected, "Its wait event, with or without the type."),
        blocked_by: optional(
          z.union([text("process"), z.array(text("process"))]),
          "All the processes that it waits for.",
        ),
        holds: optional(
          z.union([text(), z.array(text())]),
          "Locks among those that it holds; `[]` for none.",
        ),
      }),
    ),
    "For each process, who waits for what.",
  ),
  state: optional(z.enum(["primary", "standby", "down"]), "The node's state."),
  wal: optional(expectations(WAL_FACTS), "Positions in the node's WAL."),
  costs: optional(
    z.record(z.string().meta({ subject: "cost" }), expected),
    "Counters of the whole run so far, such as `lock acquisitions` or `round trips`.",
  ),
});
