// A session's own settings, and the timeouts among them.
import type { Draft } from "./draft";
import * as moves from "./moves";

/** `SET` refuses the last three. */
const VALUES: Record<string, string[]> = {
  synchronous_commit: ["off", "local", "remote_write", "'remote_apply'", "true"],
  lock_timeout: ["0", "'1h'", "'90min'", "600000"],
  statement_timeout: ["0", "'2h'", "'600s'", "1234567"],
  log_replication_commands: ["on", "false"],
  max_slot_wal_keep_size: ["-1", "'2MB'", "'3072kB'", "'1GB'"],
  wal_keep_size: ["0", "1", "'2MB'"],
  max_replication_slots: ["8", "12"],
};

function change(draft: Draft): void {
  const { random } = draft;
  const name = random.pick(Object.keys(VALUES));
  const assignment = `${name} ${random.pick(["=", "TO"])} ${random.pick(VALUES[name])}`;
  const show = random.pick([`SHOW ${name}`, `SELECT current_setting('${name}')`]);
  const end = random.pick(["COMMIT", "ROLLBACK"]);
  const statements = random.weighted([
    [4, [`SET ${assignment}`]],
    [2, ["BEGIN", `SET ${random.pick(["", "LOCAL "])}${assignment}`, show, end]],
    [1, ["BEGIN", "SAVEPOINT s", `SET ${assignment}`, "ROLLBACK TO s", show, end]],
    [1, [random.pick([`RESET ${name}`, "RESET ALL", `SET ${name} TO DEFAULT`])]],
    [3, [`ALTER SYSTEM SET ${assignment}`, "SELECT pg_reload_conf()"]],
    [1, [`ALTER SYSTEM RESET ${name}`, "SELECT pg_reload_conf()"]],
  ]);
  for (const sql of [...statements, show]) draft.sql(sql, draft.writer, "settings");
}

/** A server's clock never stands still, so time passes as soon as the statement waits. */
function timeOut(draft: Draft): void {
  const { random, writer } = draft;
  const insert = (): string => `INSERT INTO t VALUES (${draft.nextValue()})`;
  const create = (): string => moves.createSql(draft, writer, "logical");
  const [holder, waiter] = random.pick([
    [insert, create],
    [insert, create],
    [insert, (): string => "TRUNCATE t"],
    [(): string => "LOCK t", insert],
  ]);
  const timeouts = random.pick([
    ["lock_timeout = '1s'"],
    ["statement_timeout = '1s'"],
    ["lock_timeout = '1h'", "statement_timeout = 1000"],
    ["lock_timeout = 1000", "statement_timeout = '2s'"],
    ["lock_timeout = '1h'"],
  ]);
  for (const sql of ["BEGIN", holder()]) draft.sql(sql, writer, "holder");
  for (const timeout of timeouts) draft.sql(`SET ${timeout}`, writer, "waiter");
  draft.sql(waiter(), writer, "waiter");
  draft.add({ pass_time: 2 });
  draft.sql(random.pick(["COMMIT", "ROLLBACK"]), writer, "holder");
  draft.sql("RESET ALL", writer, "waiter");
}

function reconnect(draft: Draft): void {
  draft.sql(
    draft.random.pick(["\\q", "\\c -"]),
    draft.writer,
    draft.random.pick(["main", "settings"]),
  );
}

export const SETTING_MOVES: moves.Moves = [
  [4, reconnect],
  [16, change],
  [7, timeOut],
  [5, moves.writeWal],
  [5, moves.checkpoint],
  [3, moves.look],
  [3, moves.decode],
  [3, moves.goDown],
];
