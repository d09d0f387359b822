/*
 * Slot sync's connection to the primary. No backend runs at the far end: a query reads the primary's
 * slots in one step. The lab knows queries on pg_replication_slots whose conditions AND joins.
 */

#define WALRCV_ERROR 0
#define WALRCV_OK_TUPLES 2
#define BOOLOID 16
#define NAMEOID 19
#define INT8OID 20
#define INT4OID 23
#define TEXTOID 25
#define OIDOID 26
#define XIDOID 28
#define LSNOID 3220
#define TIMESTAMPTZOID 1184

typedef struct WalRcvExecResult
{
	int			status;
	char	   *err;
	int			columns;
	/* Each is an array: a bit for each NULL, and then the values. */
	List	   *rows;
	int			next;
} WalRcvExecResult, Tuplestorestate;

typedef struct TupleTableSlot
{
	Datum	   *row;
} TupleTableSlot;

#define GET_WalRcvExecResult_tuplestore(result) result
#define GET_WalRcvExecResult_tupledesc(result) 0

#define walrcv_get_dbname_from_conninfo(conninfo) (*model.PrimaryConnInfoDbname ? model.PrimaryConnInfoDbname : NULL)
#define walrcv_connect(conninfo, replication, logical, password, name, error) \
	(model.libpqrcv_connect("", name) ? &model.wrconn : (*(error) = "Connection refused", NULL))
#define walrcv_disconnect(connection) model.libpqrcv_disconnect()
#define walrcv_exec(connection, query, columns, types) lab_query(query, columns)
#define walrcv_clear_result(result) (list_free_deep((result)->rows), pfree(result))
#define MakeSingleTupleTableSlot(descriptor, operations) palloc_object(TupleTableSlot)
#define ExecDropSingleTupleTableSlot pfree
#define ExecClearTuple(slot) ((void) 0)
#define slot_getattr(slot, column, is_null) lab_attribute((slot)->row, column, is_null)

#define LAB_QUERY "^SELECT (.*?) FROM (?:pg_catalog\\.)?pg_replication_slots(?: WHERE (.*))?$"
#define LAB_FIRST_COLUMN(list) __match(list, "^\\s*([^,]*?)\\s*(,|$)", 1)
#define LAB_OTHER_COLUMNS(list) __match(list, ",(.*)", 1)
#define LAB_IS(text, word) (strcmp(text, word) == 0)

void
instead_SlotSyncShmemExit(void)
{
	model.libpqrcv_disconnect();
}

/* Text comes as a pointer. Only a boolean can be 0 without being NULL. */
static Datum
lab_column(ReplicationSlot *slot, const char *name, bool *is_null)
{
	ReplicationSlotPersistentData *data = &slot->data;
	bool		logical = data->database != InvalidOid;
	Datum		value = 0;

	*is_null = false;
	if (LAB_IS(name, "failover"))
		return data->failover;
	if (LAB_IS(name, "temporary"))
		return data->persistency == RS_TEMPORARY;
	if (LAB_IS(name, "two_phase"))
		return data->two_phase;
	if (LAB_IS(name, "synced"))
		return data->synced;
	if (LAB_IS(name, "active"))
		return slot->active_pid != 0;
	if (LAB_IS(name, "conflicting") && logical)
		return data->invalidated == RS_INVAL_HORIZON || data->invalidated == RS_INVAL_WAL_LEVEL;

	if (LAB_IS(name, "slot_name"))
		value = CStringGetTextDatum(NameStr(data->name));
	else if (LAB_IS(name, "slot_type"))
		value = CStringGetTextDatum(logical ? "logical" : "physical");
	else if (LAB_IS(name, "plugin"))
		value = logical ? CStringGetTextDatum(NameStr(data->plugin)) : 0;
	else if (LAB_IS(name, "database"))
		value = logical ? CStringGetTextDatum(get_database_name(data->database)) : 0;
	else if (LAB_IS(name, "invalidation_reason") || LAB_IS(name, "conflict_reason"))
		value = data->invalidated ? CStringGetTextDatum(instead_GetSlotInvalidationCauseName(data->invalidated)) : 0;
	else if (LAB_IS(name, "restart_lsn"))
		value = data->restart_lsn;
	else if (LAB_IS(name, "confirmed_flush_lsn"))
		value = data->confirmed_flush;
	else if (LAB_IS(name, "two_phase_at"))
		value = data->two_phase ? data->two_phase_at : 0;
	else if (LAB_IS(name, "catalog_xmin"))
		value = data->catalog_xmin;
	else if (LAB_IS(name, "xmin"))
		value = data->xmin;
	else if (LAB_IS(name, "datoid"))
		value = data->database;
	else if (LAB_IS(name, "inactive_since"))
		value = GET_ReplicationSlot_inactive_since(slot);
	else if (!LAB_IS(name, "conflicting"))
		__stop("this column in a query to the primary");
	*is_null = value == 0;
	return value;
}

