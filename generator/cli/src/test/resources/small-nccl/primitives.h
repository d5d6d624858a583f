// What every algorithm does with its work: SIMPLE makes one copy, and the other protocols go word by word.
#pragma once
#include "common.h"
#include "common_kernel.h"

template <int Recv, int Send> struct FanAsymmetric;

template <class T, class Fn> __device__ __noinline__ void moveData(std::true_type, Work& work, uint64_t arg) {
  int thread = threadIdx.x;
  if (work.givesFunctions) {
    return reduceCopy<COLL_UNROLL, Fn, T, 0, 1, 3, 0, 0, 2, 1>(thread, work.nThreads, arg, SCALARS(work.scalars)
        work.divides, work.nSrcs, PointerAt{work.srcs}, work.nDsts, PointerAt{work.dsts}, work.count);
  }
  switch (work.shape) {
#define COPY(name, ...) \
  case name: \
    return reduceCopy<COLL_UNROLL, Fn, T, __VA_ARGS__>(thread, work.nThreads, arg, SCALARS(work.scalars) work.divides, \
                                                       work.nSrcs, work.srcs, work.nDsts, work.dsts, work.count);
    SHAPES(COPY)
  }
}

template <class T, class Fn> __device__ __noinline__ void moveData(std::false_type, Work& work, uint64_t arg) {
  Fn fn(arg);
  for (int at = threadIdx.x; at < work.count * int(sizeof(T)) / 8; at += work.nThreads) {
    uint64_t word = applyPreOp(fn, ((uint64_t*)work.srcs[0])[at]);
    for (int s = 1; s < work.nSrcs; s++) word = applyReduce(fn, word, ((uint64_t*)work.srcs[s])[at]);
    for (int d = 0; d < work.nDsts; d++) ((uint64_t*)work.dsts[d])[at] = work.divides ? applyPostOp(fn, word) : word;
  }
}

// As in NCCL, several collectives' headers may define a function of one name.
#define COLLECTIVE(coll, function) \
  template <class T, class Fn, int Proto> __device__ void function(Work& work, uint64_t arg) { \
    moveData<T, Fn>(std::integral_constant<bool, Proto == NCCL_PROTO_SIMPLE>(), work, arg); \
  } \
  template <class T, class Fn, int Proto> struct RunWorkColl<coll, T, Fn, Proto> { \
    __device__ static void run(Work& work, uint64_t arg) { function<T, Fn, Proto>(work, arg); } \
  };
