// The names in pg_settings of 17, 18 and 19, in groups. A build's own `@guc` tags outrank them.

/** They tune speed, memory or logging, and cannot affect slots. By context and kind of value. */
export const HARMLESS = {
  postmaster: {
    boolean: `
      track_commit_timestamp wal_log_hints`,
    number: `
      autovacuum_freeze_max_age autovacuum_multixact_freeze_max_age autovacuum_worker_slots
      commit_timestamp_buffers huge_page_size io_max_combine_limit io_max_concurrency
      max_connections max_files_per_process max_locks_per_transaction max_notify_queue_pages
      max_pred_locks_per_transaction min_dynamic_shared_memory multixact_member_buffers
      multixact_offset_buffers notify_buffers serializable_buffers shared_buffers
      subtransaction_buffers track_activity_query_size transaction_buffers wal_buffers
      wal_decode_buffer_size`,
  },
  sighup: {
    boolean: `
      fsync full_page_writes log_disconnections log_hostname log_recovery_conflict_waits
      remove_temp_files_after_crash`,
    number: `
      autovacuum_analyze_scale_factor autovacuum_analyze_score_weight autovacuum_analyze_threshold
      autovacuum_freeze_score_weight autovacuum_max_parallel_workers autovacuum_max_workers
      autovacuum_multixact_freeze_score_weight autovacuum_naptime autovacuum_vacuum_cost_delay
      autovacuum_vacuum_cost_limit autovacuum_vacuum_insert_scale_factor
      autovacuum_vacuum_insert_score_weight autovacuum_vacuum_insert_threshold
      autovacuum_vacuum_max_threshold autovacuum_vacuum_scale_factor
      autovacuum_vacuum_score_weight autovacuum_vacuum_threshold autovacuum_work_mem
      bgwriter_flush_after bgwriter_lru_maxpages bgwriter_lru_multiplier checkpoint_flush_after
      checkpoint_warning io_max_workers io_min_workers io_worker_idle_timeout
      io_worker_launch_interval io_workers log_autoanalyze_min_duration
      log_autovacuum_min_duration log_startup_progress_interval max_pred_locks_per_page
      max_pred_locks_per_relation min_wal_size`,
    word: `
      file_extend_method log_connections recovery_init_sync_method recovery_prefetch
      wal_sync_method`,
  },
  user: {
    boolean: `
      check_function_bodies debug_pretty_print debug_print_parse debug_print_plan
      debug_print_raw_parse debug_print_rewritten enable_async_append enable_bitmapscan
      enable_distinct_reordering enable_eager_aggregate enable_gathermerge
      enable_group_by_reordering enable_hashagg enable_hashjoin enable_incremental_sort
      enable_indexonlyscan enable_indexscan enable_material enable_memoize enable_mergejoin
      enable_nestloop enable_parallel_append enable_parallel_hash enable_partition_pruning
      enable_partitionwise_aggregate enable_partitionwise_join enable_presorted_aggregate
      enable_self_join_elimination enable_seqscan enable_sort enable_tidscan escape_string_warning
      event_triggers geqo jit log_duration log_executor_stats log_lock_failures log_lock_waits
      log_parser_stats log_planner_stats log_statement_stats parallel_leader_participation
      row_security synchronize_seqscans trace_notify trace_sort track_cost_delay_timing
      track_counts track_io_timing track_wal_io_timing update_process_title vacuum_truncate
      wal_init_zero wal_recycle`,
    number: `
      backend_flush_after commit_delay commit_siblings cpu_index_tuple_cost cpu_operator_cost
      cpu_tuple_cost cursor_tuple_fraction deadlock_timeout debug_discard_caches
      default_statistics_target effective_cache_size effective_io_concurrency from_collapse_limit
      geqo_effort geqo_generations geqo_pool_size geqo_seed geqo_selection_bias geqo_threshold
      gin_fuzzy_search_limit gin_pending_list_limit hash_mem_multiplier io_combine_limit
      jit_above_cost jit_inline_above_cost jit_optimize_above_cost join_collapse_limit
      log_min_duration_sample log_min_duration_statement log_parameter_max_length
      log_parameter_max_length_on_error log_statement_sample_rate log_temp_files
      log_transaction_sample_rate logical_decoding_work_mem maintenance_io_concurrency
      maintenance_work_mem max_parallel_maintenance_workers max_parallel_workers
      max_parallel_workers_per_gather min_eager_agg_group_size min_parallel_index_scan_size
      min_parallel_table_scan_size parallel_setup_cost parallel_tuple_cost random_page_cost
      recursive_worktable_factor seq_page_cost tcp_keepalives_count tcp_keepalives_idle
      tcp_keepalives_interval temp_buffers temp_file_limit vacuum_buffer_usage_limit
      vacuum_cost_delay vacuum_cost_limit vacuum_cost_page_dirty vacuum_cost_page_hit
      vacuum_cost_page_miss vacuum_failsafe_age vacuum_freeze_min_age vacuum_freeze_table_age
      vacuum_max_eager_freeze_failure_rate vacuum_multixact_failsafe_age
      vacuum_multixact_freeze_min_age vacuum_multixact_freeze_table_age wal_skip_threshold
      work_mem`,
    word: `
      backtrace_functions client_min_messages compute_query_id constraint_exclusion
      default_toast_compression file_copy_method log_min_messages log_statement plan_cache_mode
      stats_fetch_consistency timing_clock_source track_functions wal_compression
      wal_consistency_checking xmlbinary xmloption`,
  },
};

