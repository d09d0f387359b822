import { loadModule } from "libpg-query";
import { beforeAll, expect, test } from "vitest";
import { varyingColumns } from "./varying-columns";

beforeAll(loadModule);

// SLOTS stands for the view, and ~ marks the result's columns that vary.
// prettier-ignore
test.each([
  ["SELECT (SELECT count(*) FROM SLOTS WHERE restart_lsn < '0/800000') AS n", "n"],
  ["SELECT (SELECT max(restart_lsn) FROM SLOTS) AS n, EXISTS (SELECT xmin FROM SLOTS) AS e", "~n e"],
  ["SELECT sum(CASE WHEN restart_lsn < '0/800000' THEN 1 ELSE 0 END) AS n FROM SLOTS", "n"],
  ["SELECT CASE active_pid WHEN 1 THEN 2 END a, CASE WHEN active THEN xmin END b, CASE WHEN active THEN NULL ELSE xmin END c FROM SLOTS", "a ~b ~c"],
  ["SELECT sum(1) FILTER (WHERE active_pid > 0) a, sum(safe_wal_size) b FROM SLOTS", "a ~b"],
  ["SELECT (restart_lsn > '0/1')::int a, nullif(1, active_pid) b, greatest(1, active_pid) c FROM SLOTS", "a b ~c"],
  ["SELECT max(slot_name), max(restart_lsn) FROM SLOTS", "max ~max"],
  ["SELECT pos FROM (SELECT restart_lsn AS pos FROM SLOTS) s", "~pos"],
  ["SELECT * FROM (SELECT slot_name, restart_lsn AS pos FROM SLOTS) s", "slot_name ~pos"],
  ["SELECT max AS m FROM (SELECT max(restart_lsn)::text FROM SLOTS) s", "~m"],
  ["SELECT lsn AS n FROM (SELECT count(*) AS lsn FROM SLOTS) s", "n"],
  ["SELECT pos, xmin AS x FROM (SELECT *, restart_lsn AS pos FROM SLOTS) s", "~pos ~x"],
  ["SELECT b.v, a.* FROM (SELECT xmin v FROM SLOTS) a JOIN (SELECT 1 v) b ON true", "v ~v"],
  ["SELECT (SELECT s.pos) AS p FROM (SELECT restart_lsn AS pos FROM SLOTS) s", "~p"],
  ["SELECT slot_name, p FROM SLOTS, pg_current_wal_lsn() p", "slot_name ~p"],
  ["WITH a(n, p) AS (SELECT 1, xmin FROM SLOTS), b AS (SELECT p, n FROM a) SELECT * FROM b", "~p n"],
  ["SELECT 1 a, NULL b UNION SELECT 2, active_pid FROM SLOTS", "a ~b"],
  ["SELECT 1 a EXCEPT SELECT active_pid FROM SLOTS", "a"],
  ["SELECT xmin AS x, *, restart_lsn AS active FROM SLOTS", "~x active ~restart_lsn ~active"],
  ["SELECT *, xmin AS x, * FROM SLOTS", "active ~xmin ~x active ~xmin"],
  ["SELECT wal_status IS DISTINCT FROM 'lost' AS ok, restart_lsn AS pos FROM SLOTS", "ok ~pos"],
  ["SELECT slot_name, -- from the view\n restart_lsn AS pos FROM SLOTS", "slot_name ~pos"],
  ["SELECT slot_name, -- it's\n restart_lsn AS pos -- it's\n FROM SLOTS", "slot_name ~pos"],
  ['SELECT slot_name AS "from", restart_lsn AS pos FROM SLOTS', "from ~pos"],
  ["SELECT inactive_since a, now() b, current_timestamp c, current_user d FROM SLOTS", "~a ~b ~c d"],
  ["SELECT pg_current_wal_lsn() - '0/0' a, pg_walfile_name(restart_lsn) b, age(xmin) c FROM SLOTS", "~a ~b ~c"],
  ["SELECT pg_size_pretty(restart_lsn - '0/0') a, pg_size_pretty(count(*)) b FROM SLOTS", "~a b"],
  ["SELECT (pg_replication_slot_advance('p', '0/1')).end_lsn AS pos FROM SLOTS", "~pos"],
  ["SELECT :'saved' AS pos, count(*) FROM SLOTS WHERE restart_lsn > :'saved'", "~pos count"],
  ["SELECT pg_current_xact_id() a, pg_switch_wal() b, pg_replication_slot_advance('p', '0/1') c FROM SLOTS", "~a ~b ~c"],
  ["SELECT slot_name, redo_wal_file FROM SLOTS, pg_control_checkpoint()", "slot_name ~redo_wal_file"],
  ["SELECT count(*) a, (SELECT min(name) FROM pg_ls_waldir()) b, (SELECT count(*) FROM pg_ls_waldir()) c FROM SLOTS", "a ~b ~c"],
  ["SELECT slot_name, f.name FROM SLOTS, pg_ls_waldir() f", "slot_name ~name"],
  ["SELECT EXISTS (SELECT FROM pg_ls_waldir() WHERE name = pg_walfile_name(restart_lsn)) AS kept FROM SLOTS", "kept"],
  ["READ_REPLICATION_SLOT SLOTS", "slot_type ~restart_lsn"],
])("%s gives %s", (sql, marked) => {
  const names = marked.replaceAll("~", "").split(" ");
  expect(varyingColumns(sql.replaceAll("SLOTS", "pg_replication_slots"), names)).toEqual(
    marked.split(" ").map((name) => name.startsWith("~")),
  );
});
