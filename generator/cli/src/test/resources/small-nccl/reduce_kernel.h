// The reductions, and what they do to a word of eight bytes.
#pragma once
#include "marks.h"

template <class T> struct TypeOf;
#define TYPE(cxx, name) template <> struct TypeOf<cxx> { static constexpr int value = name; };
TYPE(int8_t, i8) TYPE(uint8_t, u8) TYPE(int32_t, i32) TYPE(uint32_t, u32) TYPE(int64_t, i64) TYPE(uint64_t, u64)
TYPE(half, f16) TYPE(float, f32) TYPE(double, f64) TYPE(__nv_bfloat16, bf16)
TYPE(__nv_fp8_e4m3, f8e4m3) TYPE(__nv_fp8_e5m2, f8e5m2)
// No call has this type, but a copy of two-byte words does.
TYPE(uint16_t, -1)

#define REDUCTION(name, number) \
  template <class T> struct name { \
    using EltType = T; \
    static constexpr int op = number, type = TypeOf<T>::value; \
    uint64_t arg; \
    __device__ name(uint64_t arg) : arg(arg) {} \
  };
REDUCTION(FuncSum, sum) REDUCTION(FuncProd, product) REDUCTION(FuncMinMax, minMax)
REDUCTION(FuncPreMulSum, preMulSum) REDUCTION(FuncSumPostDiv, sumPostDiv) REDUCTION(FuncCopy, noOp)

template <class Fn, int> struct Apply_PreOp { static constexpr bool IsIdentity = Fn::op != preMulSum; };
template <class Fn, int> struct Apply_PostOp { static constexpr bool IsIdentity = Fn::op != sumPostDiv; };

template <class Fn> struct LoadMultimem_BigPackSize {
  static constexpr bool wide = sizeof(typename Fn::EltType) > 1;
  static constexpr bool compares = Fn::op == minMax && Fn::type != f32 && Fn::type != f64;
  static constexpr int BigPackSize = wide && (Fn::op == sum || compares) ? 16 : 0;
};

template <class Fn> struct RedOpArg {
  static constexpr bool ArgUsed = Fn::op == preMulSum;
  __device__ static uint64_t loadArg(void* scalar) { return *static_cast<uint64_t*>(scalar); }
};

enum WordStep { combining, scaling, dividing };

__device__ __noinline__ inline uint64_t eachElement(WordStep step, int op, int type, int bytes, uint64_t arg,
                                                    uint64_t a, uint64_t b) {
  uint64_t word = 0;
  for (int shift = 0; shift < 64; shift += 8 * bytes) {
    uint64_t element = step == combining ? combined(op, type, arg, a >> shift, b >> shift)
                       : step == scaling ? scaled(op, type, arg, a >> shift)
                                         : divided(op, type, arg, a >> shift);
    word |= (element & ~uint64_t(0) >> (64 - 8 * bytes)) << shift;
  }
  return word;
}

template <class Fn, class Word> __device__ Word applyReduce(Fn fn, Word a, Word b) {
  return eachElement(combining, Fn::op, Fn::type, sizeof(typename Fn::EltType), fn.arg, a, b);
}
template <class Fn, class Word> __device__ Word applyPreOp(Fn fn, Word a) {
  return eachElement(scaling, Fn::op, Fn::type, sizeof(typename Fn::EltType), fn.arg, a, 0);
}
template <class Fn, class Word> __device__ Word applyPostOp(Fn fn, Word a) {
  return eachElement(dividing, Fn::op, Fn::type, sizeof(typename Fn::EltType), fn.arg, a, 0);
}
