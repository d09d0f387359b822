/* The model's reader, snapshot builder and plugins, behind a process's one decoding context. */

typedef LogicalDecodingContext XLogReaderState;

static XLogRecord *record_read;

/* Every plugin has a callback for its start. */
typedef struct
{
	void	   *startup_cb;
} LabCallbacks;

#define XL_ROUTINE(...) NULL
#define GET_LogicalDecodingContext_slot(ctx) MyReplicationSlot
#define GET_LogicalDecodingContext_context(ctx) CurrentMemoryContext
#define GET_LogicalDecodingContext_reader(ctx) ctx
#define GET_LogicalDecodingContext_reorder(ctx) (&ctx->reorder)
#define GET_LogicalDecodingContext_snapshot_builder(ctx) (&ctx->snapshot_builder)
#define GET_LogicalDecodingContext_callbacks(ctx) ((LabCallbacks) {ctx})

#define XLogBeginRead(reader, lsn) model.XLogBeginRead(lsn)
#define XLogReadRecord(reader, error) lab_read_record()
#define LogicalDecodingProcessRecord(ctx, reader) lab_process_record()
#define DecodingContextReady(ctx) __pure(model.DecodingContextReady())
#define SnapBuildCurrentState(builder) ((builder)->state)
#define SnapBuildSnapshotExists(lsn) model.SnapBuildSnapshotExists(lsn)
#define SnapBuildSetTwoPhaseAt(builder, lsn) model.SnapBuildSetTwoPhaseAt(builder, lsn)
#define startup_cb_wrapper(ctx, options, is_init) model.startup_cb_wrapper(is_init)
#define FreeDecodingContext(ctx) model.FreeDecodingContext()

LogicalDecodingContext *
StartupDecodingContext(XLogRecPtr start_lsn, TransactionId xmin_horizon, bool fast_forward, bool in_create)
{
	model.StartupDecodingContext(start_lsn, xmin_horizon, fast_forward, in_create || xmin_horizon);
	return &model.decoding;
}

void
instead_DecodingContextFindStartpoint(void)
{
	DecodingContextFindStartpoint(&model.decoding);
}

static XLogRecord *
lab_read_record(void)
{
	record_read = model.read_local_xlog_page(model.decoding.EndRecPtr);
	model.decoding.EndRecPtr = record_read->end;
	return record_read;
}

static void
lab_process_record(void)
{
	XLogRecord *record = record_read;

	record_read = NULL;
	model.LogicalDecodingProcessRecord(record);
}

/* Hot standby feedback, field by field as it comes over the wire. */
static struct
{
	int			fields[5];
	int			next;
}			message;

#define pq_getmsgint64(buffer) ((int64) message.fields[message.next++])
#define pq_getmsgint(buffer, size) ((uint32) message.fields[message.next++])

void
instead_ProcessStandbyHSFeedbackMessage(TransactionId feedbackXmin, TransactionId feedbackCatalogXmin)
{
	message.fields[1] = feedbackXmin;
	message.fields[3] = feedbackCatalogXmin;
	ProcessStandbyHSFeedbackMessage();
	memset(&message, 0, sizeof(message));
}
