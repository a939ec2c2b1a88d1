/* The case's precision, so that one source serves them all.

   `storage` is the element in memory and `real` the one in registers; REAL(n) is a vector of n,
   with n from 1 to 16. Loads and stores take an offset in elements. The ALIGNED forms need it to be
   a multiple of n, and are the only ones that GPUs turn into one wide access. */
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

/* WIDE(float, 4) is float4, and WIDE(float, 1) is float. It spells vload_half4 and the like too. */
#define WIDE(name, n) JOIN(WIDE_, n)(name)
#define WIDE_1(name) name
#define WIDE_2(name) JOIN(name, 2)
#define WIDE_4(name) JOIN(name, 4)
#define WIDE_8(name) JOIN(name, 8)
#define WIDE_16(name) JOIN(name, 16)
#define REAL(n) WIDE(real, n)

/* BY_WIDTH(n, a, b) is a for scalars and b for vectors. */
#define BY_WIDTH(n, scalar, vector) JOIN(BY_WIDTH_, n)(scalar, vector)
#define BY_WIDTH_1(scalar, vector) scalar
#define BY_WIDTH_2(scalar, vector) vector
#define BY_WIDTH_4(scalar, vector) vector
#define BY_WIDTH_8(scalar, vector) vector
#define BY_WIDTH_16(scalar, vector) vector

#ifdef PRECISION_FP16
#define storage half

/* On x86, PoCL converts single halves in software, and its vload_halfN and vstore_halfN crash on
   addresses that are not aligned to the whole vector. */
#if defined(__F16C__) && defined(__clang__)
#define LOAD_HALF(zero, p) __builtin_load_halff(p)
#define STORE_HALF(value, zero, p) __builtin_store_halff(value, p)
#define LOAD_HALVES(n, p) UNPACK(n, (*(global const JOIN(unaligned, n) *)(p)))
#define STORE_HALVES(n, value, p) (*(global JOIN(unaligned, n) *)(p) = PACK(n, value))
#else
#define LOAD_HALF vload_half
#define STORE_HALF vstore_half
#define LOAD_HALVES(n, p) WIDE(vload_half, n)(0, p)
#define STORE_HALVES(n, value, p) WIDE(vstore_half, n)(value, 0, p)
#endif
#define LOAD(n, p, i) LOAD_HALVES(n, (p) + (i))
#define STORE(n, value, p, i) STORE_HALVES(n, value, (p) + (i))

/* NVIDIA's compiler would shift a word's upper half down, though the hardware can pick either. A
 * kernel that is faster without this defines PLAIN_HALVES. */
#if defined(__NV_CL_C_VERSION) && !defined(PLAIN_HALVES)
float2 unpack_word(uint word) {
  float low, high;
  __asm__("{.reg .b16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
          : "=f"(low), "=f"(high)
          : "r"(word));
  return (float2)(low, high);
}
#define UNPACK_WORD unpack_word
#define UNPACK_WORDS(n, part, bits)                                                                \
  (REAL(n))(JOIN(unpack, part)((bits).lo), JOIN(unpack, part)((bits).hi))
#else
#define UNPACK_WORD(bits) vload_half2(0, (const half *)&(bits))
#define UNPACK_WORDS(n, part, bits) JOIN(vload_half, n)(0, (const half *)&(bits))
#endif

/* NVIDIA's compiler splits vloada_half and vstorea_half into accesses of two bytes, so the bits
   travel as integers, and are converted in registers. */
#define DEFINE_PACKING(n, bits, unpacked)                                                          \
  typedef bits JOIN(packed, n);                                                                    \
  typedef bits JOIN(unaligned, n) __attribute__((aligned(2)));                                     \
  REAL(n) JOIN(unpack, n)(bits halves) {                                                           \
    return unpacked;                                                                               \
  }                                                                                                \
  bits JOIN(pack, n)(REAL(n) value) {                                                              \
    bits halves;                                                                                   \
    BY_WIDTH(n, STORE_HALF, JOIN(vstore_half, n))(value, 0, (half *)&halves);                      \
    return halves;                                                                                 \
  }
DEFINE_PACKING(1, ushort, LOAD_HALF(0, (const half *)&halves))
DEFINE_PACKING(2, uint, UNPACK_WORD(halves))
DEFINE_PACKING(4, uint2, UNPACK_WORDS(4, 2, halves))
DEFINE_PACKING(8, uint4, UNPACK_WORDS(8, 4, halves))
DEFINE_PACKING(16, uint8, UNPACK_WORDS(16, 8, halves))
#define PACKED(n) JOIN(packed, n)
#define PACK(n, value) JOIN(pack, n)(value)
#define UNPACK(n, bits) JOIN(unpack, n)(bits)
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

/* Asks a CPU for the line at any address, even one past a buffer's end: into its first cache with a
   locality of 3, and its second with 2. OpenCL's own prefetch does nothing on PoCL. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__) || defined(__arm__))
#define ASK_FOR_LINE(address, locality) __builtin_prefetch((const void *)(address), 0, locality)
#else
#define ASK_FOR_LINE(address, locality) (void)0
#endif

/* For data that the next tile needs, which should not push this tile's out of the first cache. */
#define READ_NEXT_TILE(pointer) ASK_FOR_LINE((size_t)(pointer), 2)

/* A CPU's own prefetcher stops at each page, and falls behind a loop with much arithmetic. */
#define READ_AHEAD(pointer) ASK_FOR_LINE((size_t)(pointer) + 3072, 3)

/* An aligned load of input that is read from start to end, by a loop with much arithmetic. */
#define LOAD_INPUT(n, p, i) (READ_AHEAD((p) + (i)), LOAD_ALIGNED(n, p, i))

/* An aligned store of output that is not read again. A CPU reads each cache line before writing it,
   unless told to go around the cache, which pays once the data outgrows that. */
#if defined(BYPASS_CACHE) && defined(__clang__)
#define WRITE_OUTPUT(value, pointer) __builtin_nontemporal_store(value, pointer)
#else
#define WRITE_OUTPUT(value, pointer) (*(pointer) = (value))
#endif
#define STORE_OUTPUT(n, value, p, i) WRITE_OUTPUT(PACK(n, value), (global PACKED(n) *)((p) + (i)))

/* Folds a vector's lanes with a binary operation, such as ADD or max. */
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
