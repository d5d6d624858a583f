// Arithmetic on one element, in which each step leaves a mark of its reduction and type, and the order of the
// operands matters. Real sums would hide a mix-up of two types, or of two sources.
#pragma once
#include "device.h"

// Only a switch that compares tells a signed type from an unsigned one.
__device__ inline int withoutSign(int type) { return type <= u64 ? type | 1 : type; }

__device__ inline uint64_t combined(int op, int type, uint64_t arg, uint64_t a, uint64_t b) {
  int combiner = op == preMulSum || op == sumPostDiv ? sum : op;
  return 3 * a + 5 * b + 12 * combiner + withoutSign(type) + (op == minMax ? arg : 0);
}

__device__ inline uint64_t scaled(int op, int type, uint64_t scalar, uint64_t a) {
  return op == preMulSum ? 7 * a + scalar + withoutSign(type) : a;
}

__device__ inline uint64_t divided(int op, int type, uint64_t arg, uint64_t a) {
  return op == sumPostDiv ? 9 * a + arg + withoutSign(type) : a;
}

__device__ inline uint64_t loadedFromSwitch(int op, int type, uint64_t a) {
  return 11 * a + 12 * op + (op == minMax ? type : withoutSign(type));
}

__device__ inline uint64_t storedToSwitch(uint64_t a) { return 13 * a + 1; }
