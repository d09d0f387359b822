/* Reports, error handlers, and what runs when a process exits. */

#define DEBUG5 10
#define DEBUG4 11
#define DEBUG3 12
#define DEBUG2 13
#define DEBUG1 14
#define LOG 15
#define LOG_SERVER_ONLY LOG
#define COMMERROR LOG
#define INFO NOTICE
#define NOTICE 18
#define WARNING 19
#define ERROR 21
#define FATAL 22
#define PANIC 23

#define EPERM 1
#define ENOENT 2
#define ESRCH 3
#define EINTR 4
#define EIO 5
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EBUSY 16
#define EEXIST 17
#define ENOTDIR 20
#define EISDIR 21
#define EINVAL 22
#define ENOSPC 28
#define EROFS 30
#define ENOTEMPTY 39
#define EDQUOT 122

uint32		CritSectionCount;

#define ereport(level, ...) __report(level, __VA_ARGS__)
#define elog(level, ...) __report(level, errmsg(__VA_ARGS__))
#define data_sync_elevel(level) PANIC
#define message_level_is_interesting(level) ((level) >= LOG)
#define LAB_FINAL_LEVEL(level) \
	(level < ERROR ? level : (InterruptHoldoffCount = 0, CritSectionCount > 0 ? PANIC : level))
#define LAB_AFTER_REPORT() (errno = 0, MyProc ? CHECK_FOR_INTERRUPTS() : (void) 0)

#define errcode(code) __part("code", code)
#define errcode_for_file_access() \
	errcode(errno == ENOENT ? "58P01" : errno == EEXIST ? "58P02" : errno == ENOSPC ? "53100" : "58030")
#define errmsg(...) __part("message", LAB_FORMAT(__VA_ARGS__))
#define errdetail(...) __part("detail", LAB_FORMAT(__VA_ARGS__))
#define errhint(...) __part("hint", LAB_FORMAT(__VA_ARGS__))
#define errmsg_internal errmsg
#define errdetail_internal errdetail
#define errdetail_log errdetail
#define errhint_internal errhint
#define errmsg_plural(one, many, count, ...) errmsg(ngettext(one, many, count), __VA_ARGS__)
#define errdetail_plural(one, many, count, ...) errdetail(ngettext(one, many, count), __VA_ARGS__)
#define errhint_plural(one, many, count, ...) errhint(ngettext(one, many, count), __VA_ARGS__)

/* The model words the refusal of a setting's value. */
#define GUC_check_errcode(code) ((void) 0)
#define GUC_check_errmsg(...) ((void) 0)
#define GUC_check_errdetail GUC_check_errmsg
#define GUC_check_errhint GUC_check_errmsg

#define PG_TRY(...) __try {
#define PG_CATCH(...) } __catch {
#define PG_FINALLY(...) } __finally {
#define PG_END_TRY(...) }
#define PG_RE_THROW() model.PG_RE_THROW()
#define EmitErrorReport() model.EmitErrorReport()
#define FlushErrorState() ((void) (errno = 0))

#define HOLD_INTERRUPTS() ((void) InterruptHoldoffCount++)
#define RESUME_INTERRUPTS() (Assert(InterruptHoldoffCount > 0), (void) InterruptHoldoffCount--)
#define INTERRUPTS_CAN_BE_PROCESSED() (InterruptHoldoffCount == 0)
#define INTERRUPTS_PENDING_CONDITION() InterruptPending
#define START_CRIT_SECTION() ((void) (CritSectionCount++, InterruptHoldoffCount++))
#define END_CRIT_SECTION() ((void) (CritSectionCount--, InterruptHoldoffCount--))

typedef void (*pg_on_exit_callback) (int code, Datum arg);

static struct
{
	pg_on_exit_callback function;
	Datum		arg;
}			exit_callbacks[6];
static int	exit_callback_count;
bool		proc_exit_inprogress;

#define proc_exit(code) model.proc_exit(code)
#define shmem_exit_inprogress proc_exit_inprogress
#define on_shmem_exit before_shmem_exit
#define PG_ENSURE_ERROR_CLEANUP(function, arg) { before_shmem_exit(function, arg); __try {
#define PG_END_ENSURE_ERROR_CLEANUP(function, arg) \
	} __catch { lab_forget_callback(); function(0, arg); PG_RE_THROW(); } lab_forget_callback(); }
#define cancel_before_shmem_exit(function, arg) lab_forget_callback()

void
before_shmem_exit(pg_on_exit_callback function, Datum arg)
{
	exit_callbacks[exit_callback_count].function = function;
	exit_callbacks[exit_callback_count++].arg = arg;
}

static void
lab_forget_callback(void)
{
	exit_callbacks[--exit_callback_count].function = NULL;
	exit_callbacks[exit_callback_count].arg = 0;
}

/* The slot code registers its own callback here. */
void
instead_InitProcess(int type)
{
	model.InitProcess(type);
	ReplicationSlotInitialize();
}

void
instead_ReplicationSlotShmemExit(void)
{
	proc_exit_inprogress = true;
	while (exit_callback_count > 0)
	{
		pg_on_exit_callback function = exit_callbacks[exit_callback_count - 1].function;
		Datum		arg = exit_callbacks[exit_callback_count - 1].arg;

		lab_forget_callback();
		function(0, arg);
	}
}
