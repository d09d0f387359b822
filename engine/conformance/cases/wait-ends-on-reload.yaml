compare: [18.6]
nodes: { primary: { synchronized_standby_slots: pending } }
steps:
  - SELECT pg_create_physical_replication_slot('pending')
  - SELECT pg_create_logical_replication_slot('feed', 'test_decoding', failover => true)
  - { session: reader, sql: "SELECT * FROM pg_logical_slot_get_changes('feed', NULL, NULL)" }
  - set: { synchronized_standby_slots: "" }
  - check: { session: reader, sqlstate: none }
