// The least of NCCL's interface that the generated sources need.
#pragma once
#include <cuda_runtime.h>
#include <stdint.h>

enum ncclDevRedOp_t { ncclDevSum, ncclDevProd, ncclDevMinMax, ncclDevPreMulSum, ncclDevSumPostDiv };
enum ncclDataType_t {
  ncclInt8, ncclUint8, ncclInt32, ncclUint32, ncclInt64, ncclUint64,
  ncclFloat16, ncclFloat32, ncclFloat64, ncclBfloat16, ncclFloat8e4m3, ncclFloat8e5m2
};

struct half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
template <class T> struct FuncSum;
template <class T> struct FuncSumPostDiv;

#define NCCL_GRID_CONSTANT
#define NCCL_CUDA_ARCH_SPECIFIC (__CUDA_ARCH_SPECIFIC__ + 0)
#define NCCL_CUDA_ARCH_FAMILY_SPECIFIC (__CUDA_ARCH_FAMILY_SPECIFIC__ + 0)
#define WARN(...) (void)0

struct ncclSymDevArgs { int* ran; };
struct ncclSymkDevWorkArgs4K { ncclSymDevArgs args; };
struct ncclDevKernelArgs4K { int* ran; };
