title: A walsender creates, alters, reads and drops slots
steps:
  - { session: w, sql: CREATE_REPLICATION_SLOT p PHYSICAL (RESERVE_WAL) }
  - check: { rows: [[p, "0/*0", null, null]] }
  - { session: w, sql: READ_REPLICATION_SLOT p }
  - check: { rows: [[physical, not null, 1]] }
  - { session: w, sql: READ_REPLICATION_SLOT nothing }
  - check: { rows: [[null, null, null]] }
  - { session: w, sql: ALTER_REPLICATION_SLOT p (FAILOVER) }
  - check: { sqlstate: 0A000 }
  - { session: w, sql: "CREATE_REPLICATION_SLOT l LOGICAL pgoutput (SNAPSHOT 'nothing', TWO_PHASE)" }
  - check: { rows: [[l, not null, null, pgoutput]], slots: { l: { two_phase: true, failover: false } } }
  - { session: w, sql: ALTER_REPLICATION_SLOT l (FAILOVER true) }
  - { session: w, sql: CREATE_REPLICATION_SLOT tmp TEMPORARY LOGICAL test_decoding NOEXPORT_SNAPSHOT }
  - check: { slots: { l: { failover: true }, tmp: { active: true } } }
  - { session: w, sql: READ_REPLICATION_SLOT l }
  - check: { sqlstate: 0A000, slots: { tmp: absent } }
  - { session: w, sql: DROP_REPLICATION_SLOT l }
  - restart: primary
  - check: { state: primary, slots: { l: absent, p: present } }
---
title: An exported snapshot holds its xmin until the next command
steps:
  - { session: w, sql: CREATE_REPLICATION_SLOT l LOGICAL test_decoding }
  - &xmin SELECT backend_xmin IS NOT NULL FROM pg_stat_activity WHERE backend_type = 'walsender'
  - check: { rows: [true] }
  - { session: w, sql: IDENTIFY_SYSTEM }
  - *xmin
  - check: { rows: [false] }
  - { session: w, sql: "CREATE_REPLICATION_SLOT u LOGICAL pgoutput (SNAPSHOT 'use')" }
  - check: { error: must be called inside a transaction, slots: { u: absent } }
  - session: w
    sql: [BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ, "CREATE_REPLICATION_SLOT u LOGICAL pgoutput (SNAPSHOT 'use')"]
  - INSERT INTO t VALUES (1)
  - { session: w, sql: SELECT count(*) FROM t }
  - check: { rows: [0] }
---
title: DROP_REPLICATION_SLOT WAIT waits for the client
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - { connect: receiver, slot: p }
  - { session: w, sql: DROP_REPLICATION_SLOT p WAIT }
  - check: { processes: { w: { wait_event: ReplicationSlotDrop } } }
  - disconnect: receiver
  - check: { session: w, sqlstate: none, slots: { p: absent } }
---
title: A client asks for its own kind of stream
steps:
  - SELECT pg_create_physical_replication_slot('p', true)
  - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - { connect: a, slot: p, kind: logical }
  - { connect: b, slot: l, kind: physical }
  - check:
      log:
        - cannot use physical replication slot for logical decoding
        - cannot use a logical replication slot for physical replication
---
title: A client gets again what it has not stored
steps:
  - CREATE TABLE u (id int PRIMARY KEY)
  - CREATE PUBLICATION p FOR TABLE u
  - SELECT pg_create_logical_replication_slot('l', 'pgoutput')
  - &connect { connect: app, slot: l, options: { proto_version: 1, publication_names: p } }
  - INSERT INTO u VALUES (1)
  - ack: app
  - INSERT INTO t VALUES (9)
  - INSERT INTO u VALUES (2)
  - disconnect: app
  - DELETE FROM u WHERE id = 1
  - *connect
  - check: { received: { app: [1, 2, 2, DELETE] } }
---
title: Asking for two_phase turns it on, and an older PREPARE is sent whole
nodes: { primary: { max_prepared_transactions: 1 } }
steps:
  - CREATE PUBLICATION p FOR ALL TABLES
  - SELECT pg_create_logical_replication_slot('l', 'pgoutput')
  - sql: [BEGIN, INSERT INTO t VALUES (1), PREPARE TRANSACTION 'one']
  - SELECT count(*) FROM pg_logical_slot_get_binary_changes('l', NULL, NULL, 'proto_version', '1', 'publication_names', 'p')
  - COMMIT PREPARED 'one'
  - SELECT chr(get_byte(data, 0)) FROM pg_logical_slot_get_binary_changes('l', NULL, NULL, 'proto_version', '3', 'publication_names', 'p', 'two_phase', 'on')
  - check: { rows: [b, R, I, P, K], slots: { l: { two_phase: true } } }
