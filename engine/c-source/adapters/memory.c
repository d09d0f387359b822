/*
 * A small heap for each process. A block is its size in words, its context, and then
 * its content. Freed words are zeroed, so that states which differ only in garbage are equal.
 */

typedef int64 MemoryContext;

#define LAB_STATEMENT_CONTEXT 0
/* From here on, contexts outlive a statement. */
#define TopMemoryContext 16
#define LAB_FREE (-1)
#define TopTransactionContext LAB_STATEMENT_CONTEXT
#define CurTransactionContext LAB_STATEMENT_CONTEXT

MemoryContext CurrentMemoryContext;
MemoryContext PostmasterContext;

static int	heap[model.C_HEAP_WORDS];
static int	heap_used;
static uint32 contexts_in_use;

#define memset(target, byte, size) __memset(target, byte, size)
#define MemSet memset
#define memcpy(target, source, size) __memcpy(target, source, size)
#define memmove memcpy
#define explicit_bzero(target, size) memset(target, 0, size)
#define memcmp(a, b, size) __memcmp(a, b, size)
#define qsort(array, count, size, compare) lab_sort(array, count, __words(size), compare)
#define LAB_FILL_WORDS(target, word, count) lab_fill_words((void *) target, word, count)
#define LAB_COMPARE_WORDS(a, b, count) lab_compare_words((void *) a, (void *) b, count)
#define LAB_COMPARE_TEXTS(a, b, length) strncmp((char *) a, (char *) b, length)
#define LAB_COPY_WORDS(target, source, count) lab_copy_words((void *) target, (void *) source, count)

#define MemoryContextAlloc(context, size) lab_allocate(context, __words(size))
#define MemoryContextAllocZero MemoryContextAlloc
#define palloc(size) MemoryContextAlloc(CurrentMemoryContext, size)
#define palloc0 palloc
#define palloc_object(type) ((type *) palloc(sizeof(type)))
#define palloc0_object palloc_object
#define palloc_array(type, count) ((type *) palloc(sizeof(type) * (count)))
#define palloc0_array palloc_array
#define palloc_extended(size, flags) palloc(size)
#define MemoryContextAllocExtended(context, size, flags) MemoryContextAlloc(context, size)
#define repalloc(pointer, size) lab_reallocate((void *) (pointer), __words(size))
#define repalloc_array(pointer, type, count) ((type *) repalloc(pointer, sizeof(type) * (count)))
#define malloc(size) MemoryContextAlloc(TopMemoryContext, size)
#define free pfree
#define guc_malloc(level, size) MemoryContextAlloc(TopMemoryContext, size)
#define guc_strdup(level, text) pstrdup(text)
#define guc_free pfree
#define pfree(pointer) __unless_ignored(pointer, lab_free((void *) (pointer)))
#define AllocSetContextCreate(parent, ...) lab_new_context(parent)
#define MemoryContextReset(context) lab_free_contexts(context, context)

/* Shared memory is there already, and zero. */
#define ShmemInitStruct(name, size, found) (*(found) = false, NULL)

static void
lab_fill_words(int *target, int word, int count)
{
	while (count-- > 0)
		*target++ = word;
}

static void
lab_copy_words(int *target, int *source, int count)
{
	for (int i = 0; i < count; i++)
	{
		int			at = target < source ? i : count - 1 - i;

		target[at] = source[at];
	}
}

/* Only whether they are equal means anything. */
static int
lab_compare_words(void *a, void *b, int count)
{
	for (int i = 0; i < count; i++)
		if (((int *) a)[i] != ((int *) b)[i])
			return 1;
	return 0;
}

static void
lab_sort(void *array, int count, int size, int (*compare) (const void *, const void *))
{
	for (int i = 1; i < count; i++)
		for (int *at = (int *) array + i * size; at > (int *) array && compare(at - size, at) > 0; at -= size)
			for (int word = 0; word < size; word++)
			{
				int			moved = at[word];

				at[word] = at[word - size];
				at[word - size] = moved;
			}
}

static void *
lab_allocate(int context, int words)
{
	int			block = heap_used;

	if (words < 0 || words + 2 > lengthof(heap) - block)
		model.outOfCapacity("the C allocates more memory than the lab has for it");
	heap[block] = words + 2;
	heap[block + 1] = context;
	heap_used += words + 2;
	return &heap[block + 1] + 1;
}

/* Frees the block at `pointer`, and those of the contexts from `first` to `last`. */
static void
lab_sweep(int *pointer, int first, int last)
{
	int			kept = 0;

	for (int block = 0; block < heap_used; block += heap[block])
	{
		int			context = heap[block + 1];

		if (&heap[block + 1] + 1 == pointer || (context >= first && context <= last))
		{
			lab_fill_words(&heap[block + 1], 0, heap[block] - 1);
			heap[block + 1] = LAB_FREE;
		}
		else if (context != LAB_FREE)
			kept = block + heap[block];
	}
	while (heap_used > kept)
		heap[--heap_used] = 0;
}

static void
lab_free(int *pointer)
{
	if (heap_used > 0)
		lab_sweep(pointer, 1, 0);
}

static void *
lab_reallocate(int *old, int words)
{
	int		   *fresh = lab_allocate(old[-1], words);

	lab_copy_words(fresh, old, Min(words, old[-2] - 2));
	lab_free(old);
	return fresh;
}

static void
lab_free_contexts(int first, int last)
{
	lab_sweep(NULL, first, last);
}

static MemoryContext
lab_new_context(int parent)
{
	int			context = (parent < TopMemoryContext ? LAB_STATEMENT_CONTEXT : TopMemoryContext) + 1;

	while (contexts_in_use & (1 << context))
		if (++context % TopMemoryContext == 0)
			model.outOfCapacity("the C makes more memory contexts than the lab has room for");
	contexts_in_use |= 1 << context;
	return context;
}

void
MemoryContextDelete(MemoryContext context)
{
	MemoryContextReset(context);
	contexts_in_use &= ~(1 << context);
}

MemoryContext
MemoryContextSwitchTo(MemoryContext context)
{
	MemoryContext previous = CurrentMemoryContext;

	CurrentMemoryContext = context;
	return previous;
}

static void
lab_free_statement_memory(void)
{
	lab_free_contexts(LAB_STATEMENT_CONTEXT, TopMemoryContext - 1);
	contexts_in_use &= ~0xFFFF;
	CurrentMemoryContext = LAB_STATEMENT_CONTEXT;
}
