format: 1
title: Committed rows vanish after a promotion
about: |
  The primary's slot restarts at a running-xacts record that lists an open transaction. The primary
  saved a snapshot there, so it can. Snapshot files are not replicated.

  Without the change, sync copies the positions. After the promotion, decoding has to build a
  snapshot from nothing, and skips every commit that it meets meanwhile: rows 2 and 3 are lost
  with no error. With it, sync finds no snapshot at the remote restart_lsn and fast-forwards
  instead, which writes the standby's own files.

  No release has the bug. The fixed side matches 17.10, 18.0 and 18.6; the other is inferred from
  the commit.
source: Commit 2ec005b4e297, "Ensure that the sync slots reach a consistent state after promotion without losing data."
compare: [master~sync-consistent-snapshot, master]
nodes:
  primary: {}
  standby: { follows: primary }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()

  # Two overlapping transactions, so that no running-xacts record is empty.
  - session: t1
    sql: [BEGIN, INSERT INTO t VALUES (1)]
  - sql: SELECT pg_log_standby_snapshot()
  - session: t2
    sql: [BEGIN, INSERT INTO t VALUES (2)]
  - session: t1
    sql: COMMIT

  # The consumer takes row 1, and restart_lsn moves to the record that lists t1.
  - sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL, 'include-xids', '0')
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
  - node: standby
    sql: SELECT pg_sync_replication_slots()

  - session: t2
    sql: COMMIT
  - sql: INSERT INTO t VALUES (3)
  - node: standby
    sql: SELECT pg_promote()
  - node: standby
    sql:
      - SELECT pg_log_standby_snapshot()
      - INSERT INTO t VALUES (4)
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL, 'include-xids', '0')
  - node: standby
    check:
      per_build:
        master~sync-consistent-snapshot:
          rows: [[BEGIN], ["table public.t: INSERT: i[integer]:4"], [COMMIT]]
        otherwise:
          rows:
            - [BEGIN]
            - ["table public.t: INSERT: i[integer]:2"]
            - [COMMIT]
            - [BEGIN]
            - ["table public.t: INSERT: i[integer]:3"]
            - [COMMIT]
            - [BEGIN]
            - ["table public.t: INSERT: i[integer]:4"]
            - [COMMIT]
expect:
  master~sync-consistent-snapshot: [no-lost-changes, sync-ready-usable]
  master: holds
  "18.6": holds
  "17.0": holds
