import { PORT } from "./connection";
import { LOG_LINE_PREFIX } from "./server-log";

/** What the scenario format promises of every node, and what lets the lab tell when it is idle. */
export const BASE_SETTINGS: Record<string, string> = {
  listen_addresses: "",
  port: String(PORT),
  unix_socket_permissions: "0700",
  dynamic_shared_memory_type: "mmap",
  shared_buffers: "16MB",
  max_connections: "40",
  fsync: "off",
  jit: "off",
  // A statement meets rows in the table's order, as in the model, whatever the statistics.
  enable_indexscan: "off",
  enable_bitmapscan: "off",
  wal_level: "logical",
  autovacuum: "off",
  checkpoint_timeout: "1d",
  // The checkpoint that follows a promotion would be spread out, and outlast its step.
  checkpoint_completion_target: "0",
  max_wal_size: "1GB",
  min_wal_size: "2MB",
  hot_standby_feedback: "on",
  // These timers never fire. The lab wakes each process when its turn has come.
  wal_writer_delay: "10s",
  wal_writer_flush_after: "0",
  bgwriter_delay: "10s",
  wal_retrieve_retry_interval: "1h",
  wal_receiver_timeout: "0",
  log_line_prefix: LOG_LINE_PREFIX,
  log_min_error_statement: "panic",
};

export function configurationText(settings: Record<string, string>): string {
  return Object.entries(settings)
    .map(
      ([name, value]) => `${name} = '${value.replace(/['\\]/g, "$&$&").replace(/\n/g, "\\n")}'\n`,
    )
    .join("");
}
