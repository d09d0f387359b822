title: Transactions come out whole and in commit order, and aborted ones not at all
steps:
  - sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - session: a
    sql:
      - BEGIN
      - INSERT INTO t VALUES (1)
  - session: b
    sql:
      - BEGIN
      - INSERT INTO t VALUES (2)
      - COMMIT
      - BEGIN
      - INSERT INTO t VALUES (3)
      - ROLLBACK
  - sql: SELECT data FROM pg_logical_slot_peek_changes('s', NULL, NULL)
  - check: { decoded: [2] }
  - session: a
    sql:
      - INSERT INTO t VALUES (4)
      - COMMIT
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, 1)
  - check: { decoded: [2] }
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [1, 4] }
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { row_count: 0 }
---
title: An error aborts a transaction block until its end
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('s', 'test_decoding')
      - BEGIN
      - INSERT INTO t VALUES (1)
      - INSERT INTO missing VALUES (1)
      - INSERT INTO t VALUES (2)
  - check: { sqlstate: 25P02 }
  - sql:
      - COMMIT
      - BEGIN
      - INSERT INTO t VALUES (3)
      - SELECT pg_create_logical_replication_slot('late', 'test_decoding')
  - check: { sqlstate: "25001", slots: { late: absent } }
  - sql:
      - ROLLBACK
      - SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [] }
---
title: A new slot waits for two generations of transactions, and starts after them
steps:
  - session: a
    sql:
      - BEGIN
      - INSERT INTO t VALUES (1)
  - session: creator
    sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - session: b
    sql:
      - BEGIN
      - INSERT INTO t VALUES (2)
  - session: a
    sql: COMMIT
  - check: { processes: { creator: { wait_event: transactionid, blocked_by: b } } }
  - session: c
    sql:
      - BEGIN
      - INSERT INTO t VALUES (3)
  - session: b
    sql: COMMIT
  - check:
      processes: { creator: { state: idle } }
      log: [initial starting point, initial consistent point, no old transactions anymore]
  - session: c
    sql: COMMIT
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [3] }
expect: { "18.6": holds }
---
title: An open transaction holds restart_lsn back, and a crash ends it
steps:
  - sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - session: a
    sql:
      - BEGIN
      - INSERT INTO t VALUES (1)
  - write_wal: 3
  - sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())
      - CHECKPOINT
  - check: { slots: { s: { restart_lsn: "< 0/900000" } } }
  - crash: primary
  - sql:
      - INSERT INTO t VALUES (2)
      - SELECT pg_log_standby_snapshot()
      - SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [2] }
  - sql:
      - SELECT pg_log_standby_snapshot()
      - SELECT pg_replication_slot_advance('s', pg_current_wal_lsn())
  - check: { slots: { s: { restart_lsn: "> 0/B00000" } } }
---
title: A crash repeats what was consumed since the last save
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('s', 'test_decoding')
      - INSERT INTO t VALUES (1)
      - SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - crash: primary
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [1] }
  - restart: primary
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [] }
---
title: A slot gets only its own database's rows, and is read only from there
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('s', 'test_decoding')
      - INSERT INTO t VALUES (1)
  - session: elsewhere
    database: other
    sql:
      - INSERT INTO t VALUES (2)
      - SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { error: was not created in this database }
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [1] }
---
title: DROP TABLE waits for a writer, and vacuum keeps what the slot has yet to decode
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('s', 'test_decoding')
      - CREATE TABLE u (i int)
  - session: a
    sql:
      - BEGIN
      - INSERT INTO u VALUES (1)
  - session: dropper
    sql: DROP TABLE u
  - check: { processes: { dropper: { wait_event: "Lock:relation", blocked_by: a } } }
  - session: a
    sql: COMMIT
  - sql:
      - VACUUM pg_class
      - INSERT INTO u VALUES (2)
  - check: { sqlstate: 42P01 }
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [1] }
---
title: A message without a transaction arrives at once, and one within it at the commit
steps:
  - sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - session: a
    sql:
      - BEGIN
      - SELECT pg_logical_emit_message(true, 'p', 'late')
      - SELECT pg_logical_emit_message(false, 'p', 'now', true)
      - COMMIT
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL, 'include-xids', '0')
  - check:
      rows:
        - "message: transactional: 0 prefix: p, sz: 3 content:now"
        - BEGIN
        - "message: transactional: 1 prefix: p, sz: 4 content:late"
        - COMMIT
