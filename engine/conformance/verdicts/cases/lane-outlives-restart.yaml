title: A lane goes on after it has restarted its node
steps:
  - race:
      one:
        - restart: primary
        - SELECT pg_create_physical_replication_slot('p', true)
  - check: { slots: { p: { temporary: false } } }
