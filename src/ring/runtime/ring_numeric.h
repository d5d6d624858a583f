// The reductions, the same on the host and on the device.
#pragma once

#include <cmath>
#include <cstring>

#include "ring.h"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define RING_HOST_DEVICE __host__ __device__
#else
#define RING_HOST_DEVICE
#endif

namespace ring::detail {

template <class To, class From>
RING_HOST_DEVICE To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// 16-bit floats are computed as floats, which are wide enough that rounding twice is harmless.
template <class T>
RING_HOST_DEVICE T widen(T value) {
  return value;
}

RING_HOST_DEVICE inline float widen(BFloat16 value) {
  return bits_as<float>(uint32_t{value.bits} << 16);
}

RING_HOST_DEVICE inline float widen(Half value) {
#ifdef __CUDA_ARCH__
  return __half2float(__ushort_as_half(value.bits));
#else
  const uint32_t rest = value.bits & 0x7fffu;
  const float magnitude = rest < 0x400    ? static_cast<float>(rest) * 0x1p-24f
                          : rest < 0x7c00 ? bits_as<float>((rest << 13) + (112u << 23))
                                          : bits_as<float>((rest << 13) | 0x7f800000u);
  return value.bits & 0x8000 ? -magnitude : magnitude;
#endif
}

// Drops the low bits, rounding to the nearest value and ties to even.
inline uint32_t round_off(uint32_t value, int bits) {
  return (value + (1u << (bits - 1)) - 1 + (value >> bits & 1)) >> bits;
}

template <class T>
RING_HOST_DEVICE T narrow(decltype(widen(T{})) value) {
  return value;
}

template <>
RING_HOST_DEVICE inline BFloat16 narrow<BFloat16>(float value) {
#ifdef __CUDA_ARCH__
  return {__bfloat16_as_ushort(__float2bfloat16_rn(value))};
#else
  return {
      static_cast<uint16_t>(std::isnan(value) ? 0x7fff : round_off(bits_as<uint32_t>(value), 16))};
#endif
}

template <>
RING_HOST_DEVICE inline Half narrow<Half>(float value) {
#ifdef __CUDA_ARCH__
  return {__half_as_ushort(__float2half_rn(value))};
#else
  const float magnitude = std::fabs(value);
  const uint32_t rest = std::isnan(value)      ? 0x7fff
                        : magnitude >= 65520.f ? 0x7c00
                        : magnitude >= 0x1p-14f
                            ? round_off(bits_as<uint32_t>(magnitude) - (112u << 23), 13)
                            : static_cast<uint32_t>(std::nearbyint(magnitude * 0x1p24f));
  return {static_cast<uint16_t>((std::signbit(value) ? 0x8000 : 0) | rest)};
#endif
}

// Integers wrap round, and a NaN on any rank gives a NaN.
template <Reduction op, class T>
RING_HOST_DEVICE T combine(T left, T right) {
  const auto a = widen(left);
  const auto b = widen(right);
  if constexpr (op == Reduction::min) {
    return a < b || a != a ? left : right;
  } else if constexpr (op == Reduction::max) {
    return a > b || a != a ? left : right;
  } else if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<T>(op == Reduction::sum ? Unsigned(a) + Unsigned(b)
                                               : Unsigned(a) * Unsigned(b));
  } else {
    return narrow<T>(op == Reduction::sum ? a + b : a * b);
  }
}

// Calls `function` with a value of the C++ type that holds `type`.
template <class Function>
auto with_type(Type type, Function function) {
  switch (type) {
    case Type::i32: return function(int32_t{});
    case Type::i64: return function(int64_t{});
    case Type::f16: return function(Half{});
    case Type::bf16: return function(BFloat16{});
    case Type::f32: return function(float{});
    default: return function(double{});
  }
}

inline size_t size_of(Type type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

}  // namespace ring::detail
