// What g++ needs to compile device code for sm_90. The threads of a block run one after another.
#pragma once
#include <stdlib.h>

#define __CUDA_ARCH__ 900
#define CUDART_VERSION 13000
#define __global__
#define __device__
#define __constant__
#define __noinline__
#define __forceinline__ inline

struct half { char bits[2]; };
struct __nv_bfloat16 { char bits[2]; };
struct __nv_fp8_e4m3 { char bits; };
struct __nv_fp8_e5m2 { char bits; };

struct Index { int x; };
extern Index threadIdx;
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline void __trap() { abort(); }

// A lane can't wait for the others, so a block runs twice: first to collect each warp's vote, then to work.
extern bool polling, votes[];
inline bool __all_sync(unsigned, bool vote) { return votes[threadIdx.x / 32] &= vote; }
