title: Four lanes with logical slots
steps:
  - SELECT pg_create_logical_replication_slot('l', 'test_decoding')
  - INSERT INTO t VALUES (1)
  - race:
      c:
        - CHECKPOINT
      g:
        - SELECT data FROM pg_logical_slot_get_changes('l',NULL,NULL)
      i:
        - INSERT INTO t VALUES (2)
      n:
        - SELECT pg_create_logical_replication_slot('m', 'test_decoding')
