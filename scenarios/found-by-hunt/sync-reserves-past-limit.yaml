format: 1
title: A new synced slot reserves WAL that a restartpoint is about to remove
about: |
  A new synced slot may take the remote position if that is
  not behind the slots' minimum. A restartpoint that has just
  invalidated the slot at that minimum, for
  max_slot_wal_keep_size, has not yet computed a new one, and
  has no lock that keeps the sync out. The new slot is past the
  limit too, so its WAL goes, but the restartpoint is done with
  invalidating. Until the next one, the slot shows as reserved
  and ready for a failover.

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab hunt
compare: [master]
nodes:
  primary: {}
  standby:
    follows: primary
    max_slot_wal_keep_size: 1MB
steps:
  - node: standby
    sql: SELECT pg_create_physical_replication_slot('p', true)
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - write_wal: 2
  - sql: CHECKPOINT

  # Slot p is invalid by now, and the minimum is still its position.
  - hold: checkpointer
    node: standby
    at: ReplicationSlotsComputeRequiredLSN
  - session: c
    node: standby
    sql: CHECKPOINT
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - release: checkpointer
    node: standby
  - node: standby
    check:
      slots:
        f: { temporary: false, wal_status: reserved, wal_present: false }
expect:
  master: wal-retained
  "18.6": wal-retained
  "17.10": wal-retained
