/*
 * The adapters give translated C its surroundings under PostgreSQL's own names.
 * They are read by the lab's translator and by no C compiler. Besides C, they have:
 *
 *   model.NAME            a declaration of the model
 *   static                private to the adapters; anything else hides the tree's own
 *   __shared, __ghost     storage of a node, which a crash wipes or spares
 *   __step, __atomically  a function or a statement that is one step
 *   GET_S_f, SET_S_f      the field f of the struct S, where the model has it in another form
 *   instead_F             what the model's calls of F become
 *   #if TREE_HAS(name), #if MODEL_HAS(name)
 *
 * lower/builtins.ts has the other words that start with two underscores.
 * This file has the types and macros that PostgreSQL adds to the language.
 */

typedef _Bool bool;
typedef signed char int8;
typedef short int16;
typedef int int32;
typedef long int64;
typedef unsigned char uint8;
typedef unsigned short uint16;
typedef unsigned int uint32;
typedef unsigned long uint64;
typedef int8 int8_t;
typedef int16 int16_t;
typedef int32 int32_t, sig_atomic_t, pid_t, ProcNumber, BackendId, LOCKMODE, GucSource;
typedef int64 int64_t, ssize_t, ptrdiff_t, intptr_t, off_t, time_t, pg_time_t;
typedef uint8 uint8_t, bits8;
typedef uint16 uint16_t, bits16;
typedef uint32 uint32_t, bits32, Oid, TransactionId, SubTransactionId, Index;
typedef uint64 uint64_t, size_t, Size, uintptr_t, Datum;
typedef NameData *Name;
typedef char *Pointer;

#define true 1
#define false 0
#define NULL ((void *) 0)

#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define PG_INT16_MAX 32767
#define PG_UINT8_MAX 255
#define PG_UINT16_MAX 65535
#define PG_INT32_MAX INT_MAX
#define PG_INT32_MIN INT_MIN
#define PG_UINT32_MAX UINT_MAX
#define PG_INT64_MAX LONG_MAX
#define PG_INT64_MIN (-LONG_MAX - 1)
#define PG_UINT64_MAX 18446744073709551615UL
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MAX LONG_MAX
#define UINT64_MAX PG_UINT64_MAX
#define ULONG_MAX PG_UINT64_MAX
#define SIZE_MAX PG_UINT64_MAX
#define MAX_KILOBYTES INT_MAX
#define INT64_C INT64CONST
#define UINT64_C UINT64CONST
#define INT64CONST(digits) ((int64) (digits))
#define UINT64CONST(digits) ((uint64) (digits))
#define INT64_FORMAT "%ld"
#define UINT64_FORMAT "%lu"
#define PRId64 "ld"
#define PRIu64 "lu"
#define PRIX64 "lX"
#define PRIx64 "lx"

#define NAMEDATALEN 64
#define MAXPGPATH 1024
#define BLCKSZ 8192
#define XLOG_BLCKSZ 8192
#define InvalidOid ((Oid) 0)
#define OidIsValid(oid) ((oid) != InvalidOid)
#define PointerIsValid(pointer) ((pointer) != NULL)
#define NameStr(name) ((char *) &(name))

/* As in PostgreSQL, the chosen operand is read twice. */
#define Min(a, b) ((a) < (b) ? (a) : (b))
#define Max(a, b) ((a) > (b) ? (a) : (b))
#define lengthof(array) __length(array)
#define likely(condition) ((condition) != 0)
#define unlikely(condition) ((condition) != 0)
#define unconstify(type, value) ((type) (value))
#define unvolatize unconstify
#define __LINE__ __line()
#define __func__ __function()
#define add_size(a, b) ((a) + (b))
#define mul_size(a, b) ((a) * (b))

#define Assert(condition) __assert(condition, #condition)
#define AssertArg Assert
#define AssertState Assert
#define AssertMacro Assert
#define pg_assume Assert
#define pg_unreachable() Assert(!"unreachable")
#define abort() ereport(PANIC, errmsg("abort() was called"))

/* Words for the compiler. */
#define FLEXIBLE_ARRAY_MEMBER
#define PGDLLIMPORT
#define PGDLLEXPORT
#define NON_EXEC_STATIC static
#define PG_USED_FOR_ASSERTS_ONLY
#define pg_attribute_unused()
#define pg_attribute_noreturn()
#define pg_attribute_always_inline
#define pg_attribute_cold
#define pg_attribute_hot
#define pg_attribute_printf(format, first)
#define pg_always_inline
#define pg_noreturn
#define pg_nodiscard
#define pg_noinline
#define pg_fallthrough
#define pg_restrict
#define StaticAssertDecl(...)
#define StaticAssertStmt(...)
#define StaticAssertExpr(...) 0
#define AssertVariableIsOfType(...)
#define StaticAssertVariableIsOfType(...)
#define AssertPointerAlignment(...)
