format: 1
title: A cancelled sync leaves a candidate that later moves the slot back
about: |
  A sync that decodes notes a candidate for restart_lsn, and
  applies it at its end. If it is cancelled first, the candidate
  stays. The next sync finds the snapshot that the first wrote,
  and copies the remote positions without decoding, which leaves
  the candidate too. After a promotion, the first confirmation
  applies it, and restart_lsn moves back.

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab hunt
compare: [master]
nodes:
  primary: {}
  standby:
    follows: primary
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql:
      - INSERT INTO t VALUES (1)
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_drop_replication_slot('f')
      - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)

  # It has a candidate, and has saved a snapshot at the remote restart_lsn.
  - hold: syncer
    node: standby
    at:
      - after LogicalIncreaseRestartDecodingForSlot
      - after LogicalIncreaseRestartDecodingForSlot
  - session: syncer
    node: standby
    sql: SELECT pg_sync_replication_slots()
  - node: standby
    sql: SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE application_name = 'syncer'
  - release: syncer
    node: standby

  - node: standby
    sql:
      - SELECT pg_sync_replication_slots()
      - SELECT restart_lsn AS synced FROM pg_replication_slots \gset
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
      - SELECT restart_lsn < :'synced' FROM pg_replication_slots
  - node: standby
    check: { rows: [true] }
expect:
  master: positions-monotonic
  "18.6": positions-monotonic
  "17.10": positions-monotonic
