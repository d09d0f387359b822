format: 1
title: A standby keeps WAL for a slot whose invalidation it has synced
about: |
  When a failover slot is invalidated on the primary, the
  sync marks the standby's copy invalid and saves it. It
  does not recompute the slots' minimum LSN, and no later
  restartpoint has a reason to. So the standby keeps all
  WAL from that slot's position until another of its slots
  moves, or is created or dropped. No race is needed.

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab
compare: ["17.10", "18.6", master]
nodes:
  primary: {}
  standby: { follows: primary }
steps:
  - sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()

  # Only the primary limits what a slot may keep.
  - set: { max_slot_wal_keep_size: 2MB }
  - write_wal: 4
  - sql: CHECKPOINT
  - node: standby
    sql: [SELECT pg_sync_replication_slots(), CHECKPOINT]

  # No slot needs WAL any more. It ends in segment 13.
  - write_wal: 1
  - sql: CHECKPOINT
  - node: standby
    sql: CHECKPOINT
  - node: standby
    check:
      slots: { s: { invalidation_reason: wal_removed } }
      wal: { oldest_segment: 8 }
expect:
  "17.10": resources-freed
  "18.6": resources-freed
  master: resources-freed
