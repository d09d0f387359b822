title: A race in which only BEGIN, SET and COMMIT succeed has judged nothing
steps:
  - race:
      one:
        - SET lock_timeout = 0
        - BEGIN
        - SELECT pg_drop_replication_slot('missing')
        - COMMIT
      two:
        - SELECT pg_replication_slot_advance('missing', pg_current_wal_lsn())
