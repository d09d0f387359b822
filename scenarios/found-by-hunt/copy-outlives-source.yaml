format: 1
title: A copy succeeds after its source is dropped
about: |
  A copy reads its source twice, and goes on if the second
  reading shows the same name and no older position. The
  entry of a dropped slot still shows both. So the copy
  gets positions that nothing has protected since the drop.
  Vacuum has removed catalog rows that its first change
  needs, and decoding fails with "could not map filenumber".

  Replayed on 17.10 and 18.6, which do the same.
source: slotlab hunt
compare: [master, "18.6"]
steps:
  - sql:
      - SELECT pg_create_logical_replication_slot('s', 'test_decoding')
      - CREATE TABLE u (i int)
      - INSERT INTO u VALUES (1)
      - DROP TABLE u

  # The copy has an entry, and no catalog_xmin yet.
  - hold: copier
    at: CreateInitDecodingContext
  - session: copier
    sql: SELECT pg_copy_logical_replication_slot('s', 'copied')
  - sql:
      - SELECT pg_drop_replication_slot('s')
      - VACUUM pg_class
  - release: copier

  - sql: SELECT data FROM pg_logical_slot_get_changes('copied', NULL, NULL)
expect:
  master: rows-retained
  "18.6": rows-retained
  "17.10": rows-retained
