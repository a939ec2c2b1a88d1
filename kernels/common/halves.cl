/* The fp16 part of types.cl, which includes it: loads, stores, and conversions to and from float.
   It needs no cl_khr_fp16. A kernel that reads halves in other precisions may include it too, for
   the conversions alone.

   NVIDIA's compiler splits vloada_half and vstorea_half into accesses of two bytes, so aligned
   vectors of halves are moved as integers, and converted in registers.

   A kernel that is faster without the inline PTX below defines PLAIN_HALVES before its includes. */
#ifndef HALVES_CL
#define HALVES_CL

/* The same bytes are accessed both as halves and as these integers. The attribute exempts them from
   C's rule that an object has one type, by which a compiler could reorder those accesses. */
#if defined(__clang__) || defined(__GNUC__)
#define MAY_ALIAS __attribute__((may_alias))
#else
#define MAY_ALIAS
#endif

typedef ushort packed1 MAY_ALIAS;
typedef uint packed2 MAY_ALIAS;
typedef uint2 packed4 MAY_ALIAS;
typedef uint4 packed8 MAY_ALIAS;
typedef uint8 packed16 MAY_ALIAS;

#if defined(__F16C__) && defined(__clang__)
#define HAS_HALF_BUILTINS
#endif

#ifdef PRECISION_FP16
#define PACKED(n) JOIN(packed, n)
#define PACK(n, value) JOIN(pack, n)(value)
#define UNPACK(n, bits) JOIN(unpack, n)(bits)

/* On x86, PoCL converts single halves in software, and its vload_halfN and vstore_halfN crash on
   addresses that are not aligned to the whole vector. */
#ifdef HAS_HALF_BUILTINS
typedef packed1 unaligned1 __attribute__((aligned(2)));
typedef packed2 unaligned2 __attribute__((aligned(2)));
typedef packed4 unaligned4 __attribute__((aligned(2)));
typedef packed8 unaligned8 __attribute__((aligned(2)));
typedef packed16 unaligned16 __attribute__((aligned(2)));

#define LOAD(n, p, i) UNPACK(n, (*(global const JOIN(unaligned, n) *)((p) + (i))))
#define STORE(n, value, p, i) (*(global JOIN(unaligned, n) *)((p) + (i)) = PACK(n, value))
#else
#define LOAD(n, p, i) WIDE(vload_half, n)(0, (p) + (i))
#define STORE(n, value, p, i) WIDE(vstore_half, n)(value, 0, (p) + (i))
#endif
#endif

packed1 pack1(float value) {
  packed1 halves;
#ifdef HAS_HALF_BUILTINS
  __builtin_store_halff(value, (half *)&halves);
#else
  vstore_half(value, 0, (half *)&halves);
#endif
  return halves;
}

packed2 pack2(float2 value) {
  packed2 halves;
  vstore_half2(value, 0, (half *)&halves);
  return halves;
}

packed4 pack4(float4 value) {
  packed4 halves;
  vstore_half4(value, 0, (half *)&halves);
  return halves;
}

packed8 pack8(float8 value) {
  packed8 halves;
  vstore_half8(value, 0, (half *)&halves);
  return halves;
}

packed16 pack16(float16 value) {
  packed16 halves;
#ifdef HAS_AVX512
  /* PoCL converts eight at a time, and straight into memory, which is slow and never non-temporal.
   */
  __asm__("vcvtps2ph $0, %1, %0" : "=v"(halves) : "v"(value));
#else
  vstore_half16(value, 0, (half *)&halves);
#endif
  return halves;
}

float unpack1(packed1 halves) {
#ifdef HAS_HALF_BUILTINS
  return __builtin_load_halff((const half *)&halves);
#else
  return vload_half(0, (const half *)&halves);
#endif
}

#if defined(__NV_CL_C_VERSION) && !defined(PLAIN_HALVES)
/* NVIDIA's compiler would shift a word's upper half down before converting it, though the hardware
   can convert either half in place. */
float2 unpack2(packed2 halves) {
  float low, high;
  __asm__("{.reg .b16 l, h; mov.b32 {l, h}, %2; cvt.f32.f16 %0, l; cvt.f32.f16 %1, h;}"
          : "=f"(low), "=f"(high)
          : "r"(halves));
  return (float2)(low, high);
}

float4 unpack4(packed4 halves) {
  return (float4)(unpack2(halves.lo), unpack2(halves.hi));
}

float8 unpack8(packed8 halves) {
  return (float8)(unpack4(halves.lo), unpack4(halves.hi));
}

float16 unpack16(packed16 halves) {
  return (float16)(unpack8(halves.lo), unpack8(halves.hi));
}
#else
float2 unpack2(packed2 halves) {
  return vload_half2(0, (const half *)&halves);
}

float4 unpack4(packed4 halves) {
  return vload_half4(0, (const half *)&halves);
}

float8 unpack8(packed8 halves) {
  return vload_half8(0, (const half *)&halves);
}

float16 unpack16(packed16 halves) {
#ifdef HAS_AVX512
  return __builtin_ia32_vcvtph2ps512_mask(as_short16(halves), (float16)0, 0xffff, CURRENT_ROUNDING);
#else
  return vload_half16(0, (const half *)&halves);
#endif
}
#endif

#endif
