title: What a subscription's statements refuse, and a worker that fails
nodes:
  primary: {}
  subscriber: {}
steps:
  - sql: [CREATE TABLE a (id int PRIMARY KEY), CREATE PUBLICATION pub FOR TABLE a]
  - SELECT pg_create_logical_replication_slot('sub', 'pgoutput')
  - node: subscriber
    sql: |
      CREATE TABLE a (id int PRIMARY KEY);
      INSERT INTO a VALUES (1);
      CREATE SUBSCRIPTION sub CONNECTION 'host=primary' PUBLICATION pub;
  - check: { error: could not create replication slot "sub"*already exists }
  - node: subscriber
    sql: |
      CREATE SUBSCRIPTION sub CONNECTION 'host=primary' PUBLICATION pub
        WITH (create_slot = false, disable_on_error = true);
      ALTER SUBSCRIPTION sub SET (failover = true);
  - check: { error: cannot set*failover* for enabled subscription }
  - INSERT INTO a VALUES (1)
  - check: { slots: { sub: { active: false } } }
  - node: subscriber
    sql: |
      ALTER SUBSCRIPTION sub SET (failover = true);
      DELETE FROM a;
      ALTER SUBSCRIPTION sub ENABLE;
      ALTER SUBSCRIPTION sub REFRESH PUBLICATION;
      SELECT subenabled, subfailover FROM pg_subscription;
  - check: { rows: [[true, true]], slots: { sub: { active: true, failover: true } } }
  - stop: primary
  - { node: subscriber, sql: DROP SUBSCRIPTION sub }
  - check: { error: could not connect to publisher when attempting to drop }
  - node: subscriber
    sql: |
      ALTER SUBSCRIPTION sub DISABLE;
      ALTER SUBSCRIPTION sub SET (slot_name = NONE);
      DROP SUBSCRIPTION sub;
  - start: primary
  - check: { slots: { sub: { active: false } } }
