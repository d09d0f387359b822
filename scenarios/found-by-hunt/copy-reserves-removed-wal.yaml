format: 1
title: A copy reserves WAL that is gone
about: |
  The copy of a physical slot takes the position that it
  read from its source, and does not look whether that WAL
  still exists. If the source is dropped and a checkpoint
  runs meanwhile, the copy is valid and has no WAL. Only a
  server with assertions notices.

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab hunt
compare: [master, "18.6"]
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - write_wal: 2

  # The copy has an entry, and no restart_lsn yet.
  - hold: copier
    at: after ReplicationSlotCreate
  - session: copier
    sql: SELECT pg_copy_physical_replication_slot('p', 'copied')
  - sql:
      - SELECT pg_drop_replication_slot('p')
      - CHECKPOINT
  - release: copier
  - check:
      slots: { copied: { wal_status: reserved, wal_present: false } }
expect:
  master: wal-retained
  "18.6": wal-retained
  "17.10": wal-retained
