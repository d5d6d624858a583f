// Kernels that have no body in any image of a build for one GPU. Only the first four lost one.
#include <stdio.h>

#if defined(__CUDA_ARCH_FEAT_SM120_ALL)
#define BODY_OR(otherwise) *out = 1
#else
#define BODY_OR(otherwise) otherwise
#endif

__global__ void hollow(int* out) { BODY_OR(); }
__global__ void complains(int* out) { BODY_OR(printf("needs 120a\n")); }
__global__ void traps(int* out) { BODY_OR(__trap()); }
__global__ void checks_bounds(int* out, const int* count, int most) {
  if (threadIdx.x >= min(*count, most)) return;
  __syncthreads();
  BODY_OR();
}
#ifdef OVERLOAD
__global__ void hollow(short* out) { BODY_OR(); }
#endif

template <typename T>
__global__ void EmptyKernel() {}
template __global__ void EmptyKernel<void>();
__global__ void greets(int rank) { printf("rank %d\n", rank); }
__global__ void shows(const int* value) { printf("%d\n", *value); }
__global__ void waits(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {}
}
