// Each loop and call leaves a mark in the PTX, so a test can count its copies.
#include "primitives.h"

__device__ void scatterAndGather(int peers, char* data) {
  FanAsymmetric<0, 32> scatter(0, peers);
#pragma unroll
  for (int peer = 0; peer < scatter.nsend(); peer++) asm volatile("// scatter %0" ::"r"(peer));
  FanAsymmetric<32, 0> gather(peers, 0);
#pragma unroll
  for (int peer = 0; peer < gather.nrecv(); peer++) asm volatile("// gather %0" ::"r"(peer));
  FanAsymmetric<3, 1> tree(peers, 1);
#pragma unroll
  for (int peer = 0; peer < tree.nrecv(); peer++) asm volatile("// tree %0" ::"r"(peer));

  ncclNetDeviceUnpackInner(0, 0, 0, 0, 0, data, 0, 0);
  ncclNetDeviceUnpackInner(0, 0, 0, 0, 1, data + 1, 0, 0);
}
