// A small host program with the names and the control flow that steer.h hooks into, and no GPU.
// NCCL_VERSION_CODE says which release it imitates. The test writes NCCL's header names, each
// including this one, and release.h.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "release.h"

#ifdef __NVCC__
#include <cuda/atomic>
#include <cuda_runtime.h>
#else
// A kernel is only ever named here, never launched.
#define __global__ __attribute__((weak))
#define CUDART_VERSION 13000
#endif
struct ncclDevKernelArgs4K {};
struct ncclSymDevArgs {};
struct ncclSymkDevWorkArgs4K {};

enum ncclResult_t { ncclSuccess, ncclInternalError = 3, ncclInvalidUsage = 5 };
enum ncclRedOp_t { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, usersOwnOp };
enum ncclDevRedOp_t { ncclDevSum, ncclDevProd, ncclDevMinMax, ncclDevPreMulSum, ncclDevSumPostDiv, ncclNumDevRedOps };
enum ncclDataType_t {
  ncclInt8, ncclUint8, ncclInt32, ncclUint32, ncclInt64, ncclUint64,
  ncclFloat16, ncclFloat32, ncclFloat64, ncclBfloat16, ncclFloat8e4m3, ncclFloat8e5m2, ncclNumTypes
};
enum ncclFunc_t {
  ncclFuncBroadcast, ncclFuncReduce, ncclFuncAllGather, ncclFuncReduceScatter, ncclFuncAllReduce, ncclFuncSendRecv,
  ncclFuncSend, ncclFuncRecv, ncclFuncAlltoAll, ncclFuncScatter, ncclFuncGather, ncclFuncAllGatherV, ncclNumFuncs
};
enum { NCCL_ALGO_RING = 1, NCCL_ALGO_NVLS = 4, NCCL_ALGO_NVLS_TREE, NCCL_NUM_ALGORITHMS = 7 };
enum { NCCL_PROTO_LL, NCCL_PROTO_SIMPLE = 2, NCCL_NUM_PROTOCOLS };
#define NCCL_NUM_FUNCTIONS 5
#define MAXCHANNELS 2
enum ncclSymKernelId { SYMMETRIC_IDS(ncclSymKernelId_) ncclSymKernelId_Count };
enum ncclSymkKernelId { SYMMETRIC_IDS(ncclSymkKernelId_) ncclSymkKernelId_Count };

enum { NCCL_LOG_VERSION, NCCL_LOG_WARN, NCCL_LOG_INFO, ncclDebugLevel = NCCL_LOG_INFO };
#define LOG(level, ...) (fputs(level " ", stderr), fprintf(stderr, __VA_ARGS__), fputs("\n", stderr))
#define VERSION(...) LOG("VERSION", __VA_ARGS__)
#define WARN(...) LOG("WARN", __VA_ARGS__)
#define INFO(flags, ...) LOG("INFO", __VA_ARGS__)
#define NCCLCHECK(call) do { if (ncclResult_t failure = call) return failure; } while (0)

struct ncclDevRedOpFull { int op; };
struct ncclTaskColl {
  ncclTaskColl* next;
  ncclFunc_t func;
  ncclRedOp_t opHost;
  ncclDevRedOpFull opDev;
  ncclDataType_t datatype;
  int devFuncId;
};
struct ncclPeerInfo { int version; };
struct ncclChannelPeer { struct { int hasSeen; } send[2], recv[2]; };
struct ncclComm {
  int rank, nRanks, compCap, nvlsSupport, nvlsChannels;
  struct { int nTasksColl; } planner;
  ncclComm* preconnectNext;
  uint64_t connectSend[2], connectRecv[2];
  struct { ncclChannelPeer* peers[2]; } channels[MAXCHANNELS];
  ncclResult_t asyncError;
};
struct ncclInfo {
  ncclFunc_t coll;
  ncclRedOp_t op;
  ncclDataType_t datatype;
  size_t count;
  ncclComm* comm;
  void *sendbuff, *recvbuff;
};
struct ncclDevrWindow {};

struct TaskQueue { ncclTaskColl* only; };
inline void ncclIntruQueueConstruct(TaskQueue* queue) { queue->only = nullptr; }
inline bool ncclIntruQueueEmpty(TaskQueue* queue) { return queue->only == nullptr; }
inline void ncclIntruQueueEnqueue(TaskQueue* queue, ncclTaskColl* task) { queue->only = task; }
inline ncclTaskColl* ncclIntruQueueDequeue(TaskQueue* queue) {
  ncclTaskColl* task = queue->only;
  queue->only = nullptr;
  return task;
}

struct ncclTuningInput_t { ncclComm* comm; int devRedOp; ncclDataType_t datatype; };
struct ncclTuningResult_t { int symKernelId; };

// What the machine, the user's settings and a plugin would have NCCL choose.
struct Wish {
  int algo, proto, symmetricId;
  bool copyEngines, otherQueue;
};
extern Wish wish;
// Where the last call went.
extern const char* queuedFor;
extern int ncclGroupDepth, peersVersion, sentVersion;
extern ncclResult_t ncclGroupError;
extern ncclComm* ncclGroupCommPreconnectHead;

const char* ncclFuncToString(ncclFunc_t);
int ncclTypeSize(ncclDataType_t);
int ncclDevFuncId(int coll, int devOp, int type, int algo, int proto);
int64_t ncclParamEnqueueRearchEnable();
ncclResult_t ArgsCheck(ncclInfo*);
ncclResult_t bootstrapAllGather(void* state, void* data, int size);
ncclResult_t ncclNvlsInit(ncclComm*);
ncclResult_t ncclDevrFindWindow(ncclComm*, const void* buffer, ncclDevrWindow**);
ncclResult_t ncclSymPickKernel(ncclComm*, ncclFunc_t, int, ncclDataType_t, size_t, float*, ncclSymKernelId*, int*, int*);
ncclResult_t ncclMakeSymmetricTaskList(ncclComm*, ncclTaskColl*, TaskQueue* symmetric, ncclTaskColl** ordinary);

ncclResult_t start(ncclComm*);
ncclResult_t enqueue(ncclInfo*);
ncclResult_t chooseSymmetric(ncclComm*, ncclTaskColl*, bool* isSymmetric);
