title: Sync drops a copy whose slot is gone, and follows one that was made anew
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
      - SELECT pg_create_logical_replication_slot('g', 'test_decoding', failover => true)
      - SELECT pg_create_logical_replication_slot('plain', 'test_decoding')
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql:
      - SELECT pg_drop_replication_slot('f')
      - SELECT pg_drop_replication_slot('g')
      - INSERT INTO t VALUES (1)
      - SELECT pg_create_logical_replication_slot('g', 'test_decoding', failover => true)
      - INSERT INTO t VALUES (2)
  - node: standby
    sql:
      - SELECT pg_sync_replication_slots()
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('g', NULL, NULL)
  - node: standby
    check:
      decoded: [2]
      slots: { f: absent, plain: absent, g: { synced: true } }
      log: dropped replication slot "f" of database with OID 5
expect: { "18.6": holds }
---
title: A synced slot cannot be used or dropped on the standby
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql:
      - SELECT pg_sync_replication_slots()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check: { error: cannot use replication slot "f" for logical decoding }
  - node: standby
    sql: SELECT pg_replication_slot_advance('f', pg_last_wal_replay_lsn())
  - check: { error: cannot use replication slot "f" for logical decoding }
  - node: standby
    sql: SELECT pg_drop_replication_slot('f')
  - check: { error: cannot drop replication slot "f" }
  - node: standby
    sql: SELECT pg_create_logical_replication_slot('g', 'test_decoding', failover => true)
  - check: { sqlstate: 0A000 }
  - sql: SELECT pg_sync_replication_slots()
  - check: { error: can only be synchronized to a standby server }
