/* Helpers for integers, and sets of small ones. */

#define Abs(n) ((n) < 0 ? -(n) : (n))
#define abs(n) ((int) labs((int) (n)))
#define i64abs labs
#define TYPEALIGN(unit, size) (((uintptr_t) (size) + (unit) - 1) / (unit) * (unit))
#define MAXALIGN(size) TYPEALIGN(8, size)

#define pg_cmp_s32(a, b) pg_cmp_s64((int32) (a), (int32) (b))
#define pg_cmp_u32(a, b) pg_cmp_s64((uint32) (a), (uint32) (b))
#define pg_cmp_size pg_cmp_u64
#define timestamp_cmp_internal pg_cmp_s64
#define timestamptz_cmp_internal pg_cmp_s64

#define pg_add_s32_overflow(a, b, result) lab_narrowed((int64) (int32) (a) + (int32) (b), result)
#define pg_sub_s32_overflow(a, b, result) lab_narrowed((int64) (int32) (a) - (int32) (b), result)
#define pg_mul_s32_overflow(a, b, result) lab_narrowed((int64) (int32) (a) * (int32) (b), result)

#define pg_popcount32(bits) pg_popcount64((uint32) (bits))
#define pg_leftmost_one_pos32(bits) pg_leftmost_one_pos64((uint32) (bits))
#define pg_rightmost_one_pos32(bits) pg_rightmost_one_pos64((uint32) (bits))

long
labs(long n)
{
	return Abs(n);
}

int
pg_cmp_s64(int64 a, int64 b)
{
	return a < b ? -1 : a != b;
}

int
pg_cmp_u64(uint64 a, uint64 b)
{
	return a < b ? -1 : a != b;
}

static bool
lab_narrowed(int64 exact, int32 *result)
{
	*result = exact;
	return *result != exact;
}

bool
pg_add_u64_overflow(uint64 a, uint64 b, uint64 *result)
{
	*result = a + b;
	return b > PG_UINT64_MAX - a;
}

bool
pg_sub_u64_overflow(uint64 a, uint64 b, uint64 *result)
{
	*result = a - b;
	return a < b;
}

bool
pg_mul_u64_overflow(uint64 a, uint64 b, uint64 *result)
{
	*result = a * b;
	return b > 0 && a > PG_UINT64_MAX / b;
}

bool
pg_add_s64_overflow(int64 a, int64 b, int64 *result)
{
	*result = a + b;
	return (a + b < a) != (b < 0);
}

bool
pg_sub_s64_overflow(int64 a, int64 b, int64 *result)
{
	*result = a - b;
	return (a - b > a) != (b < 0);
}

int
pg_popcount64(uint64 bits)
{
	int			count = 0;

	for (; bits != 0; bits >>= 1)
		count += bits & 1;
	return count;
}

int
pg_leftmost_one_pos64(uint64 bits)
{
	int			position = -1;

	Assert(bits != 0);
	for (; bits != 0; bits >>= 1)
		position++;
	return position;
}

int
pg_rightmost_one_pos64(uint64 bits)
{
	return pg_leftmost_one_pos64(bits & -bits);
}

/* The empty set is NULL, and any other is its own bits in place of an address. */
typedef int Bitmapset;

#define LAB_BITS(set) ((uint64) (set))
#define bms_make_singleton(member) ((Bitmapset *) lab_bit(member))
#define bms_add_member(set, member) bms_union(set, lab_bit(member))
#define bms_del_member(set, member) bms_difference(set, lab_bit(member))
#define bms_is_member(member, set) bms_overlap(set, lab_bit(member))
#define bms_union(a, b) ((Bitmapset *) (LAB_BITS(a) | LAB_BITS(b)))
#define bms_intersect(a, b) ((Bitmapset *) (LAB_BITS(a) & LAB_BITS(b)))
#define bms_difference(a, b) ((Bitmapset *) (LAB_BITS(a) & ~LAB_BITS(b)))
#define bms_add_members bms_union
#define bms_del_members bms_difference
#define bms_overlap(a, b) (bms_intersect(a, b) != NULL)
#define bms_equal(a, b) ((a) == (b))
#define bms_is_empty(set) ((set) == NULL)
#define bms_num_members(set) pg_popcount64(LAB_BITS(set))
#define bms_copy(set) (set)
#define bms_free(set) ((void) (set))

static uint64
lab_bit(int member)
{
	if (member < 0 || member > 30)
		__stop("a Bitmapset with a member above 30");
	return 1 << member;
}

int
bms_next_member(const Bitmapset *set, int previous)
{
	uint64		later = LAB_BITS(set) >> (previous + 1);

	return later ? previous + 1 + pg_rightmost_one_pos64(later) : -2;
}
