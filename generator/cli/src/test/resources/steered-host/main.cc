// The rest of the host, which is compiled without steer.h, and a driver with these commands:
//   calls BYTES        prints "CALL | WISH | RESULT" for every call of that size, and every kernel that NCCL may want
//   refuse             prints the state that a refused call leaves, alone and in a group
//   windows            prints where calls that copy engines may run are sent
//   start VERSION GPU  prints what this rank sends to a peer of that version, the result, and whether NVLS is on
#include <cstring>
#include <string>
#include <vector>

#include "host.h"

Wish wish;
const char* queuedFor;
int ncclGroupDepth, peersVersion, sentVersion;
ncclResult_t ncclGroupError;
ncclComm* ncclGroupCommPreconnectHead;
extern int const ncclDevFuncRowToId[];

const char* ncclFuncToString(ncclFunc_t coll) {
  return (const char*[]){"Broadcast", "Reduce", "AllGather", "ReduceScatter", "AllReduce", "SendRecv", "Send"}[coll];
}
static const char* algoName(int algo) {
  return (const char*[]){"TREE", "RING", "COLLNET_DIRECT", "COLLNET_CHAIN", "NVLS", "NVLS_TREE", "PAT"}[algo];
}
static const char* protoName(int proto) { return (const char*[]){"LL", "LL128", "SIMPLE"}[proto]; }
int ncclTypeSize(ncclDataType_t type) { return "114488248211"[type] - '0'; }
int64_t ncclParamEnqueueRearchEnable() { return wish.otherQueue; }

static bool reduces(int coll) { return coll == ncclFuncAllReduce || coll == ncclFuncReduce || coll == ncclFuncReduceScatter; }

// The rows stand in blocks, one for each collective, after SendRecv's.
int ncclDevFuncId(int coll, int devOp, int type, int algo, int proto) {
  static const struct { int coll; const char* algos; } blocks[] = {
      {ncclFuncAllGather, "1246"},   {ncclFuncBroadcast, "1"}, {ncclFuncAllGatherV, NCCL_VERSION_CODE < 22900 ? "" : "1"},
      {ncclFuncAllReduce, "012345"}, {ncclFuncReduce, "1"},    {ncclFuncReduceScatter, "1246"}};
  int row = 1;
  for (auto& block : blocks) {
    int width = strlen(block.algos) * NCCL_NUM_PROTOCOLS;
    const char* place = coll == ncclFuncAllGatherV ? block.algos : strchr(block.algos, '0' + algo);
    if (block.coll == coll) {
      row += reduces(coll) ? (devOp * ncclNumTypes + type) * width : 0;
      return place == nullptr ? -1 : ncclDevFuncRowToId[row + (place - block.algos) * NCCL_NUM_PROTOCOLS + proto];
    }
    row += width * (reduces(block.coll) ? ncclNumDevRedOps * ncclNumTypes : 1);
  }
  return ncclDevFuncRowToId[0];
}

ncclResult_t ArgsCheck(ncclInfo*) { return ncclSuccess; }

ncclResult_t bootstrapAllGather(void*, void* data, int) {
  ncclPeerInfo* peers = (ncclPeerInfo*)data;
  sentVersion = peers[0].version;
  peers[1] = {peersVersion};
  return ncclSuccess;
}

ncclResult_t ncclNvlsInit(ncclComm* comm) {
  comm->nvlsSupport = comm->nvlsChannels = 1;
  return ncclSuccess;
}

// A buffer is null, or is its own window.
ncclResult_t ncclDevrFindWindow(ncclComm*, const void* buffer, ncclDevrWindow** window) {
  *window = (ncclDevrWindow*)buffer;
  return ncclSuccess;
}

ncclResult_t ncclSymPickKernel(ncclComm*, ncclFunc_t, int, ncclDataType_t, size_t, float*, ncclSymKernelId* id, int*, int*) {
  *id = ncclSymKernelId(wish.symmetricId);
  return ncclSuccess;
}

ncclResult_t ncclMakeSymmetricTaskList(ncclComm* comm, ncclTaskColl* task, TaskQueue* symmetric, ncclTaskColl** ordinary) {
  if (task->opHost == ncclAvg) task->opDev.op = ncclDevSumPostDiv;
  task->devFuncId = wish.symmetricId;
  symmetric->only = task;
  comm->planner.nTasksColl--;
  *ordinary = nullptr;
  return ncclSuccess;
}

static ncclComm comm = {0, 2, 90};
static size_t bytes;

// "function ID", "symmetric" or "error CODE".
static std::string run(ncclTaskColl task, ncclFunc_t runsAs) {
  ncclInfo info = {task.func, task.opHost, task.datatype, bytes / ncclTypeSize(task.datatype), &comm};
  ncclResult_t result = enqueue(&info);
  bool isSymmetric = false;
  if (!result && wish.symmetricId >= 0) result = chooseSymmetric(&comm, &task, &isSymmetric);
  if (result) return "error " + std::to_string(result);
  if (isSymmetric) return "symmetric";
  return "function " + std::to_string(ncclDevFuncId(runsAs, task.opDev.op, task.datatype, wish.algo, wish.proto));
}

