format: 1
title: An old xmin overwrites a newer one
about: |
  The drop has computed the slots' catalog_xmin, and has yet to
  publish it. Decoding moves the logical slot on, and publishes
  its own. The drop then puts the old one back, and vacuum keeps
  catalog rows that no slot needs, until a slot moves again.

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab hunt
compare: [master, "18.6"]
steps:
  - sql:
      - SELECT pg_create_physical_replication_slot('p', true)
      - SELECT pg_create_logical_replication_slot('s', 'test_decoding')
      - CREATE TABLE u (i int)
      - DROP TABLE u
      - SELECT pg_log_standby_snapshot()

  - hold: dropper
    at: ProcArraySetReplicationSlotXmin
  - session: dropper
    sql: SELECT pg_drop_replication_slot('p')
  - sql: SELECT data FROM pg_logical_slot_get_changes('s', NULL, NULL)
  - release: dropper

  - sql: VACUUM pg_class
expect:
  master: resources-freed
  "18.6": resources-freed
  "17.10": resources-freed
