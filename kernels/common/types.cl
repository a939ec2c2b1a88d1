/* Types, loads and stores for the case's precision, so that one source serves every precision.

   `storage` is the element in memory and `real` the one in registers: they differ only in fp16,
   where they are half and float. REAL(n) is a vector of n reals, with n one of 1, 2, 4, 8 and 16.
   PACKED(n) holds n elements as memory does; PACK and UNPACK convert between the two.

   Loads and stores take a pointer p to global `storage`, and an offset i in elements:

     LOAD(n, p, i)           STORE(n, value, p, i)           at any offset
     LOAD_ALIGNED(n, p, i)   STORE_ALIGNED(n, value, p, i)   at a multiple of n. Only these become
                                                             one wide access on a GPU
     LOAD_INPUT(n, p, i)     STORE_OUTPUT(n, value, p, i)    aligned, with a CPU's cache hints

   -D name       Meaning                                        Set by
   PRECISION_*   One of FP16, FP32, FP64, INT8, INT16, INT32    the runner, from `precision`
                 and INT64
   WIDE_INDEX    If defined, index_t and offset_t have 64 bits  the runner, for large buffers
   BYPASS_CACHE  If defined, STORE_OUTPUT is non-temporal       common/stream.c, knob `bypass` */
#ifndef TYPES_CL
#define TYPES_CL

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

#if defined(PRECISION_FP64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define real double
#elif defined(PRECISION_FP16) || defined(PRECISION_FP32)
#define real float
#elif defined(PRECISION_INT8)
#define real char
#elif defined(PRECISION_INT16)
#define real short
#elif defined(PRECISION_INT32)
#define real int
#else
#define real long
#endif

#ifdef WIDE_INDEX
typedef ulong index_t;
typedef long offset_t;
#else
typedef uint index_t;
typedef int offset_t;
#endif

/* Appends a vector width to a type or function: WIDE(float, 4) is float4, WIDE(float, 1) is float,
   and WIDE(vload_half, 4) is vload_half4. */
#define WIDE(name, n) JOIN(name, JOIN(WIDE_SUFFIX_, n))
#define WIDE_SUFFIX_1
#define WIDE_SUFFIX_2 2
#define WIDE_SUFFIX_4 4
#define WIDE_SUFFIX_8 8
#define WIDE_SUFFIX_16 16
#define REAL(n) WIDE(real, n)

/* Expands to `scalar` if n is 1, and else to `vector`. The other one need not compile. */
#define BY_WIDTH(n, scalar, vector) JOIN(BY_WIDTH_, n)(scalar, vector)
#define BY_WIDTH_SCALAR(scalar, vector) scalar
#define BY_WIDTH_VECTOR(scalar, vector) vector
#define BY_WIDTH_1 BY_WIDTH_SCALAR
#define BY_WIDTH_2 BY_WIDTH_VECTOR
#define BY_WIDTH_4 BY_WIDTH_VECTOR
#define BY_WIDTH_8 BY_WIDTH_VECTOR
#define BY_WIDTH_16 BY_WIDTH_VECTOR

/* Whether clang's built-in functions for AVX-512 are there, with those for bytes and words. */
#if defined(__clang__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define HAS_AVX512
#define CURRENT_ROUNDING 4 /* the last argument of some */
#endif

#ifdef PRECISION_FP16
#define storage half
#include "common/halves.cl"
#else
#define storage real
#define LOAD(n, p, i) BY_WIDTH(n, (p)[i], JOIN(vload, n)(0, (p) + (i)))
#define STORE(n, value, p, i) BY_WIDTH(n, (p)[i] = (value), JOIN(vstore, n)(value, 0, (p) + (i)))
#define PACKED(n) REAL(n)
#define PACK(n, value) ((REAL(n))(value))
#define UNPACK(n, bits) (bits)
#endif

#define LOAD_ALIGNED(n, p, i) UNPACK(n, *(global const PACKED(n) *)((p) + (i)))
#define STORE_ALIGNED(n, value, p, i) (*(global PACKED(n) *)((p) + (i)) = PACK(n, value))

/* On a CPU, prefetches the cache line at any address, even one past a buffer's end: into L1 with a
   locality of 3, and into L2 with 2. OpenCL's own prefetch does nothing on PoCL. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__) || defined(__arm__))
#define ASK_FOR_LINE(address, locality) __builtin_prefetch((const void *)(address), 0, locality)
#else
#define ASK_FOR_LINE(address, locality) (void)0
#endif

/* Prefetches data for the next tile into L2, so that it does not evict this tile's from L1. */
#define READ_NEXT_TILE(pointer) ASK_FOR_LINE((size_t)(pointer), 2)

/* Prefetches 3 KiB ahead into L1. A CPU's hardware prefetcher stops at each page boundary, and
   falls behind a loop with much arithmetic. */
#define READ_AHEAD(pointer) ASK_FOR_LINE((size_t)(pointer) + 3072, 3)

/* An aligned load of input that is read from start to end, by a loop with much arithmetic. */
#define LOAD_INPUT(n, p, i) (READ_AHEAD((p) + (i)), LOAD_ALIGNED(n, p, i))

/* An aligned store of output that is not read again. A CPU reads each cache line before writing it,
   unless the store is non-temporal, which pays once the data outgrows the cache. */
#if defined(BYPASS_CACHE) && defined(__clang__)
#define WRITE_OUTPUT(value, pointer) __builtin_nontemporal_store(value, pointer)
#else
#define WRITE_OUTPUT(value, pointer) (*(pointer) = (value))
#endif
#define STORE_OUTPUT(n, value, p, i) WRITE_OUTPUT(PACK(n, value), (global PACKED(n) *)((p) + (i)))

/* FOLD reduces the n lanes of a vector to a scalar with a binary operation, such as ADD or max. */
#define ADD(a, b) ((a) + (b))
#define FOLD(n, operation, v) JOIN(FOLD_, n)(operation, v)
#define FOLD_1(operation, v) (v)
#define FOLD_2(operation, v) operation((v).x, (v).y)
#define FOLD_4(operation, v) FOLD_2(operation, operation((v).lo, (v).hi))
#define FOLD_8(operation, v) FOLD_4(operation, operation((v).lo, (v).hi))
#define FOLD_16(operation, v) FOLD_8(operation, operation((v).lo, (v).hi))

#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define INLINED __attribute__((always_inline))
#define FIXED_GROUP(across, down) __attribute__((reqd_work_group_size(across, down, 1)))

#endif