---
title: Sync refuses settings that it cannot work with, and a cascading standby
nodes: { primary: {}, standby: { follows: primary }, cascade: { follows: standby } }
steps:
  - node: cascade
    sql: SELECT pg_sync_replication_slots()
  - check: { error: cannot synchronize replication slots from a standby server }
  - node: standby
    set: { hot_standby_feedback: off }
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - check: { error: requires "hot_standby_feedback" to be enabled }
  - node: standby
    set: { hot_standby_feedback: on, primary_slot_name: missing }
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - check: { error: '"primary_slot_name" does not exist on primary server' }
---
title: A copied invalidation keeps restart_lsn and survives a crash
nodes: { primary: { max_slot_wal_keep_size: 1MB }, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql: SELECT pg_create_logical_replication_slot('late', 'test_decoding', failover => true)
  - write_wal: 4
  - sql: CHECKPOINT
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - crash: standby
  - node: standby
    check:
      slots: { f: { invalidation_reason: wal_removed, restart_lsn: "> 0/0" }, late: absent }
---
title: A copy that the standby invalidated is dropped and made again
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - node: standby
    set: { max_slot_wal_keep_size: 1MB }
  - write_wal: 4
  - sql: CHECKPOINT
  - node: standby
    sql: CHECKPOINT
  - node: standby
    check: { slots: { f: { invalidation_reason: wal_removed } } }
  - node: standby
    set: { max_slot_wal_keep_size: -1 }
  - set: { sync_replication_slots: on }
    node: standby
  - node: standby
    check: { slots: { f: { temporary: true, invalidation_reason: null } } }
  - sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
  - node: standby
    check: { slots: { f: { temporary: false } } }
---
title: Promotion takes a temporary copy away, in each release's words
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
      - INSERT INTO t VALUES (1)
  - set: { sync_replication_slots: on }
    node: standby
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - node: standby
    check: { error: concurrently, slots: { f: { temporary: true, confirmed_flush_lsn: null } } }
  - node: standby
    sql: SELECT pg_promote()
  - node: standby
    check:
      slots: { f: absent }
      per_build:
        "17.7": { log: worker is shutting down on receiving SIGINT }
        "18.3": { log: worker is shutting down because promotion is triggered }
        otherwise: { log: worker will stop because promotion is triggered }
expect: { "17.7": holds, "18.3": holds, master: holds }
---
title: The function drops a copy that is not ready, but on master waits for it
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
      - INSERT INTO t VALUES (1)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - node: standby
    check:
      per_build:
        master: { slots: { f: { temporary: true, slotsync_skip_reason: wal_or_rows_removed } } }
        otherwise: { slots: { f: absent } }
  - sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
  - node: standby
    check:
      per_build:
        master: { slots: { f: { temporary: false, slotsync_skip_reason: null } } }
        otherwise: { slots: { f: absent } }
expect: { "18.6": holds, master: holds }
---
title: Promotion interrupts a running sync function, where it used to wait for it
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    hold: syncer
    at: ReplicationSlotPersist
  - node: standby
    session: syncer
    sql: SELECT pg_sync_replication_slots()
  - node: standby
    sql: SELECT pg_promote(wait => false)
  - node: standby
    check: { state: standby }
  - node: standby
    release: syncer
  - node: standby
    check:
      session: syncer
      state: primary
      slots: { f: { temporary: false } }
      per_build:
        "18.0": { sqlstate: none }
        otherwise: { error: will stop because promotion is triggered }
expect: { "18.0": holds, "18.6": holds }
---
title: The worker restarts on a parameter change, under the cluster's name, and stops when disabled
nodes: { primary: {}, standby: { follows: primary, cluster_name: east } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - set: { sync_replication_slots: on }
    node: standby
  - sql: SELECT application_name FROM pg_stat_activity WHERE application_name LIKE '%slotsync%'
  - check: { rows: [east_slotsync worker] }
  - node: standby
    set: { primary_conninfo: dbname=postgres application_name=moved }
  - node: standby
    set: { sync_replication_slots: off }
  - node: standby
    check:
      slots: { f: { synced: true } }
      log:
        - will restart because of a parameter change
        - slot sync worker started
        - will stop because "sync_replication_slots" is disabled
---
title: A crash takes the primary's slot back behind its copy, which sync refuses
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
      - INSERT INTO t VALUES (1)
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - node: standby
    sql: SELECT pg_is_in_recovery()
  - sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql:
      - INSERT INTO t VALUES (2)
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - crash: primary
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - check: { error: cannot synchronize local slot "f" }
expect: { "18.6": holds }
---
title: Sync fast-forwards only through WAL that has been replayed
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql:
      - SELECT pg_sync_replication_slots()
      - SELECT pg_wal_replay_pause()
  - sql:
      - INSERT INTO t VALUES (1)
      - SELECT pg_log_standby_snapshot()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
      - INSERT INTO t VALUES (2)
  - node: standby
    session: syncer
    sql: SELECT pg_sync_replication_slots()
  - node: standby
    check: { processes: { syncer: { state: blocked } }, slots: { f: { active: true } } }
  - node: standby
    sql:
      - SELECT pg_wal_replay_resume()
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check: { decoded: [2] }
---
title: A copy that cannot be saved fails the cycle, and the next one catches up
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql:
      - INSERT INTO t VALUES (1)
      - SELECT pg_log_standby_snapshot()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - node: standby
    fail_saves: f
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - check: { error: could not create file }
  - node: standby
    allow_saves: f
  - sql:
      - INSERT INTO t VALUES (2)
      - SELECT pg_log_standby_snapshot()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
      - INSERT INTO t VALUES (3)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - crash: standby
  - node: standby
    sql:
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check: { decoded: [3] }
---
title: Feedback for a synced slot keeps the primary from removing its catalog rows
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql:
      - CREATE TABLE u (i int)
      - INSERT INTO u VALUES (1)
      - DROP TABLE u
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
      - VACUUM pg_class
      - SELECT pg_log_standby_snapshot()
  - node: standby
    sql:
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check: { decoded: [1] }
---
title: The slots of another database are synced, and go with that database
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - session: elsewhere
    database: other
    sql:
      - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
      - SELECT pg_terminate_backend(pg_backend_pid())
  - set: { sync_replication_slots: on }
    node: standby
  - node: standby
    check: { slots: { f: { database: other, temporary: false } } }
  - node: standby
    hold: slotsync
    at: after ReplicationSlotAcquire
  - sql:
      - SELECT pg_current_wal_lsn()
      - DROP DATABASE other
  - node: standby
    check: { processes: { startup: { wait_event: "Lock:object", blocked_by: slotsync } } }
  - node: standby
    release: slotsync
  - node: standby
    check: { state: standby, slots: { f: absent } }
---
title: A consumer goes on through a switchover and back
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql:
      - INSERT INTO t VALUES (1)
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
      - INSERT INTO t VALUES (2)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql: SELECT pg_drop_replication_slot('f')
  - stop: primary
  - node: standby
    sql:
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check: { decoded: [2] }
  - start: primary
    follows: standby
  - node: standby
    sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
  - sql: SELECT pg_sync_replication_slots()
  - node: standby
    sql: INSERT INTO t VALUES (3)
  - stop: standby
  - sql:
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check: { decoded: [3] }
expect: { "18.6": holds }
---
title: With wal_level = replica, master syncs once the primary has a logical slot
nodes: { primary: { wal_level: replica }, standby: { follows: primary, wal_level: replica } }
steps:
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - check: { error: requires "effective_wal_level" >= "logical" on the primary }
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql: INSERT INTO t VALUES (1)
  - node: standby
    sql:
      - SELECT pg_promote()
      - SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check: { decoded: [1] }
---
title: Replay of a catalog vacuum waits for the snapshot of a sync cycle
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - set: { sync_replication_slots: on }
    node: standby
  - node: standby
    hold: slotsync
    at: after ReplicationSlotAcquire
  - sql: SELECT pg_current_wal_lsn()
  - node: standby
    set: { hot_standby_feedback: off }
  - sql:
      - CREATE TABLE u (i int)
      - DROP TABLE u
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('f', pg_current_wal_lsn())
      - VACUUM pg_class
      - SELECT pg_log_standby_snapshot()
  - node: standby
    check: { processes: { startup: { wait_event: RecoveryConflictSnapshot } } }
  - node: standby
    release: slotsync
  - node: standby
    check:
      slots: { f: { invalidation_reason: rows_removed } }
      no_log: terminating process
---
title: A cancel acts at sync's query to the primary
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - { node: standby, hold: syncer, at: validate_remote_info }
  - { node: standby, session: syncer, sql: SELECT pg_sync_replication_slots() }
  - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE application_name = 'syncer'
  - { node: standby, hold: syncer, at: fetch_remote_slots, optional: true }
  - { node: standby, check: { session: syncer, sqlstate: "57014", slots: { f: absent } } }
expect: { "18.6": holds }
---
title: From 17.6 on, sync_replication_slots with too low a wal_level is only logged
nodes: { primary: { wal_level: replica }, standby: { follows: primary, wal_level: replica } }
steps:
  - { node: standby, set: { sync_replication_slots: on } }
  - { node: standby, check: { state: standby, log: 'LOG: replication slot synchronization requires "wal_level"' } }
expect: { "17.6": holds }
