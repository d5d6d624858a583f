#include "common.h"

__device__ ncclDevKernelArgs4K ncclShmem;

__global__ void ncclDevKernel_Generic(ncclDevKernelArgs4K const args) {
  ncclShmem = args;
  ncclDevFuncTable[args.funcId]();
}