// A setting, a tuner or a plugin can leave NCCL with any one algorithm and protocol.
static void sweep(const ncclTaskColl& task, ncclFunc_t runsAs, const std::string& call) {
  for (int algo = 0; algo < NCCL_NUM_ALGORITHMS; algo++) {
    if ((algo == NCCL_ALGO_NVLS || algo == NCCL_ALGO_NVLS_TREE) && !comm.nvlsSupport) continue;
    if (runsAs == ncclFuncAllGatherV && algo != NCCL_ALGO_RING) continue;
    for (int proto = 0; proto < NCCL_NUM_PROTOCOLS; proto++) {
      if (ncclDevFuncId(runsAs, task.opDev.op, task.datatype, algo, proto) < 0) continue;
      wish = {algo, proto, -1};
      printf("%s | %s %s | %s\n", call.c_str(), algoName(algo), protoName(proto), run(task, runsAs).c_str());
    }
  }
}

static void sweepSymmetric(const ncclTaskColl& task, const std::string& call) {
  static const std::vector<std::string> names = {SYMMETRIC_NAMES};
  bool averages = task.opHost == ncclAvg && NCCL_VERSION_CODE >= 23000;
  bool floats = task.datatype >= ncclFloat16 && task.datatype != ncclFloat64;
  if (reduces(task.func) && !(floats && (task.opHost == ncclSum || averages))) return;
  for (size_t id = 0; id < names.size(); id++) {
    if (names[id].find(std::string(ncclFuncToString(task.func)) + "_") != 0) continue;
    wish = {NCCL_ALGO_RING, NCCL_PROTO_SIMPLE, int(id)};
    printf("%s | RING SIMPLE %s | %s\n", call.c_str(), names[id].c_str(), run(task, task.func).c_str());
  }
}

static void calls() {
  const char* ops[] = {"sum", "prod", "max", "min", "avg", "premulsum"};
  const char* types[] = {"i8", "u8", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "bf16", "f8e4m3", "f8e5m2"};
  // A peer with the same library sends the same number.
  start(&comm);
  peersVersion = sentVersion;
  start(&comm);
  sweep({nullptr, ncclFuncSend}, ncclFuncSendRecv, "SendRecv");
  if (NCCL_VERSION_CODE >= 22900) sweep({nullptr, ncclFuncBroadcast}, ncclFuncAllGatherV, "AllGatherV");
  for (int coll = 0; coll < NCCL_NUM_FUNCTIONS; coll++) {
    for (int op = 0; op <= (reduces(coll) ? usersOwnOp : 0); op++) {
      for (int type = 0; type < (reduces(coll) ? ncclNumTypes : 1); type++) {
        int devOps[] = {0, 1, 2, 2, type < ncclFloat16 ? ncclDevSumPostDiv : ncclDevPreMulSum, ncclDevPreMulSum};
        ncclTaskColl task = {nullptr, ncclFunc_t(coll), ncclRedOp_t(op), {devOps[op]}, ncclDataType_t(type)};
        std::string call = ncclFuncToString(task.func) + (reduces(coll) ? std::string(" ") + ops[op] + " " + types[type] : "");
        sweep(task, task.func, call);
        sweepSymmetric(task, call);
      }
    }
  }
}

static void refuse() {
  ncclInfo product = {ncclFuncAllReduce, ncclProd, ncclInt8, 1, &comm};
  int result = enqueue(&product);
  printf("alone: result %d, communicator %d\n", result, comm.asyncError);
  ncclChannelPeer peer = {};
  peer.send[1].hasSeen = comm.connectSend[1] = ncclGroupDepth = 1;
  comm.channels[0].peers[1] = &peer;
  ncclGroupCommPreconnectHead = &comm;
  result = enqueue(&product);
  printf("in a group: result %d, group %d, connection %d\n", result, ncclGroupError, peer.send[1].hasSeen);
  comm.nRanks = 1;
  printf("one rank: result %d\n", enqueue(&product));
}

static void window(const char* what, ncclFunc_t coll, void* buffer) {
  ncclInfo info = {coll, ncclSum, ncclInt8, 1, &comm, buffer, buffer};
  int result = enqueue(&info);
  printf("%s: result %d, queued for %s\n", what, result, queuedFor);
}

static void windows() {
  ncclDevrWindow registered;
  for (ncclFunc_t coll : {ncclFuncAllGather, ncclFuncAlltoAll}) {
    wish.copyEngines = true;
    window("with copy engines", coll, &registered);
    window("outside windows", coll, nullptr);
    wish.copyEngines = false;
    window("without copy engines", coll, &registered);
  }
  wish.copyEngines = true;
  window("a reduction", ncclFuncAllReduce, &registered);
  wish.otherQueue = NCCL_VERSION_CODE >= 23100;
  if (wish.otherQueue) window("past the hooks", ncclFuncAllGather, &registered);
}

int main(int, char** argv) {
  if (!strcmp(argv[1], "calls")) bytes = atoi(argv[2]), calls();
  if (!strcmp(argv[1], "windows")) windows();
  if (!strcmp(argv[1], "refuse")) refuse();
  if (!strcmp(argv[1], "start")) {
    peersVersion = atoi(argv[2]);
    comm.compCap = atoi(argv[3]);
    int result = start(&comm);
    printf("%d %d %s\n", sentVersion, result, comm.nvlsSupport || comm.nvlsChannels ? "nvls" : "plain");
  }
}
