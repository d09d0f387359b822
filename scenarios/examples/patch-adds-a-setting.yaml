format: 1
title: A patch adds a setting, a cause and a column
about: >
  The patch counts how often a slot is acquired, and a checkpoint invalidates one that is past
  max_slot_uses. Here a reload of that setting races with a checkpoint. No invariant knows the new
  cause, so the lab says that it did not judge the invalidation.
compare: [master+max-slot-uses]
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
  - SELECT pg_replication_slot_advance('p', pg_current_wal_lsn())
  - check: { slots: { p: { uses: 2 } } }
  - race:
      admin:
        - set: { max_slot_uses: 1 }
      c:
        - CHECKPOINT
  - CHECKPOINT
  - SELECT slot_name, uses, invalidation_reason FROM pg_replication_slots
  - check: { rows: [[p, 2, overused]] }
expect:
  master+max-slot-uses: incomplete
