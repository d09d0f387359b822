format: 1
title: A save that fails beside a checkpoint's leaves the slot clean
about: |
  SaveSlotToPath() clears just_dirtied before it takes the
  slot's I/O lock. A session that moves the slot during a
  checkpoint's save thus takes down its own mark, and the
  checkpointer clears dirty. If the session's save then fails,
  the slot is clean and unsaved. Later checkpoints pass it
  over, the old WAL stays, and a crash brings the old
  position back.

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab hunt
compare: [master]
steps:
  - sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - sql: SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())
  - write_wal: 2
  - sql: SELECT pg_log_standby_snapshot()

  # The checkpointer has written the old position, and still holds the I/O lock.
  - hold: checkpointer
    at: [SaveSlotToPath, fsync_fname]
    hit: 3
  - session: c
    sql: CHECKPOINT
  - session: advancer
    sql: SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())
  - fail_saves: s
  - release: checkpointer
  - allow_saves: s
  - sql: [CHECKPOINT, CHECKPOINT]
  - check: { slots: { s: { restart_lsn: ">= 0/A00000" } }, wal: { oldest_segment: 8 } }
  - crash: primary
  - check: { slots: { s: { restart_lsn: < 0/900000 } } }
expect:
  master: resources-freed
  "18.6": resources-freed
  "17.10": resources-freed
