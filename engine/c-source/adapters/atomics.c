/*
 * Atomics. One is a plain integer here, so that a patch can make an atomic of a field that the model
 * has too. A plain access is a step of its own, and these only have to make the rest one step.
 */

typedef uint32 pg_atomic_uint32, pg_atomic_flag;
typedef uint64 pg_atomic_uint64;

#define pg_atomic_read_u32(at) (*(at))
#define pg_atomic_read_u64 pg_atomic_read_u32
#define pg_atomic_read_membarrier_u32 pg_atomic_read_u32
#define pg_atomic_read_membarrier_u64 pg_atomic_read_u32
#define pg_atomic_write_u32(at, number) ((void) (*(at) = (number)))
#define pg_atomic_write_u64 pg_atomic_write_u32
#define pg_atomic_write_membarrier_u32 pg_atomic_write_u32
#define pg_atomic_write_membarrier_u64 pg_atomic_write_u32
#define pg_atomic_unlocked_write_u32 pg_atomic_write_u32
#define pg_atomic_unlocked_write_u64 pg_atomic_write_u32
#define pg_atomic_init_u32 pg_atomic_write_u32
#define pg_atomic_init_u64 pg_atomic_write_u32

#define pg_atomic_init_flag(at) pg_atomic_write_u32(at, 0)
#define pg_atomic_clear_flag pg_atomic_init_flag
#define pg_atomic_test_set_flag(at) (!pg_atomic_exchange_u32(at, 1))
#define pg_atomic_unlocked_test_flag(at) (!*(at))

#define pg_atomic_fetch_add_u32(at, number) lab_update_32(at, '+', number, false)
#define pg_atomic_fetch_add_u64(at, number) lab_update_64(at, '+', number, false)
#define pg_atomic_fetch_sub_u32(at, number) lab_update_32(at, '-', number, false)
#define pg_atomic_fetch_sub_u64(at, number) lab_update_64(at, '-', number, false)
#define pg_atomic_add_fetch_u32(at, number) lab_update_32(at, '+', number, true)
#define pg_atomic_add_fetch_u64(at, number) lab_update_64(at, '+', number, true)
#define pg_atomic_sub_fetch_u32(at, number) lab_update_32(at, '-', number, true)
#define pg_atomic_sub_fetch_u64(at, number) lab_update_64(at, '-', number, true)
#define pg_atomic_fetch_or_u32(at, number) lab_update_32(at, '|', number, false)
#define pg_atomic_fetch_or_u64(at, number) lab_update_64(at, '|', number, false)
#define pg_atomic_fetch_and_u32(at, number) lab_update_32(at, '&', number, false)
#define pg_atomic_fetch_and_u64(at, number) lab_update_64(at, '&', number, false)
#define pg_atomic_exchange_u32(at, number) lab_update_32(at, '=', number, false)
#define pg_atomic_exchange_u64(at, number) lab_update_64(at, '=', number, false)
#define pg_atomic_monotonic_advance_u64(at, number) lab_update_64(at, '>', number, true)

#define LAB_COMBINED(old, how, number) \
	(how == '+' ? old + number : how == '-' ? old - number : how == '|' ? old | number : \
	 how == '&' ? old & number : how == '>' ? Max(old, number) : number)

static __step uint32
lab_update_32(uint32 *at, int how, uint32 number, bool gives_new)
{
	uint32		old = *at;

	*at = LAB_COMBINED(old, how, number);
	return gives_new ? *at : old;
}

static __step uint64
lab_update_64(uint64 *at, int how, uint64 number, bool gives_new)
{
	uint64		old = *at;

	*at = LAB_COMBINED(old, how, number);
	return gives_new ? *at : old;
}

__step bool
pg_atomic_compare_exchange_u32(uint32 *at, uint32 *expected, uint32 number)
{
	bool		same = *at == *expected;

	*expected = *at;
	if (same)
		*at = number;
	return same;
}

__step bool
pg_atomic_compare_exchange_u64(uint64 *at, uint64 *expected, uint64 number)
{
	bool		same = *at == *expected;

	*expected = *at;
	if (same)
		*at = number;
	return same;
}
