title: A stopped node refuses statements, and starts with its persistent slots only
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('kept', true)
      - SELECT pg_create_physical_replication_slot('temp', true, true)
  - stop: primary
  - sql: CHECKPOINT
  - check: { state: down, error: Connection refused, log: database system is shut down }
  - start: primary
  - check:
      state: primary
      slots: { kept: { wal_status: reserved }, temp: absent }
      no_log: automatic recovery
---
title: A crash takes a slot back to its saved position, and a clean restart does not
steps:
  - sql: SELECT pg_create_physical_replication_slot('p', true)
  - write_wal: 1
  - sql: SELECT pg_replication_slot_advance('p', '0/900000')
  - crash: primary
  - check:
      log: [automatic recovery in progress, "checkpoint starting: end-of-recovery"]
      slots: { p: { restart_lsn: "< 0/900000", wal_present: true } }
  - sql: SELECT pg_replication_slot_advance('p', '0/900000')
  - restart: primary
  - check: { slots: { p: { restart_lsn: 0/900000 } } }
---
title: A stopped standby's slot keeps WAL until the standby has caught up
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - stop: standby
  - write_wal: 3
  - sql: [CHECKPOINT, CHECKPOINT]
  - check: { slots: { standby: { active: false } }, wal: { oldest_segment: 8 } }
  - start: standby
  - sql: [CHECKPOINT, CHECKPOINT]
  - check: { slots: { standby: { active: true } }, wal: { oldest_segment: 11 } }
  - node: standby
    check: { state: standby, wal: { replay_lsn: "> 0/B00000" } }
---
title: A standby without a slot cannot stream WAL that is gone
nodes: { primary: {}, standby: { follows: primary, primary_slot_name: "" } }
steps:
  - stop: standby
  - write_wal: 3
  - sql: CHECKPOINT
  - start: standby
  - check: { log: "walsender ERROR: requested WAL segment * has already been removed" }
  - node: standby
    check: { state: standby, wal: { replay_lsn: "< 0/900000" } }
---
title: A standby reconnects after its primary has crashed
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - crash: primary
  - write_wal: 1
  - check:
      log: [could not receive data from WAL stream, started streaming WAL from primary]
      slots: { standby: { active: true, restart_lsn: 0/900000 } }
---
title: A partition stops WAL and feedback in silence, and healing it lets both through
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - partition: standby
  - write_wal: 2
  - pass_time: 59s
  - check: { slots: { standby: { active: true, restart_lsn: "< 0/900000" } } }
  - node: standby
    check: { wal: { wal_end_lsn: "< 0/900000" } }
  - heal: standby
  - check: { slots: { standby: { restart_lsn: 0/A00000 } }, no_log: replication timeout }
---
title: A long partition times the walsender out, and the standby comes back after it
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - partition: standby
  - write_wal: 2
  - pass_time: 60s
  - check:
      log: terminating walsender process due to replication timeout
      slots: { standby: { active: false } }
  - heal: standby
  - check: { slots: { standby: { active: true, restart_lsn: 0/A00000 } } }
---
title: A primary shuts down although its standby is cut off
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - partition: standby
  - stop: primary
  - check: { state: down, log: replication timeout }
---
title: A cascading standby gets WAL, and its feedback travels up
nodes: { primary: {}, middle: { follows: primary }, last: { follows: middle } }
steps:
  - node: last
    session: creator
    sql: SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - sql: [SELECT pg_log_standby_snapshot(), INSERT INTO t VALUES (1)]
  - write_wal: 1
  - node: middle
    check: { slots: { last: { restart_lsn: 0/900000, catalog_xmin: 753 } } }
  - check: { slots: { middle: { restart_lsn: 0/900000, catalog_xmin: 753 } } }
  - node: last
    sql: SELECT data FROM pg_logical_slot_get_changes('l', NULL, NULL)
  - check: { decoded: [1] }
  - node: last
    sql: SELECT pg_drop_replication_slot('l')
  - check: { slots: { middle: { catalog_xmin: null } } }
---
title: A cascading standby follows its upstream onto a new timeline
nodes: { primary: {}, middle: { follows: primary }, last: { follows: middle } }
steps:
  - node: middle
    sql: SELECT pg_promote()
  - write_wal: 1
    node: middle
  - node: last
    check: { state: standby, wal: { replay_lsn: 0/900000 } }
  - check: { wal: { wal_end_lsn: "< 0/900000" } }
---
title: Promotion waits for replay, and only a standby can be promoted
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - sql: SELECT pg_promote()
  - check: { error: recovery is not in progress }
  - hold: startup
    node: standby
  - write_wal: 1
  - node: standby
    session: admin
    sql: SELECT pg_promote()
  - node: standby
    check: { state: standby, processes: { admin: { wait_event: Promote } } }
  - release: startup
    node: standby
  - node: standby
    check:
      state: primary
      log: [received promote request, "selected new timeline ID: 2"]
      wal: { wal_end_lsn: "> 0/900000" }
  - check: { slots: { standby: { active: false } } }
---
title: An old primary that was stopped cleanly rejoins its promoted standby
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - stop: primary
  - node: standby
    sql: SELECT pg_promote()
  - start: primary
    follows: standby
  - write_wal: 1
    node: standby
  - check: { state: standby, wal: { replay_lsn: 0/900000 } }
  - node: standby
    check: { slots: { primary: { active: true, restart_lsn: 0/900000 } } }
---
title: An old primary that wrote past the fork cannot rejoin
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - node: standby
    sql: SELECT pg_promote()
  - sql: INSERT INTO t VALUES (1)
  - stop: primary
  - start: primary
    follows: standby
  - check: { state: standby, log: new timeline 2 forked off }
  - node: standby
    check: { slots: { primary: { active: false } } }
---
title: A restartpoint does nothing until a new checkpoint has been replayed
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - write_wal: 2
  - node: standby
    sql: CHECKPOINT
  - node: standby
    check: { wal: { oldest_segment: 8 }, no_log: restartpoint starting }
  - sql: CHECKPOINT
  - node: standby
    sql: CHECKPOINT
  - node: standby
    check: { wal: { oldest_segment: 10 }, log: restartpoint complete }
---
title: A start-up setting waits for a restart, which a logical slot can then prevent
steps:
  - sql: SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - set: { wal_level: replica }
  - check: { log: parameter "wal_level" cannot be changed without restarting }
  - restart: primary
  - check:
      per_build:
        master: { state: primary, slots: { l: { wal_status: reserved } } }
        otherwise: { state: down, log: logical replication slot "l" exists }
expect: { "18.6": holds, master: holds }
---
title: With wal_level = replica, master decodes while a valid logical slot exists
nodes: { primary: { wal_level: replica } }
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
      - SELECT pg_drop_replication_slot('l')
  - check:
      per_build:
        master: { log: [logical decoding is enabled, logical decoding is disabled] }
        otherwise: { log: logical decoding requires "wal_level" >= "logical" }
expect: { "18.6": holds, master: holds }
