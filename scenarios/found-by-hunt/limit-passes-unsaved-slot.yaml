format: 1
title: The WAL limit removes what a synced slot needs on disk
about: |
  A sync has moved the slot in memory, and has yet to mark it
  dirty. The restartpoint does not save it. Its saved position
  is past max_slot_wal_keep_size, so that WAL goes. Its position
  in memory is not, so it is not invalidated. After a crash it is
  valid, and has no WAL.

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab hunt
compare: [master, "18.6"]
nodes:
  primary: {}
  standby:
    follows: primary
    max_slot_wal_keep_size: 1MB
steps:
  - sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - write_wal: 2
  - sql:
      - CHECKPOINT
      - SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())

  - hold: syncer
    node: standby
    at: ReplicationSlotMarkDirty
  - session: syncer
    node: standby
    sql: SELECT pg_sync_replication_slots()
  - node: standby
    sql: CHECKPOINT

  - crash: standby
  - node: standby
    check:
      slots: { s: { wal_status: reserved, wal_present: false } }
expect:
  master: wal-retained
  "18.6": wal-retained
  "17.10": wal-retained
