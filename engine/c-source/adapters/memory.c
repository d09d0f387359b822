/*
 * A small heap for each process, and lists. A block is its size in words, its context, and then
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
#define memcmp(a, b, size) lab_compare_words(a, b, __words(size))
#define qsort(array, count, size, compare) lab_sort(array, count, __words(size), compare)
#define LAB_FILL_WORDS(target, word, count) lab_fill_words((void *) target, word, count)
#define LAB_COPY_WORDS(target, source, count) lab_copy_words((void *) target, (void *) source, count)

#define MemoryContextAlloc(context, size) lab_allocate(context, __words(size))
#define MemoryContextAllocZero MemoryContextAlloc
#define palloc(size) MemoryContextAlloc(CurrentMemoryContext, size)
#define palloc0 palloc
#define palloc_object(type) ((type *) palloc(sizeof(type)))
#define palloc0_object palloc_object
#define palloc_array(type, count) ((type *) palloc(sizeof(type) * (count)))
#define palloc0_array palloc_array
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

typedef struct ListCell
{
	Datum		content;
	struct ListCell *next;
} ListCell;

typedef struct List
{
	int			length;
	ListCell   *first;
} List;

#define NIL ((List *) NULL)
#define lfirst(cell) ((void *) (cell)->content)
#define lfirst_int(cell) ((int) (cell)->content)
#define lfirst_oid(cell) ((Oid) (cell)->content)
#define lfirst_xid lfirst_oid
#define lfirst_node(type, cell) ((type *) lfirst(cell))
#define lnext(list, cell) ((cell)->next)
#define list_head(list) lab_nth_cell(list, 0)
#define list_nth(list, n) lfirst(lab_nth_cell(list, n))
#define list_nth_int(list, n) lfirst_int(lab_nth_cell(list, n))
#define linitial(list) list_nth(list, 0)
#define lsecond(list) list_nth(list, 1)
#define llast(list) list_nth(list, list_length(list) - 1)
#define lappend(list, content) lab_insert(list, list_length(list), (Datum) (content))
#define lappend_int lappend
#define lappend_oid lappend
#define lappend_xid lappend
#define lcons(content, list) lab_insert(list, 0, (Datum) (content))
#define list_make1(content) lappend(NIL, content)
#define list_member_ptr(list, content) (lab_find(list, (Datum) (content)) >= 0)
#define list_member_int list_member_ptr
#define list_member_oid list_member_ptr
#define list_delete_ptr(list, content) list_delete_nth_cell(list, lab_find(list, (Datum) (content)))
#define list_delete_first(list) list_delete_nth_cell(list, 0)
#define list_free(list) lab_free_list(list, false)
#define list_free_deep(list) lab_free_list(list, true)

/* The next cell is looked up by its index, so that the loop's body may change the list. */
#define LAB_LOOP(name, list, enter) \
	__with (List *lab_list_of_##name = (list)) \
	for (int lab_index_of_##name = 0; lab_index_of_##name < list_length(lab_list_of_##name) && ((enter), true); lab_index_of_##name++)
#define LAB_CELL(name) lab_nth_cell(lab_list_of_##name, lab_index_of_##name)
#define foreach(cell, list) LAB_LOOP(cell, list, cell = LAB_CELL(cell))
#define foreach_ptr(type, name, list) __with (type *name) LAB_LOOP(name, list, name = lfirst(LAB_CELL(name)))
#define foreach_node foreach_ptr
#define foreach_int(name, list) __with (int name) LAB_LOOP(name, list, name = lfirst_int(LAB_CELL(name)))
#define foreach_oid(name, list) __with (Oid name) LAB_LOOP(name, list, name = lfirst_oid(LAB_CELL(name)))
#define foreach_current_index(name) lab_index_of_##name
#define foreach_delete_current(list, name) (lab_list_of_##name = list_delete_nth_cell(list, lab_index_of_##name--))

int
list_length(const List *list)
{
	return list ? list->length : 0;
}

static ListCell *
lab_nth_cell(const List *list, int n)
{
	ListCell   *cell = list ? list->first : NULL;

	while (n-- > 0)
		cell = cell->next;
	return cell;
}

static ListCell **
lab_link_to(List *list, int n)
{
	return n == 0 ? &list->first : &lab_nth_cell(list, n - 1)->next;
}

static List *
lab_insert(List *list, int n, Datum content)
{
	ListCell  **link;
	ListCell   *cell;

	if (!list)
		list = palloc_object(List);
	link = lab_link_to(list, n);
	cell = palloc_object(ListCell);
	cell->content = content;
	cell->next = *link;
	*link = cell;
	list->length++;
	return list;
}

static int
lab_find(const List *list, Datum content)
{
	for (int n = 0; n < list_length(list); n++)
		if (lab_nth_cell(list, n)->content == content)
			return n;
	return -1;
}

List *
list_delete_nth_cell(List *list, int n)
{
	ListCell  **link;
	ListCell   *cell;

	if (n < 0)
		return list;
	link = lab_link_to(list, n);
	cell = *link;
	*link = cell->next;
	pfree(cell);
	if (--list->length > 0)
		return list;
	pfree(list);
	return NIL;
}

static void
lab_free_list(List *list, bool deep)
{
	while (list)
	{
		if (deep)
			pfree(linitial(list));
		list = list_delete_first(list);
	}
}
