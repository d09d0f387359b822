format: 1
title: A checkpoint goes by an advance that it does not save
about: |
  The advance has moved the slot in memory, and has yet to
  mark it dirty. The drop of another slot recomputes the
  minimum LSN from the new position. The checkpoint skips
  the slot, which looks clean, and removes WAL by that
  minimum. A crash brings back the old position.

  From 18 on, the minimum goes by the saved position.

  Replayed on 17.5 and 17.10, which do the same.
source: slotlab hunt
compare: ["17.10", "18.6"]
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('p', true)
      - SELECT pg_create_physical_replication_slot('other')
      - CHECKPOINT
  - write_wal: 2

  - hold: advancer
    at: ReplicationSlotMarkDirty
  - session: advancer
    sql: SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
  - sql: SELECT pg_drop_replication_slot('other')
  - sql: CHECKPOINT
  - release: advancer

  - crash: primary
  - check:
      per_build:
        "17.5, 17.10":
          slots: { p: { wal_status: reserved, wal_present: false } }
        "18.6, master":
          slots: { p: { wal_status: reserved, wal_present: true } }
expect:
  "17.5": wal-retained
  "17.10": wal-retained
  "18.6": holds
  master: holds
