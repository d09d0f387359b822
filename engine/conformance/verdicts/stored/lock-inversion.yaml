title: A race for the patch lock-inversion
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - CHECKPOINT
  - write_wal: 3
  - race:
      a:
        - SELECT pg_drop_replication_slot('p')
      b:
        - SELECT pg_create_physical_replication_slot('q', true)
