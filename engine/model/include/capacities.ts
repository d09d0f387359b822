// Array sizes. The binder fits each of them to the scenario.

declare const MAX_NODES: Capacity;
/** Processes of the whole cluster. Arrays of this size are indexed by MyProcNumber. */
declare const MAX_PROCS: Capacity;
/** Entries of a node's slot array: one per slot name, or max_replication_slots if that is lower. */
declare const MAX_SLOTS: Capacity;
/** Distinct slot names in the scenario. */
declare const MAX_SLOT_NAMES: Capacity;
declare const MAX_WAL_RECORDS: Capacity;
/** Transactions that can get an xid. */
declare const MAX_XACTS: Capacity;
/** Sessions that can write, which bounds the transactions that run at once. */
declare const MAX_RUNNING_XACTS: Capacity;
declare const MAX_DATABASES: Capacity;
/** Tables, publications and subscriptions in the scenario, `t` included. */
declare const MAX_TABLES: Capacity;
/** The most that one table has. */
declare const MAX_COLUMNS: Capacity;
declare const MAX_UNIQUE_INDEXES: Capacity;
declare const MAX_SEQUENCES: Capacity;
/** Of the longest statement, or row of an INSERT. */
declare const MAX_EXPRESSION_STEPS: Capacity;
declare const MAX_SAVEPOINTS: Capacity;
declare const MAX_PREPARED_XACTS: Capacity;
/** Names in the longest list of publications. */
declare const MAX_PUBLICATIONS: Capacity;
/** Consumers that look at their changes, and the most that one is sent. */
declare const MAX_INBOXES: Capacity;
declare const MAX_SENT_MESSAGES: Capacity;
/** One for each node's walreceiver, then those of subscriptions and streaming clients. */
declare const MAX_CONNECTIONS: Capacity;
/** Those, and the sessions that give replication commands. */
declare const MAX_WAL_SENDERS: Capacity;
declare const MAX_CLIENTS: Capacity;
declare const MAX_INJECTION_POINTS: Capacity;
/** Names in the longest synchronized_standby_slots. */
declare const MAX_SYNC_STANDBY_SLOTS: Capacity;
/** SET and RESET statements. */
declare const MAX_SESSION_SETTINGS: Capacity;
/** Variables that \gset sets. */
declare const MAX_PSQL_VARIABLES: Capacity;
/** Names in the longest synchronous_standby_names. */
declare const MAX_SYNC_STANDBYS: Capacity;
/** MAX_WAL_RECORDS, if a node archives. */
declare const MAX_ARCHIVED_RECORDS: Capacity;
/** No setting of the scenario starts a checkpoint after fewer segments. */
declare const MIN_CHECKPOINT_SEGMENTS: Capacity;
