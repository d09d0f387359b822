format: 1
title: A failed save leaves the slot with the checkpointer
about: |
  The first part of Rui Zhao's mail. On master the slot is
  marked invalid and claimed, the save fails, and the
  checkpointer never lets go: the slot cannot be dropped
  until a restart. With the patch it stays valid and free.

  A stale state.tmp makes the save fail, so this also runs
  on a stock server.
source: Persist slot invalidations before publishing them
compare: [master, master+persist-invalidation]
nodes:
  primary: { max_slot_wal_keep_size: 1MB }
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('target_slot', true)
      - CHECKPOINT
  - write_wal: 8
  - fail_saves: target_slot
  - sql: CHECKPOINT
  - check:
      error: checkpoint request failed
      per_build:
        "*persist-invalidation*":
          slots: { target_slot: { active: false, invalidation_reason: null, wal_present: true } }
        otherwise:
          slots:
            target_slot:
              active: true
              invalidation_reason: wal_removed
              restart_lsn: null
              wal_status: lost
              disk_invalidation_reason: null

  # The next checkpoint does not set it free.
  - allow_saves: target_slot
  - sql:
      - CHECKPOINT
      - SELECT pg_drop_replication_slot('target_slot')
  - check:
      per_build:
        "*persist-invalidation*": { sqlstate: none }
        otherwise: { error: 'replication slot "target_slot" is active for PID' }
expect:
  "17.10": no-leaked-owner
  "18.6": no-leaked-owner
  master: no-leaked-owner
  17.10+persist-invalidation: holds
  master+persist-invalidation: holds
  master+persist-invalidation+invalidator-waits: holds
