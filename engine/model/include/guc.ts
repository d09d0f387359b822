/** @source guc_tables.c */

// Each process has its own copy of the settings. It changes only in ProcessConfigFile and by SET.

/**
 * How much goes into WAL. Logical slots need `logical`, on a standby's primary too.
 * @guc wal_level enum(minimal, replica, logical) postmaster default=logical
 */
let wal_level: WalLevel = 0;

/**
 * How far a slot may fall behind before a checkpoint invalidates it; -1 is no limit.
 * @guc max_slot_wal_keep_size integer sighup unit=MB min=-1 default=-1
 */
let max_slot_wal_keep_size_mb = 0;

/**
 * WAL that checkpoints keep whatever the slots need.
 * @guc wal_keep_size integer sighup unit=MB
 */
let wal_keep_size_mb = 0;

/**
 * How much WAL starts a checkpoint, and where `wal_status` turns from `reserved` to `extended`.
 * @guc max_wal_size integer sighup unit=MB min=2 default=1GB
 */
let max_wal_size_mb = 0;

/**
 * It makes `max_wal_size` start checkpoints sooner. They are never spread out.
 * @guc checkpoint_completion_target fraction sighup default=0
 */
let CheckPointCompletionTarget = 0;

/**
 * How long a slot may go unused before a checkpoint invalidates it; 0 is for ever.
 * @if idle-slot-timeout @guc idle_replication_slot_timeout integer sighup unit=s
 */
let idle_replication_slot_timeout_secs = 0;

/**
 * Entries in the slot array.
 * @guc max_replication_slots integer postmaster max=1000 default=10
 */
let max_replication_slots = 0;

/**
 * Walsenders that may run at once.
 * @guc max_wal_senders integer postmaster max=1000 default=10
 */
let max_wal_senders = 0;

/**
 * How long a walsender waits for a silent peer; 0 is for ever.
 * @guc wal_sender_timeout integer user unit=ms default=60s
 */
let wal_sender_timeout_ms = 0;

interface SyncStandbySlotsConfigData {
  nslotnames: number;
  slot_names: FixedArray<Name, typeof MAX_SYNC_STANDBY_SLOTS>;
}

/**
 * Physical slots that must confirm WAL before a failover slot may decode it.
 * @guc synchronized_standby_slots slots sighup store=SetStandbySlotName
 */
const synchronized_standby_slots_config = local<SyncStandbySlotsConfigData>();

/**
 * Whether a standby takes connections.
 * @guc hot_standby boolean postmaster default=on
 */
let EnableHotStandby = false;

/**
 * Whether a standby asks its upstream to keep the rows that it needs.
 * @guc hot_standby_feedback boolean sighup follower=on
 */
let hot_standby_feedback = false;

/**
 * Whether a standby runs the slot sync worker.
 * @guc sync_replication_slots boolean sighup
 */
let sync_replication_slots = false;

/**
 * The upstream slot that a standby streams through.
 * @guc primary_slot_name slot sighup follower='NODE'
 */
let PrimarySlotName: Name = "";

/**
 * How a standby connects. The host comes from `follows`.
 * @guc primary_conninfo conninfo sighup follower='dbname=postgres'
 */
let PrimaryConnInfo: Name = "";

/** @guc primary_conninfo_dbname string sighup part */
let PrimaryConnInfoDbname: Name = "";

/** @guc primary_conninfo_name string sighup part */
let PrimaryConnInfoName: Name = "";

/** @guc primary_conninfo_node integer sighup part */
let PrimaryConnInfoNode = 0;

/**
 * The name by which a standby's connections introduce themselves.
 * @guc cluster_name name postmaster
 */
let cluster_name: Name = "";

/**
 * Whether checkpoints and restartpoints are logged.
 * @guc log_checkpoints boolean sighup default=on
 */
let log_checkpoints = false;

/**
 * Whether walsenders log their commands and the slots that they take and release.
 * @guc log_replication_commands boolean user
 */
let log_replication_commands = false;
