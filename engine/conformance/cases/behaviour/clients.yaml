title: A physical client owns its slot, and moves it only when it acknowledges
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - connect: receiver
    slot: p
  - write_wal: 2
  - sql: SELECT pg_drop_replication_slot('p')
  - check: { sqlstate: "55006", slots: { p: { active: true, restart_lsn: "< 0/900000" } } }
  - ack: receiver
  - check: { slots: { p: { restart_lsn: 0/A00000, disk_restart_lsn: "< 0/900000" } } }
  - disconnect: receiver
  - sql: SELECT pg_drop_replication_slot('p')
  - check: { sqlstate: none, slots: { p: absent } }
---
title: A physical client can move its slot back
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - connect: receiver
    slot: p
  - write_wal: 1
  - ack: receiver
  - write_wal: 1
  - ack: receiver
  - ack: receiver
    position: previous
  - check: { slots: { p: { restart_lsn: 0/900000 } } }
---
title: A paused client lags, and catches up when it resumes
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - connect: receiver
    slot: p
  - pause: receiver
  - write_wal: 2
  - ack: receiver
  - check: { slots: { p: { restart_lsn: "< 0/900000" } } }
  - resume: receiver
  - ack: receiver
  - check: { slots: { p: { restart_lsn: 0/A00000 } } }
---
title: A client that vanishes keeps its slot busy until wal_sender_timeout
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - connect: receiver
    slot: p
  - disconnect: receiver
    silently: true
  - connect: receiver
    slot: p
  - check: { log: 'walsender ERROR: replication slot "p" is active for PID' }
  - pass_time: 1min
  - check: { slots: { p: { active: false } } }
  - connect: receiver
    slot: p
  - check: { slots: { p: { active: true } } }
---
title: A logical client's acknowledgement survives a clean restart, and it reconnects
steps:
  - sql: SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - connect: subscriber
    slot: l
  - sql: INSERT INTO t VALUES (1)
  - ack: subscriber
  - disconnect: subscriber
  - sql: INSERT INTO t VALUES (2)
  - restart: primary
  - sql: SELECT data FROM pg_logical_slot_peek_changes('l', NULL, NULL)
  - check: { decoded: [2], slots: { l: { active: false } } }
  - connect: subscriber
    slot: l
  - ack: subscriber
  - disconnect: subscriber
  - sql: SELECT data FROM pg_logical_slot_peek_changes('l', NULL, NULL)
  - check: { decoded: [] }
---
title: Walsenders beyond max_wal_senders are refused
nodes: { primary: { max_wal_senders: 1 } }
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('a', true)
      - SELECT pg_create_physical_replication_slot('b', true)
  - connect: first
    slot: a
  - connect: second
    slot: b
  - check:
      log: exceeds "max_wal_senders"
      slots: { a: { active: true }, b: { active: false } }
---
title: synchronized_standby_slots makes a failover slot wait for the standby, and no other
nodes: { primary: { synchronized_standby_slots: standby }, standby: { follows: primary } }
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
      - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - stop: standby
  - sql:
      - INSERT INTO t VALUES (1)
      - SELECT data FROM pg_logical_slot_get_changes('l', NULL, NULL)
  - check: { decoded: [1] }
  - session: reader
    sql: SELECT data FROM pg_logical_slot_get_changes('f', NULL, NULL)
  - check:
      processes: { reader: { wait_event: WaitForStandbyConfirmation } }
      log: does not have active_pid
  - start: standby
  - check: { session: reader, decoded: [1] }
---
title: synchronized_standby_slots holds a logical walsender back until the list is emptied
nodes: { primary: { synchronized_standby_slots: standby }, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - connect: subscriber
    slot: f
  - partition: standby
  - sql: INSERT INTO t VALUES (1)
  - write_wal: 1
  - ack: subscriber
  - check:
      processes: { subscriber: { wait_event: WaitForStandbyConfirmation } }
      slots: { f: { confirmed_flush_lsn: "< 0/900000" } }
  - set: { synchronized_standby_slots: "" }
  - ack: subscriber
  - check: { slots: { f: { confirmed_flush_lsn: 0/900000 } } }
---
title: A primary shuts down although a walsender waits for a standby that is stopped
nodes: { primary: { synchronized_standby_slots: standby }, standby: { follows: primary } }
steps:
  - sql: SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - connect: subscriber
    slot: f
  - stop: standby
  - sql: INSERT INTO t VALUES (1)
  - stop: primary
  - check:
      state: down
      log: 'walsender ERROR: replication slot "standby" * does not have active_pid'
      no_log: replication timeout
---
title: A clean shutdown waits until a logical client has confirmed all that it was sent
steps:
  - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - { connect: subscriber, slot: l }
  - INSERT INTO t VALUES (1)
  - ack: subscriber
  - INSERT INTO t VALUES (2)
  - stop: primary
  - pass_time: 2min
  - check: { state: primary, no_log: database system is shut down }
  - ack: subscriber
  - check: { state: down, no_log: replication timeout }
---
title: A logical walsender waits for the standbys to confirm the position that it first saw
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - SELECT pg_create_logical_replication_slot('f', 'test_decoding', failover => true)
  - set: { synchronized_standby_slots: p }
  - { connect: standby, slot: p }
  - ack: standby
  - { connect: subscriber, slot: f }
  - INSERT INTO t VALUES (1)
  - pause: standby
  - INSERT INTO t VALUES (2)
  - ack: standby
  - ack: subscriber
  - disconnect: subscriber
  - set: { synchronized_standby_slots: "" }
  - SELECT data FROM pg_logical_slot_peek_changes('f', NULL, NULL)
  - check: { decoded: [2] }
---
title: A logical walsender ends if promotion overtakes its start
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - { node: standby, session: creator, sql: "SELECT pg_create_logical_replication_slot('l', 'test_decoding')" }
  - SELECT pg_log_standby_snapshot()
  - { node: standby, hold: subscriber, at: ReplicationSlotAcquire }
  - { node: standby, connect: subscriber, slot: l }
  - { node: standby, sql: SELECT pg_promote() }
  - { node: standby, release: subscriber }
  - ack: subscriber
  - { node: standby, check: { log: terminating walsender process after promotion, slots: { l: { active: false } } } }
expect: { "18.6": holds }
---
title: The walreceiver quotes the primary's error
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - stop: standby
  - SELECT pg_drop_replication_slot('standby')
  - start: standby
  - check:
      log: 'FATAL: could not start WAL streaming: ERROR:  replication slot "standby" does not exist'
---
title: A client that leaves right after COMMIT PREPARED has lost nothing
nodes: { primary: { max_prepared_transactions: 1 } }
steps:
  - SELECT pg_create_logical_replication_slot('l', 'test_decoding', false, true)
  - { connect: app, slot: l }
  - BEGIN; INSERT INTO t VALUES (1); PREPARE TRANSACTION 'g'; COMMIT PREPARED 'g'
  - disconnect: app
  - check: { received: { app: [1] } }
