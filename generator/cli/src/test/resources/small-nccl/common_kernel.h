// The copy routine of the SIMPLE protocol. Its templates pass their arguments to one plain loop, so they compile fast.
#pragma once
#include "reduce_kernel.h"

struct Loop { int op, type, size, unroll, pack, multicastSrcs, multicastDsts, scaledSrcs; };

// Takes whole rounds of a warp's packs; a loop that isn't unrolled also takes the whole packs that are left.
__device__ __noinline__ inline void runLoop(Loop loop, int thread, int nThreads, uint64_t arg, const uint64_t* scalars,
                                            bool divides, int nSrcs, void** srcs, int nDsts, void** dsts, int& done,
                                            int& left) {
  if (thread >= nThreads || nThreads % WARP_SIZE != 0) __trap();
  int end = done + left - left % (loop.unroll == 1 ? loop.pack : loop.unroll * WARP_SIZE * loop.pack);
  for (int pack = done + thread * loop.pack; pack < end && !polling; pack += nThreads * loop.pack) {
    for (int at = pack; at < pack + loop.pack; at += loop.size) {
      uint64_t result = 0;
      for (int s = 0; s < nSrcs; s++) {
        // A GPU faults on a pack that is not aligned.
        if ((uintptr_t(srcs[s]) + pack) % loop.pack != 0) __trap();
        uint64_t value = 0;
        for (int i = 0; i < loop.size; i++) value |= uint64_t(((uint8_t*)srcs[s])[at + i]) << 8 * i;
        if (s < loop.multicastSrcs) value = loadedFromSwitch(loop.op, loop.type, value);
        else if (s < loop.scaledSrcs) value = scaled(loop.op, loop.type, scalars ? scalars[s] : arg, value);
        result = s == 0 ? value : combined(loop.op, loop.type, arg, result, value);
      }
      if (divides) result = divided(loop.op, loop.type, arg, result);
      for (int d = 0; d < nDsts; d++) {
        if ((uintptr_t(dsts[d]) + pack) % loop.pack != 0) __trap();
        uint64_t value = d < loop.multicastDsts ? storedToSwitch(result) : result;
        for (int i = 0; i < loop.size; i++) ((uint8_t*)dsts[d])[at + i] = value >> 8 * i;
      }
    }
  }
  left -= end - done;
  done = end;
}

template <class Fn, class T, int Unroll, int Pack, int MulticastSrcs, int MinSrcs, int MaxSrcs, int MulticastDsts,
          int MinDsts, int MaxDsts, int ScaledSrcs, class Source, class Target>
__device__ void reduceCopyPacks(int nThreads, int& thread, uint64_t arg, SCALARS(uint64_t* scalars) bool divides,
                                int nSrcs, Source const& source, int nDsts, Target const& target, int& done, int& left) {
  void *srcs[4], *dsts[4];
  nSrcs = max(MinSrcs, min(nSrcs, MaxSrcs));
  nDsts = max(MinDsts, min(nDsts, MaxDsts));
  for (int s = 0; s < nSrcs; s++) srcs[s] = source(s);
  for (int d = 0; d < nDsts; d++) dsts[d] = target(d);
  const uint64_t* given[] = {SCALARS(scalars) nullptr};
  runLoop({Fn::op, Fn::type, sizeof(T), Unroll, Pack, MulticastSrcs, MulticastDsts, ScaledSrcs}, thread, nThreads, arg,
          given[0], divides, nSrcs, srcs, nDsts, dsts, done, left);
}

struct PointerAt {
  void** pointers;
  __device__ void* operator()(int i) const { return pointers[i]; }
};
__device__ inline PointerAt asFunction(void** pointers) { return {pointers}; }
__device__ inline PointerAt asFunction(PointerAt function) { return function; }

template <int Unroll, class Fn, class T, int MulticastSrcs, int MinSrcs, int MaxSrcs, int MulticastDsts, int MinDsts,
          int MaxDsts, int ScaledSrcs, class Sources, class Targets>
__device__ void reduceCopy(int thread, int nThreads, uint64_t arg, SCALARS(uint64_t* scalars) bool divides, int nSrcs,
                           Sources srcs, int nDsts, Targets dsts, int count) {
  if (MulticastSrcs && !LoadMultimem_BigPackSize<Fn>::BigPackSize) __trap();
  int done = 0, left = count * sizeof(T);
  reduceCopyPacks<Fn, T, 1, sizeof(T), MulticastSrcs, MinSrcs, MaxSrcs, MulticastDsts, MinDsts, MaxDsts, ScaledSrcs>(
      nThreads, thread, arg, SCALARS(scalars) divides, nSrcs, asFunction(srcs), nDsts, asFunction(dsts), done, left);
}