/** They cannot affect slots either, but a replay depends on the values that the lab gives them. */
export const CHOSEN_BY_LAB = `
  authentication_timeout bgwriter_delay bonjour bonjour_name
  client_encoding datestyle default_text_search_config dynamic_shared_memory_type event_source
  extra_float_digits gss_accept_delegation huge_pages icu_validation_level intervalstyle io_method
  krb_caseins_users krb_server_keyfile lc_messages lc_monetary lc_numeric lc_time listen_addresses
  log_destination log_directory log_error_verbosity log_file_mode log_filename log_line_prefix
  log_min_error_statement log_rotation_age log_rotation_size log_timezone log_truncate_on_rotation
  logging_collector max_stack_depth md5_password_warnings oauth_validator_libraries
  password_encryption password_expiration_warning_threshold port reserved_connections
  scram_iterations shared_memory_type ssl ssl_ca_file ssl_cert_file ssl_ciphers ssl_crl_dir
  ssl_crl_file ssl_dh_params_file ssl_ecdh_curve ssl_groups ssl_key_file ssl_max_protocol_version
  ssl_min_protocol_version ssl_passphrase_command ssl_passphrase_command_supports_reload
  ssl_prefer_server_ciphers ssl_sni ssl_tls13_ciphers superuser_reserved_connections
  syslog_facility syslog_ident syslog_sequence_numbers syslog_split_messages timezone
  timezone_abbreviations unix_socket_directories unix_socket_group unix_socket_permissions
  wal_retrieve_retry_interval wal_writer_delay wal_writer_flush_after`;

/** These may affect slots, or what a statement means. */
export const OTHERS = `
  allow_alter_system allow_in_place_tablespaces allow_system_table_mods application_name
  archive_cleanup_command archive_command archive_library archive_mode archive_timeout array_nulls
  autovacuum backslash_quote block_size bytea_output checkpoint_timeout
  client_connection_check_interval cluster_name composite_type_mismatch config_file
  createrole_self_grant data_checksums data_directory data_directory_mode data_sync_retry
  debug_assertions debug_exec_backend debug_io_direct debug_logical_replication_streaming
  debug_parallel_query default_table_access_method default_tablespace
  default_transaction_deferrable default_transaction_isolation default_transaction_read_only
  dynamic_library_path effective_wal_level exit_on_error extension_control_path external_pid_file
  hba_file hosts_file hot_standby hot_standby_feedback huge_pages_status ident_file
  idle_in_transaction_session_timeout idle_replication_slot_timeout idle_session_timeout
  ignore_checksum_failure ignore_invalid_pages ignore_system_indexes in_hot_standby
  integer_datetimes jit_debugging_support jit_dump_bitcode jit_expressions jit_profiling_support
  jit_provider jit_tuple_deforming lo_compat_privileges local_preload_libraries lock_timeout
  log_checkpoints log_replication_commands max_active_replication_origins max_function_args
  max_identifier_length max_index_keys max_logical_replication_workers
  max_parallel_apply_workers_per_subscription max_prepared_transactions
  max_repack_replication_slots max_replication_slots max_slot_wal_keep_size
  max_standby_archive_delay max_standby_streaming_delay max_sync_workers_per_subscription
  max_wal_senders max_wal_size max_worker_processes num_os_semaphores output_plugin_libraries
  post_auth_delay pre_auth_delay primary_conninfo primary_slot_name quote_all_identifiers
  recovery_end_command recovery_min_apply_delay recovery_target recovery_target_action
  recovery_target_inclusive recovery_target_lsn recovery_target_name recovery_target_time
  recovery_target_timeline recovery_target_xid restart_after_crash restore_command
  restrict_nonsystem_relation_kind search_path segment_size send_abort_for_crash
  send_abort_for_kill server_encoding server_version server_version_num session_preload_libraries
  session_replication_role shared_memory_size shared_memory_size_in_huge_pages
  shared_preload_libraries ssl_library standard_conforming_strings statement_timeout summarize_wal
  sync_replication_slots synchronized_standby_slots synchronous_commit synchronous_standby_names
  tcp_user_timeout temp_tablespaces trace_connection_negotiation track_activities
  transaction_deferrable transaction_isolation transaction_read_only transaction_timeout
  transform_null_equals wal_block_size wal_keep_size wal_level wal_receiver_create_temp_slot
  wal_receiver_status_interval wal_receiver_timeout wal_segment_size wal_sender_shutdown_timeout
  wal_sender_timeout wal_summary_keep_time zero_damaged_pages`;
