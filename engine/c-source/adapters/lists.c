/* Lists, as chains of cells on the heap. */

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
#define list_nth_oid(list, n) lfirst_oid(lab_nth_cell(list, n))
#define list_nth_node(type, list, n) ((type *) list_nth(list, n))
#define list_nth_cell(list, n) lab_nth_cell(list, n)
#define list_tail(list) lab_nth_cell(list, list_length(list) - 1)
#define linitial(list) list_nth(list, 0)
#define linitial_int(list) list_nth_int(list, 0)
#define linitial_oid(list) list_nth_oid(list, 0)
#define linitial_node(type, list) list_nth_node(type, list, 0)
#define lsecond(list) list_nth(list, 1)
#define llast(list) list_nth(list, list_length(list) - 1)
#define llast_int(list) lfirst_int(list_tail(list))
#define lappend(list, content) lab_insert(list, list_length(list), (Datum) (content))
#define lappend_int lappend
#define lappend_oid lappend
#define lappend_xid lappend
#define lcons(content, list) lab_insert(list, 0, (Datum) (content))
#define lcons_int lcons
#define lcons_oid lcons
#define list_insert_nth(list, n, content) lab_insert(list, n, (Datum) (content))
#define list_append_unique_ptr(list, content) lab_append_unique(list, (Datum) (content))
#define list_append_unique_int list_append_unique_ptr
#define list_append_unique_oid list_append_unique_ptr
#define list_copy(list) list_concat(NIL, list)
#define list_make1(content) lappend(NIL, content)
#define list_make1_int list_make1
#define list_make1_oid list_make1
#define list_make2(first, second) lappend(list_make1(first), second)
#define list_make3(first, second, third) lappend(list_make2(first, second), third)
#define list_member_ptr(list, content) (lab_find(list, (Datum) (content)) >= 0)
#define list_member_int list_member_ptr
#define list_member_oid list_member_ptr
#define list_member_xid list_member_ptr
#define list_delete_ptr(list, content) list_delete_nth_cell(list, lab_find(list, (Datum) (content)))
#define list_delete_int list_delete_ptr
#define list_delete_oid list_delete_ptr
#define list_delete_first(list) list_delete_nth_cell(list, 0)
#define list_free(list) lab_free_list(list, false)
#define list_free_deep(list) lab_free_list(list, true)

/* The next cell is looked up by its index, so that the loop's body may change the list. */
#define LAB_LOOP_FROM(start, name, list, more) \
	__with (List *lab_list_of_##name = (list)) \
	for (int lab_index_of_##name = (start); (more); lab_index_of_##name++)
#define LAB_HAS_CELL(name) (lab_index_of_##name < list_length(lab_list_of_##name))
#define LAB_LOOP(name, list, enter) LAB_LOOP_FROM(0, name, list, LAB_HAS_CELL(name) && ((enter), true))
#define LAB_CELL(name) lab_nth_cell(lab_list_of_##name, lab_index_of_##name)
/* After its last turn, the cell is NULL. */
#define for_each_from(cell, list, start) \
	LAB_LOOP_FROM(start, cell, list, (cell = LAB_HAS_CELL(cell) ? LAB_CELL(cell) : NULL) != NULL)
#define foreach(cell, list) for_each_from(cell, list, 0)
#define forboth(cell, list, other_cell, other_list) \
	foreach(cell, list) if (lab_index_of_##cell >= list_length(other_list)) break; \
	else if ((other_cell = lab_nth_cell(other_list, lab_index_of_##cell)) != NULL)
#define foreach_ptr(type, name, list) __with (type *name) LAB_LOOP(name, list, name = lfirst(LAB_CELL(name)))
#define foreach_node foreach_ptr
#define foreach_int(name, list) __with (int name) LAB_LOOP(name, list, name = lfirst_int(LAB_CELL(name)))
#define foreach_oid(name, list) __with (Oid name) LAB_LOOP(name, list, name = lfirst_oid(LAB_CELL(name)))
#define foreach_xid foreach_oid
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

List *
list_concat(List *list, const List *more)
{
	for (int n = 0, length = list_length(more); n < length; n++)
		list = lappend(list, list_nth(more, n));
	return list;
}

List *
list_truncate(List *list, int length)
{
	while (list_length(list) > Max(length, 0))
		list = list_delete_last(list);
	return list;
}

List *
list_delete_last(List *list)
{
	return list_delete_nth_cell(list, list_length(list) - 1);
}

List *
list_delete_cell(List *list, ListCell *cell)
{
	int			n = 0;

	while (lab_nth_cell(list, n) != cell)
		n++;
	return list_delete_nth_cell(list, n);
}

static List *
lab_append_unique(List *list, Datum content)
{
	return lab_find(list, content) < 0 ? lappend(list, content) : list;
}

void
list_sort(List *list, int (*compare) (const ListCell *, const ListCell *))
{
	for (int n = 1; n < list_length(list); n++)
		for (int at = n; at > 0 && compare(lab_nth_cell(list, at - 1), lab_nth_cell(list, at)) > 0; at--)
		{
			ListCell   *left = lab_nth_cell(list, at - 1);
			Datum		moved = left->content;

			left->content = left->next->content;
			left->next->content = moved;
		}
}
