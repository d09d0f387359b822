# Real 17.10 (replay): no rows and no error, as a select list is not evaluated without
# a row.
compare: [17.10]
nodes: { primary: {}, standby: { follows: primary } }
steps:
  - { node: standby, sql: SELECT pg_current_wal_lsn() FROM pg_replication_slots }
  - check: { sqlstate: none, row_count: 0 }
