title: A race for the patch racy-counter
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - CHECKPOINT
  - write_wal: 3
  - SELECT pg_create_physical_replication_slot('q', true)
  - race:
      a:
        - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
      b:
        - SELECT pg_replication_slot_advance('q', pg_current_wal_lsn())
