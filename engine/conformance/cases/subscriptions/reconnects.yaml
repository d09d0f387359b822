title: An apply worker comes back after either server does, and applies nothing twice
nodes:
  primary: {}
  subscriber: {}
steps:
  - CREATE PUBLICATION pub FOR ALL TABLES
  - node: subscriber
    sql: CREATE SUBSCRIPTION sub CONNECTION 'host=primary' PUBLICATION pub WITH (copy_data = false)
  - INSERT INTO t VALUES (1)
  - crash: primary
  - INSERT INTO t VALUES (2)
  - restart: primary
  - INSERT INTO t VALUES (3)
  - crash: subscriber
  - stop: subscriber
  - INSERT INTO t VALUES (4)
  - start: subscriber
  - SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = 'sub'
  - INSERT INTO t VALUES (5)
  - { node: subscriber, sql: SELECT i FROM t ORDER BY i }
  - check: { rows: [[1], [2], [3], [4], [5]], slots: { sub: { active: true } } }
