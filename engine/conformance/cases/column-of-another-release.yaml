# Real 17.10 has 20 columns and real 18.6 has 21 (psql). Neither has slotsync_skip_reason:
# on 18.6 it is ERROR 42703.
compare: [17.10, 18.6]
steps:
  - SELECT pg_create_physical_replication_slot('vault')
  - SELECT * FROM pg_replication_slots
  - SELECT slotsync_skip_reason FROM pg_replication_slots
  - check: { sqlstate: "42703" }
