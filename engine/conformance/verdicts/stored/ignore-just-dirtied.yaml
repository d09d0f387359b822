title: A race for the patch ignore-just-dirtied
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - CHECKPOINT
  - write_wal: 3
  - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
  - write_wal: 1
  - race:
      a:
        - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
      c:
        - CHECKPOINT
  - restart: primary
