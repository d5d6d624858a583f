// The two pieces of NCCL that the packed layout's hints name.
#pragma once
#include <type_traits>

template <int Recv, int Send> struct FanAsymmetric {
  static constexpr int MaxRecv = Recv, MaxSend = Send;
  int sources, targets;
  __device__ FanAsymmetric(int from, int to) : sources(from), targets(to) {}
  __device__ int nrecv() const { return sources; }
  __device__ int nsend() const { return targets; }
};

inline __device__ void ncclNetDeviceUnpackInner(int, int, int, int, int, void* data, int, uint64_t) {
  asm volatile("// unpack %0" ::"l"(data) : "memory");
}
