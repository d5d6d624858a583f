// The shape of an NCCL library that ONLY_FUNCS cut down to one function.
extern const char version[] = "NCCL version 2.30.7+cuda13.0";
#ifdef RECORD
extern const char mode[] = "kernelgen build: version " RECORD;
extern const char only[] = "kernelgen build: only coll=SendRecv";
#endif

__device__ int result;
__device__ void ncclDevFunc_SendRecv() { result = 1; }
__device__ void ncclDevFunc_Nop() {}
__device__ void (*const ncclDevFuncTable[])() = {
    ncclDevFunc_SendRecv,
#ifndef RECORD
    ncclDevFunc_Nop,
#endif
    nullptr};

__global__ void ncclDevKernel_Generic(int id) { ncclDevFuncTable[id](); }

// The host never picks this one before sm_90.
__global__ void ncclSymkDevKernel_AllGather_STMC() {
#if __CUDA_ARCH__ >= 900
  result = 1;
#endif
}
