title: A subscription applies changes, confirms them, and takes its slot with it
nodes:
  primary: {}
  subscriber: {}
steps:
  - sql: [CREATE TABLE a (id int PRIMARY KEY), ALTER TABLE a ADD v text, CREATE PUBLICATION pub FOR TABLE a]
  - node: subscriber
    sql: CREATE SUBSCRIPTION sub CONNECTION 'dbname=postgres host=localhost port=5432' PUBLICATION pub
  - check: { error: relation "public.a" does not exist, slots: { sub: absent } }
  - node: subscriber
    sql: |
      CREATE TABLE a (v text, id int PRIMARY KEY, extra int DEFAULT 7);
      CREATE SUBSCRIPTION sub CONNECTION 'dbname=postgres host=localhost port=5432' PUBLICATION pub;
  - check: { slots: { sub: { active: true, plugin: pgoutput } } }
  - sql: |
      INSERT INTO a VALUES (1, 'x'), (2, 'y'), (3, 'z');
      UPDATE a SET v = 'w' WHERE id = 1;
      UPDATE a SET id = 4 WHERE id = 2;
      DELETE FROM a WHERE id = 3;
      INSERT INTO t VALUES (1);
  - { node: subscriber, sql: "SELECT id, v, extra FROM a ORDER BY id" }
  - check: { rows: [[1, w, 7], [4, y, 7]] }
  - SELECT confirmed_flush_lsn = pg_current_wal_lsn() AS confirmed FROM pg_replication_slots
  - check: { rows: [[true]] }
  - { node: subscriber, sql: ALTER SUBSCRIPTION sub DISABLE }
  - check: { slots: { sub: { active: false } } }
  - TRUNCATE a
  - INSERT INTO a VALUES (5, 'v')
  - { node: subscriber, sql: ALTER SUBSCRIPTION sub ENABLE }
  - { node: subscriber, sql: SELECT id FROM a }
  - check: { rows: [[5]] }
  - { node: subscriber, sql: DROP SUBSCRIPTION sub }
  - check: { slots: { sub: absent } }
