format: 1
title: Find the stale minimum from the SQL alone
about: |
  The mail in short, with no holds. Explore finds
  an order that costs the new slot its WAL on master, and
  shows that the patch leaves none.
source: Newly created replication slot may be invalidated by checkpoint
compare: [master, master+min-lsn-under-lock]
steps:
  - sql: SELECT pg_create_logical_replication_slot('old', 'test_decoding')
  - race:
      creator:
        - SELECT pg_create_physical_replication_slot('new', true)
      advancer:
        - write_wal: 2
        - SELECT pg_log_standby_snapshot()
        - SELECT pg_replication_slot_advance('old', pg_current_wal_lsn())
      c:
        - CHECKPOINT
expect:
  master: violated
  master+min-lsn-under-lock: holds
  master+reserve-under-control-lock: holds
