/* Functions that SQL calls. A Datum is the value itself, or a string's pointer. */

/* Which function's columns a row has. */
typedef int64 TupleDesc;
typedef Datum HeapTuple;
typedef char text;

typedef struct ReturnSetInfo
{
	int			setResult;
	TupleDesc	setDesc;
} ReturnSetInfo;

typedef struct FunctionCallInfoBaseData
{
	ReturnSetInfo result;
	int			nargs;
	/* A bit for each argument. */
	int			nulls;
	/* Likewise, for those that the function fetches once, and for those that it has. */
	int			once;
	int			fetched;
	bool		isnull;
	Datum		args[10];
} FunctionCallInfoBaseData, *FunctionCallInfo;

#define GET_FunctionCallInfoBaseData_resultinfo(call) (&call->result)

#define PG_FUNCTION_ARGS FunctionCallInfo fcinfo
#define PG_NARGS() (fcinfo->nargs)
#define PG_ARGISNULL(n) ((fcinfo->nulls >> (n)) & 1)
#define PG_GETARG_DATUM(n) (fcinfo->args[n])
#define PG_GETARG_BOOL(n) DatumGetBool(PG_GETARG_DATUM(n))
#define PG_GETARG_INT32(n) DatumGetInt32(PG_GETARG_DATUM(n))
#define PG_GETARG_INT64(n) DatumGetInt64(PG_GETARG_DATUM(n))
#define PG_GETARG_UINT32(n) DatumGetUInt32(PG_GETARG_DATUM(n))
#define PG_GETARG_OID(n) DatumGetObjectId(PG_GETARG_DATUM(n))
#define PG_GETARG_TRANSACTIONID PG_GETARG_OID
#define PG_GETARG_LSN(n) DatumGetLSN(lab_fetch_argument(fcinfo, n))
#define PG_GETARG_NAME(n) ((Name) PG_GETARG_DATUM(n))
#define PG_GETARG_TEXT_PP(n) ((char *) PG_GETARG_DATUM(n))
#define PG_GETARG_TEXT_P PG_GETARG_TEXT_PP

/* A position depends on the schedule. Left in place once it is used, it would keep equal states apart. */
static Datum
lab_fetch_argument(FunctionCallInfo call, int n)
{
	Datum		value = call->args[n];

	if ((call->fetched >> n) & 1)
		__stop("this second use of an argument");
	if ((call->once >> n) & 1)
	{
		call->fetched |= 1 << n;
		call->args[n] = 0;
	}
	return value;
}

#define PG_RETURN_DATUM(value) return (Datum) (value)
#define PG_RETURN_BOOL(value) return BoolGetDatum(value)
#define PG_RETURN_INT32 PG_RETURN_DATUM
#define PG_RETURN_INT64 PG_RETURN_DATUM
#define PG_RETURN_TRANSACTIONID PG_RETURN_DATUM
#define PG_RETURN_NAME PG_RETURN_DATUM
#define PG_RETURN_OID PG_RETURN_DATUM
#define PG_RETURN_LSN PG_RETURN_DATUM
#define PG_RETURN_TEXT_P PG_RETURN_DATUM
#define PG_RETURN_TIMESTAMPTZ PG_RETURN_DATUM
#define PG_RETURN_VOID() return 0
#define PG_RETURN_NULL() return (fcinfo->isnull = true, 0)

#define BoolGetDatum(value) ((Datum) (bool) (value))
#define Int32GetDatum(value) ((Datum) (int32) (value))
#define Int64GetDatum(value) ((Datum) (value))
#define Int16GetDatum Int64GetDatum
#define CStringGetDatum Int64GetDatum
#define FullTransactionIdGetDatum Int64GetDatum
#define UInt32GetDatum Int64GetDatum
#define UInt64GetDatum Int64GetDatum
#define ObjectIdGetDatum Int64GetDatum
#define TransactionIdGetDatum Int64GetDatum
#define LSNGetDatum Int64GetDatum
#define TimestampTzGetDatum Int64GetDatum
#define PointerGetDatum Int64GetDatum
#define NameGetDatum Int64GetDatum
#define CStringGetTextDatum(string) ((Datum) pstrdup(string))
#define DatumGetBool(datum) ((datum) != 0)
#define DatumGetInt32(datum) ((int32) (datum))
#define DatumGetUInt32(datum) ((uint32) (datum))
#define DatumGetUInt64(datum) ((uint64) (datum))
#define DatumGetCString(datum) ((char *) (datum))
#define DatumGetName(datum) ((Name) (datum))
#define DatumGetInt64(datum) ((int64) (datum))
#define DatumGetObjectId(datum) ((Oid) (datum))
#define DatumGetTransactionId DatumGetObjectId
#define DatumGetLSN(datum) ((XLogRecPtr) (datum))
#define DatumGetPointer(datum) ((void *) (datum))
#define TextDatumGetCString(datum) ((char *) (datum))
#define text_to_cstring(string) (string)
#define cstring_to_text pstrdup

#define TYPEFUNC_COMPOSITE 1
#define get_call_result_type(call, type, descriptor) (*(descriptor) = (call)->result.setDesc, TYPEFUNC_COMPOSITE)
#define InitMaterializedSRF(call, flags) ((void) 0)
#define SetSingleFuncCall InitMaterializedSRF
#define BlessTupleDesc(descriptor) (descriptor)
#define tuplestore_putvalues(store, descriptor, values, nulls) __row(descriptor, values, nulls)
#define heap_form_tuple(descriptor, values, nulls) (__row(descriptor, values, nulls), (HeapTuple) 0)
#define HeapTupleGetDatum(tuple) (tuple)

/* For the lab's own table of slots, where a valid slot has no cause. */
char *
instead_GetSlotInvalidationCauseName(int cause)
{
	if (cause == RS_INVAL_NONE)
		return "";
#if TREE_HAS(GetSlotInvalidationCauseName)
	return GetSlotInvalidationCauseName(cause);
#elif TREE_HAS(SlotInvalidationCauses)
	return SlotInvalidationCauses[cause];
#else
	return model.GetSlotInvalidationCauseName(cause);
#endif
}