---
title: A slot on a standby needs the primary's running-xacts record, and outlives a promotion
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - node: standby
    session: creator
    sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - node: standby
    check: { processes: { creator: { state: blocked } } }
  - sql:
      - SELECT pg_log_standby_snapshot()
      - INSERT INTO t VALUES (1)
  - node: standby
    sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [1] }
  - sql: INSERT INTO t VALUES (2)
  - node: standby
    sql:
      - SELECT pg_promote()
      - INSERT INTO t VALUES (3)
      - SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - check: { decoded: [2, 3] }
---
title: Without feedback, replay of a catalog vacuum ends the slot's streaming client
nodes: { primary: {}, standby: { follows: primary, hot_standby_feedback: off } }
steps:
  - node: standby
    session: creator
    sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - sql: SELECT pg_log_standby_snapshot()
  - node: standby
    connect: consumer
    slot: s
  - sql:
      - CREATE TABLE u (i int)
      - DROP TABLE u
      - VACUUM pg_class
      - SELECT pg_log_standby_snapshot()
  - node: standby
    check:
      slots: { s: { invalidation_reason: rows_removed, active: false } }
      log:
        - terminating process
        - canceling statement due to conflict with recovery
        - invalidating obsolete replication slot "s"
---
title: A streaming client resumes after a crash and after a failover
nodes: { primary: { synchronized_standby_slots: standby }, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - set: { sync_replication_slots: on }
    node: standby
  - connect: consumer
    slot: f
  - sql: INSERT INTO t VALUES (1)
  - ack: consumer
  - sql: INSERT INTO t VALUES (2)
  - crash: primary
  - connect: consumer
    slot: f
  - ack: consumer
  - sql: INSERT INTO t VALUES (3)
  - disconnect: consumer
  - node: standby
    sql:
      - SELECT pg_promote()
      - INSERT INTO t VALUES (4)
      - SELECT data FROM pg_logical_slot_peek_changes('f', NULL, NULL)
  - check: { decoded: [3, 4] }
  - node: standby
    connect: consumer
    slot: f
  - ack: consumer
  - disconnect: consumer
  - node: standby
    sql: SELECT data FROM pg_logical_slot_peek_changes('f', NULL, NULL)
  - check: { decoded: [] }
---
title: A standby's statement holds replay of a catalog vacuum up for 30 seconds
nodes: { primary: {}, standby: { follows: primary, hot_standby_feedback: off } }
steps:
  - node: standby
    session: creator
    sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - sql:
      - CREATE TABLE u (i int)
      - DROP TABLE u
      - VACUUM pg_class
      - INSERT INTO t VALUES (1)
  - node: standby
    check: { processes: { startup: { wait_event: RecoveryConflictSnapshot } } }
  - pass_time: 31s
  - node: standby
    check: { session: creator, error: might have needed to see row versions, slots: { s: absent } }
---
title: Feedback without a slot holds back a catalog vacuum while the standby is connected
nodes: { primary: {}, standby: { follows: primary, primary_slot_name: "" } }
steps:
  - node: standby
    session: creator
    sql: SELECT pg_create_logical_replication_slot('s', 'test_decoding')
  - sql: SELECT pg_log_standby_snapshot()
  - sql:
      - CREATE TABLE u (i int)
      - DROP TABLE u
      - VACUUM pg_class
      - SELECT pg_log_standby_snapshot()
  - node: standby
    check: { slots: { s: { invalidation_reason: null } } }
