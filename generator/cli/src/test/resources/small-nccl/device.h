// A small library with the names and the shape of NCCL's device code, for nvcc or, after cpu.h, for g++.
#pragma once
#include <stdint.h>

#include <type_traits>

#ifdef __NVCC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>
#endif
#ifdef __CUDACC__
// Some toolkits' libcu++ defines __device__ variables, which both of nvcc's passes must see.
#include <cuda/atomic>
constexpr bool polling = false;
#endif

enum ncclFunc_t {
  ncclFuncBroadcast, ncclFuncReduce, ncclFuncAllGather, ncclFuncReduceScatter, ncclFuncAllReduce, ncclFuncSendRecv,
  ncclFuncAllGatherV
};
enum {
  NCCL_ALGO_TREE, NCCL_ALGO_RING, NCCL_ALGO_COLLNET_DIRECT, NCCL_ALGO_COLLNET_CHAIN, NCCL_ALGO_NVLS,
  NCCL_ALGO_NVLS_TREE, NCCL_ALGO_PAT
};
enum { NCCL_PROTO_LL, NCCL_PROTO_LL128, NCCL_PROTO_SIMPLE };
enum Op { sum, product, minMax, preMulSum, sumPostDiv, noOp };
enum Type { i8, u8, i32, u32, i64, u64, f16, f32, f64, bf16, f8e4m3, f8e5m2 };

#define WARP_SIZE 32
#define COLL_UNROLL 2
#define NCCL_GRID_CONSTANT

// Before 2.29, a copy takes a scalar for each source.
#ifdef SCALAR_FOR_EACH_SOURCE
#define SCALARS(x) x,
#define MOST_SCALED 3
#else
#define SCALARS(x)
#define MOST_SCALED 1
#endif

// The kinds of copy that algorithms ask for, with reduceCopy's arguments: how many sources are multicast, the
// fewest and the most sources, the same for the targets, and how many sources are scaled.
#define SHAPES(X) \
  X(forward, 0, 1, 1, 0, 1, 3, 0) \
  X(scaleAndSend, 0, 1, 1, 0, 1, 1, 1) \
  X(combine, 0, 2, 4, 0, 1, 3, 0) \
  X(scaleAndCombine, 0, 1, 3, 0, 0, 2, 1) \
  X(scaleEach, 0, 1, 3, 0, 1, 1, MOST_SCALED) \
  X(loadFromSwitch, 1, 1, 2, 0, 1, 1, 1) \
  X(storeToSwitch, 0, 1, 1, 1, 1, 2, 0) \
  X(throughSwitch, 1, 1, 1, 1, 1, 1, 0)
#define SHAPE_NAME(name, ...) name,
enum Shape { SHAPES(SHAPE_NAME) };

struct Work {
  Shape shape;
  uint64_t arg, scalars[4];
  bool argIsPointer, divides, givesFunctions;
  int nThreads, nSrcs, nDsts, count;
  void *srcs[4], *dsts[3];
};

// A function reports what it was compiled for.
struct Ran { int coll, algo, proto, bytes; };

struct ncclDevKernelArgs4K {
  int funcId;
  Work* work;
  Ran* ran;
};
