// These kernels are not in this build. Each keeps its slot, and stops with a message.
struct alignas(16) KernelgenIgnoredArgs { char bytes[4096]; };
#undef NDEBUG
#include <assert.h>
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_AllReduce_AGxLL_R_sum_f8e4m3(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e4m3' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 12010
__global__ void ncclSymDevKernel_AllReduce_AGxLLMC_R_sum_f8e4m3(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e4m3' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_AllReduce_RSxLD_AGxST_sum_f8e4m3(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e4m3' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 12070
__global__ void ncclSymDevKernel_AllReduce_RSxLDMC_AGxSTMC_sum_f8e4m3(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e4m3' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_ReduceScatter_LL_sum_f8e4m3(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=ReduceScatter red=sum type=f8e4m3' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_ReduceScatter_LD_sum_f8e4m3(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=ReduceScatter red=sum type=f8e4m3' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 12070
__global__ void ncclSymDevKernel_ReduceScatter_LDMC_sum_f8e4m3(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=ReduceScatter red=sum type=f8e4m3' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_AllReduce_AGxLL_R_sum_f8e5m2(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e5m2' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 12010
__global__ void ncclSymDevKernel_AllReduce_AGxLLMC_R_sum_f8e5m2(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e5m2' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_AllReduce_RSxLD_AGxST_sum_f8e5m2(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e5m2' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 12070
__global__ void ncclSymDevKernel_AllReduce_RSxLDMC_AGxSTMC_sum_f8e5m2(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=AllReduce red=sum type=f8e5m2' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_ReduceScatter_LL_sum_f8e5m2(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=ReduceScatter red=sum type=f8e5m2' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 11080
__global__ void ncclSymDevKernel_ReduceScatter_LD_sum_f8e5m2(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=ReduceScatter red=sum type=f8e5m2' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
#if CUDART_VERSION >= 12070
__global__ void ncclSymDevKernel_ReduceScatter_LDMC_sum_f8e5m2(KernelgenIgnoredArgs const) {
  if (blockIdx.x == 0 && threadIdx.x == 0) assert(!"kernelgen: 'coll=ReduceScatter red=sum type=f8e5m2' is not in this build; add it to the selection (--only or --only-file) and rebuild");
}
#endif
