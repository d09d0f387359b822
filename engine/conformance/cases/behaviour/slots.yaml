title: The idle timeout takes an unused slot that reserves WAL, at a checkpoint
nodes: { primary: { idle_replication_slot_timeout: 10s } }
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('idle', true)
      - SELECT pg_create_physical_replication_slot('streamed', true)
      - SELECT pg_create_physical_replication_slot('unreserved')
  - connect: receiver
    slot: streamed
  - pass_time: 9s
  - sql: CHECKPOINT
  - pass_time: 1s
  - check: { no_log: invalidating }
  - sql: CHECKPOINT
  - check:
      log: The slot's idle time of 10s exceeds
      slots:
        idle: { invalidation_reason: idle_timeout, restart_lsn: not null }
        streamed: { invalidation_reason: null }
        unreserved: { invalidation_reason: null }
expect: { "18.0": holds, master: holds }
---
title: A restart gives an idle slot its time again
nodes: { primary: { idle_replication_slot_timeout: 10s } }
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - pass_time: 6s
  - restart: primary
  - pass_time: 6s
  - sql: CHECKPOINT
  - check: { slots: { p: { invalidation_reason: null } } }
---
title: The idle timeout spares a synced slot on its standby
nodes: { primary: {}, standby: { follows: primary, idle_replication_slot_timeout: 10s } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql:
      - SELECT pg_sync_replication_slots()
      - SELECT pg_create_physical_replication_slot('own', true)
  - pass_time: 11s
  - sql: CHECKPOINT
  - node: standby
    sql: CHECKPOINT
  - node: standby
    check:
      slots: { f: { invalidation_reason: null }, own: { invalidation_reason: idle_timeout } }
---
title: wal_status goes from reserved to lost, and wal_keep_size beats the limit
nodes: { primary: { max_wal_size: 2MB, max_slot_wal_keep_size: 5MB } }
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - hold: checkpointer
  - write_wal: 3
  - check: { slots: { p: { wal_status: reserved, safe_wal_size: 3145728 } } }
  - write_wal: 1
  - check: { slots: { p: { wal_status: extended } } }
  - write_wal: 2
  - check: { slots: { p: { wal_status: unreserved } } }
  - set: { wal_keep_size: 6MB }
  - release: checkpointer
  - sql: CHECKPOINT
  - check: { slots: { p: { wal_status: extended, wal_present: true } } }
  - set: { wal_keep_size: 0 }
  - sql: CHECKPOINT
  - check: { slots: { p: { wal_status: lost, restart_lsn: null } } }
expect: { "17.10": holds, master: holds }
---
title: Any error costs a session its temporary slots
steps:
  - sql: SELECT pg_create_physical_replication_slot('temp', true, true)
  - check: { slots: { temp: { temporary: true, active: true } } }
  - sql: SELECT pg_drop_replication_slot('missing')
  - check: { sqlstate: "42704", slots: { temp: absent } }
---
title: A name is taken once, and the slot array can be full
nodes: { primary: { max_replication_slots: 1 } }
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('a')
      - SELECT pg_create_physical_replication_slot('a')
  - check: { sqlstate: "42710" }
  - sql: SELECT pg_create_physical_replication_slot('b')
  - check: { error: all replication slots are in use }
  - sql:
      - SELECT pg_drop_replication_slot('a')
      - SELECT pg_create_physical_replication_slot('b')
  - check: { sqlstate: none }
---
title: Master reserves one slot name, and has an injection point in slot creation
steps:
  - sql: SELECT pg_create_physical_replication_slot('pg_conflict_detection')
  - check: { per_build: { master: { sqlstate: "42939" }, otherwise: { sqlstate: none } } }
  - hold: creator
    at: replication-slot-create-begin
    optional: true
  - session: creator
    sql: SELECT pg_create_physical_replication_slot('p')
  - check:
      per_build: { master: { slots: { p: absent } }, otherwise: { slots: { p: present } } }
expect: { "18.6": holds, master: holds }
---
title: A copy starts where its source stands, and keeps WAL once the source is gone
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
      - INSERT INTO t VALUES (1)
      - SELECT pg_copy_logical_replication_slot('l', 'copied')
      - SELECT pg_drop_replication_slot('l')
  - write_wal: 2
  - sql:
      - CHECKPOINT
      - SELECT data FROM pg_logical_slot_get_changes('copied', NULL, NULL)
  - check: { decoded: [1] }
---
title: Dropping a database drops its slots, on the standby too
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - session: other
    database: shop
    sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - node: standby
    sql: SELECT pg_sync_replication_slots()
  - sql: DROP DATABASE shop
  - check: { error: is being accessed by other users }
  - restart: primary
  - sql: DROP DATABASE shop
  - check: { sqlstate: none, slots: { f: absent } }
  - node: standby
    check: { slots: { f: absent } }
---
title: Replay of a lower wal_level cancels a slot's user, and invalidates the slot
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - node: standby
    session: creator
    sql: SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - sql: SELECT pg_log_standby_snapshot()
  - connect: subscriber
    slot: l
    node: standby
  - set: { wal_level: replica }
  - restart: primary
  - node: standby
    check:
      log:
        - "startup LOG: terminating process"
        - "walsender ERROR: canceling statement due to conflict with recovery"
        - "startup LOG: invalidating obsolete"
      slots: { l: { invalidation_reason: wal_level_insufficient, conflicting: true } }
expect: { "17.10": holds, master: holds }
