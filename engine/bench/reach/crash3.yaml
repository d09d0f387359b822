title: Three lanes and a crash
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - SELECT pg_create_physical_replication_slot('q', true)
  - CHECKPOINT
  - write_wal: 2
  - race:
      c:
        - CHECKPOINT
      a:
        - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
      n:
        - SELECT pg_create_physical_replication_slot('n', true)
    faults:
      crash: 1