static bool
lab_meets(ReplicationSlot *slot, const char *condition)
{
	char	   *flag = __match(condition, "^(?:(?:NOT|not) )?(\\w+)$", 1);
	char	   *tested = __match(condition, "^(\\w+) IS (NOT )?NULL$", 1);
	char	   *compared = __match(condition, "^(\\w+) ?(= ?'[^']*'|IN \\(.*\\))$", 1);
	bool		is_null;
	Datum		value;

	if (!flag && !tested && !compared)
		__stop("this condition in a query to the primary");
	value = lab_column(slot, flag ? flag : tested ? tested : compared, &is_null);
	if (tested)
		return is_null != (__match(condition, " NOT ", 0) != NULL);
	if (is_null)
		return false;
	if (flag)
		return (value != 0) == LAB_IS(condition, flag);
	for (const char *rest = condition; __match(rest, "'([^']*)'", 1); rest = __match(rest, "'[^']*'(.*)", 1))
		if (LAB_IS(__match(rest, "'([^']*)'", 1), (char *) value))
			return true;
	return false;
}

static bool
lab_selects(ReplicationSlot *slot, const char *conditions)
{
	for (; conditions; conditions = __match(conditions, " (?:AND|and) (.*)", 1))
		if (!lab_meets(slot, __match(conditions, "^(.*?)(?: (?:AND|and) |$)", 1)))
			return false;
	return true;
}

/* Without a slot, the row that sums up `count` of them. */
static void
lab_add_row(WalRcvExecResult *result, const char *list, ReplicationSlot *slot, int count)
{
	Datum	   *row = palloc_array(Datum, result->columns + 1);

	for (int column = 1; column <= result->columns; column++, list = LAB_OTHER_COLUMNS(list))
	{
		char	   *name = LAB_FIRST_COLUMN(list);
		bool		is_null = false;

		if (LAB_IS(name, "pg_is_in_recovery()"))
			row[column] = model.UpstreamInRecovery();
		else if (slot)
			row[column] = lab_column(slot, name, &is_null);
		else if (__match(name, "^count\\(\\*\\) = \\d+$", 0))
			row[column] = count == atoi(__match(name, "\\d+", 0));
		else
			__stop("this column in a query to the primary");
		row[0] |= is_null << column;
	}
	result->rows = lappend(result->rows, row);
}

static WalRcvExecResult *
lab_query(const char *query, int columns)
{
	WalRcvExecResult *result;

	if (!__match(query, LAB_QUERY, 0))
		__stop("this query to the primary");
	model.libpqrcv_exec(query);
	__atomically
	{
		model.LWLockAcquire(LAB_PRIMARY_LOCK, LW_SHARED);
		result = lab_answer(__match(query, LAB_QUERY, 1), __match(query, LAB_QUERY, 2), columns);
		model.LWLockRelease(LAB_PRIMARY_LOCK);
	}
	return result;
}

#define LAB_PRIMARY_LOCK __on_node(model.wrconn.node, model.ReplicationSlotControlLock)

static WalRcvExecResult *
lab_answer(const char *list, const char *conditions, int columns)
{
	WalRcvExecResult *result = palloc_object(WalRcvExecResult);
	bool		counts = __match(list, "count\\(", 0) != NULL;
	int			count = 0;

	result->columns = columns;
	result->status = model.ConnectionIsAlive() ? WALRCV_OK_TUPLES : WALRCV_ERROR;
	result->err = "server closed the connection unexpectedly";
	for (int i = 0; i < model.MAX_SLOTS; i++)
	{
		ReplicationSlot *slot = __on_node(model.wrconn.node, model.replication_slots[i]);

		if (!slot->in_use || !lab_selects(slot, conditions))
			continue;
		count++;
		if (!counts)
			lab_add_row(result, list, slot, 0);
	}
	if (counts)
		lab_add_row(result, list, NULL, count);
	return result;
}

bool
tuplestore_gettupleslot(Tuplestorestate *state, bool forward, bool copy, TupleTableSlot *slot)
{
	slot->row = state->next < list_length(state->rows) ? list_nth(state->rows, state->next++) : NULL;
	return slot->row != NULL;
}

static Datum
lab_attribute(Datum *row, int column, bool *is_null)
{
	*is_null = (row[0] >> column) & 1;
	return row[column];
}
