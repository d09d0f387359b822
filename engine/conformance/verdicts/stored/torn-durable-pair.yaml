title: A race for the patch torn-durable-pair
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - CHECKPOINT
  - write_wal: 3
  - race:
      a:
        - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
    faults:
      crash: 1
