/* A little of each construct. It is translated, and never called. */
#define TWICE(n) ((n) << 1)

typedef enum Kind { PLAIN, ODD = 3 } Kind;
typedef struct Pair { uint64 at; NameData name; Kind kinds[2]; } Pair;

static int	calls = 1;
static const Pair first = {.at = 1};

#ifdef USE_ASSERT_CHECKING
Datum
sample(PG_FUNCTION_ARGS)
{
	Pair		pair = first, *other = palloc(sizeof(Pair));
	List	   *names = NIL;
	char		path[MAXPGPATH];
	int			fd;

	Assert(calls++ > 0 && other != NULL);
	memset(other, 0, sizeof(Pair));
	memcpy(&pair, other, sizeof(Pair));
	sprintf(path, "pg_replslot/%s/state", NameStr(*PG_GETARG_NAME(0)));
	pgstat_count(&fd, pair.at);
again:
	LWLockAcquire(ProcArrayLock, LW_SHARED);
	PG_TRY();
	{
		if ((fd = OpenTransientFile(path, O_RDONLY)) < 0 || !SplitIdentifierString(path, ',', &names))
			ereport(ERROR, errcode(ERRCODE_ANY), errmsg("%s: %m", path));
	}
	PG_FINALLY();
	{
		LWLockRelease(ProcArrayLock);
	}
	PG_END_TRY();
	foreach_ptr(char, name, names)
		switch (pair.kinds[*name & 1])
		{
			case ODD:
				goto again;
			default:
				pair.at += Max(TWICE(pair.at), 2) / 3;
		}
	PG_RETURN_BOOL(pair.at);
}
#endif
