title: A race for the patch broadcast-before-store
nodes:
  primary:
    max_slot_wal_keep_size: 1MB
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - CHECKPOINT
  - write_wal: 3
  - connect: r
    slot: p
  - race:
      c:
        - CHECKPOINT
