#pragma once
#include "device.h"

typedef void (*ncclDevFuncPtr_t)();
extern __device__ ncclDevFuncPtr_t const ncclDevFuncTable[];
struct ncclShmemData { int funcId; int* ran; };
extern __device__ ncclShmemData ncclShmem;

#define DEFINE_ncclDevFunc(name, ...) \
  __device__ void ncclDevFunc_##name() { *ncclShmem.ran = 1; }
#define DEFINE_ncclDevKernel(name, ...) \
  __global__ void ncclDevKernel_##name(ncclDevKernelArgs4K const) { ncclDevFuncTable[ncclShmem.funcId](); }
#define DEFINE_ncclDevKernel_nop(name, ...) \
  __global__ void ncclDevKernel_##name(ncclDevKernelArgs4K const) {}
