// What \gset stores. All sessions share these, as if one person carried the values between them.
// 0 is unset, which is also what psql makes of NULL.

const PsqlVariables = network<FixedArray<number, typeof MAX_PSQL_VARIABLES>>();

/** @helper @wal 0 */
function psql_set_lsn(variable: number, value: XLogRecPtr): XLogRecPtr {
  PsqlVariables[variable] = value;
  return value;
}

/** @helper @wal 0 */
function psql_set_xid(variable: number, value: TransactionId): TransactionId {
  PsqlVariables[variable] = value;
  return value;
}

/** @helper @wal 0 */
function psql_set_pid(variable: number, value: Pid): Pid {
  PsqlVariables[variable] = value;
  return value;
}

/**
 * psql sends the name of an unset variable as it stands.
 * @helper
 * @wal 0
 */
function psql_get_xid(variable: number): TransactionId {
  const value = PsqlVariables[variable];
  if (value === 0) ereport(ERROR, `syntax error at or near ":"`, { code: "42601" });
  return value;
}

/** @helper @wal 0 */
function psql_get_lsn(variable: number): XLogRecPtr {
  return psql_get_xid(variable);
}

/** @helper @wal 0 */
function psql_get_pid(variable: number): Pid {
  return psql_get_xid(variable);
}
