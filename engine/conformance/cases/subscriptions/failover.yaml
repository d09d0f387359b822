title: A subscription follows a failover
nodes:
  primary: { synchronized_standby_slots: standby }
  standby: { follows: primary }
  subscriber: {}
steps:
  - CREATE PUBLICATION pub FOR TABLE t
  - node: subscriber
    sql: CREATE SUBSCRIPTION sub CONNECTION 'host=primary dbname=postgres' PUBLICATION pub WITH (failover)
  - { node: standby, sql: SELECT pg_sync_replication_slots() }
  - INSERT INTO t VALUES (1)
  - { node: standby, sql: SELECT pg_sync_replication_slots() }
  - { node: subscriber, sql: ALTER SUBSCRIPTION sub DISABLE }
  - INSERT INTO t VALUES (2)
  - stop: primary
  - { node: standby, sql: SELECT pg_promote() }
  - node: subscriber
    sql: |
      ALTER SUBSCRIPTION sub CONNECTION 'host=standby dbname=postgres';
      ALTER SUBSCRIPTION sub ENABLE;
  - { node: standby, sql: INSERT INTO t VALUES (3) }
  - { node: subscriber, sql: SELECT i FROM t ORDER BY i }
  - check: { rows: [[1], [2], [3]] }
  - { node: standby, check: { slots: { sub: { active: true, synced: true } } } }
