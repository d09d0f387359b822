title: An invalidation disables a cascading standby's feedback
about: >
  The startup process releases the slot that it has invalidated, and stores its own status flags over
  those of the first process in the proc array. On a standby with no sessions that is a walsender,
  whose xmin then counts in no database.
source: commit 9510a826e
compare: [18.6, master]
nodes:
  primary: {}
  standby: { follows: primary, hot_standby_feedback: off }
  cascade: { follows: standby, primary_slot_name: "" }
steps:
  - { node: standby, sql: "SELECT pg_create_logical_replication_slot('doomed', 'test_decoding')" }
  - SELECT pg_log_standby_snapshot()
  - { node: standby, sql: \q }
  - CREATE TABLE u (i int); DROP TABLE u; VACUUM pg_class
  - { node: standby, sql: SELECT pg_promote() }
  - { node: cascade, sql: "SELECT pg_create_logical_replication_slot('guarded', 'test_decoding')" }
  - { node: standby, sql: SELECT pg_log_standby_snapshot() }
  - { node: standby, sql: CREATE TABLE u (i int); DROP TABLE u; VACUUM pg_class }
  - { node: cascade, check: { slots: { guarded: { invalidation_reason: null } } } }
expect: { 18.6: check, 17.12: holds, master: holds }
