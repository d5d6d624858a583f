// Launches the function of every row of the host's table in every way, and compares it with a plain loop that knows
// only the row. It prints each row that is wrong, and how many functions ran.
#include <stdio.h>
#include <string.h>

#include <initializer_list>
#include <set>

#include "marks.h"

extern int const ncclDevFuncRowToId[];
extern void* const ncclDevKernelForFunc[];

Index threadIdx;
bool polling, votes[2];

struct Row { int id, coll, op, type, algo, proto; };
struct Limits { Shape shape; int multicastSrcs, minSrcs, maxSrcs, multicastDsts, minDsts, maxDsts, scaledSrcs; };
#define LIMITS(...) {__VA_ARGS__},
static const Limits shapes[] = {SHAPES(LIMITS)};

// More than the longest round of any loop, and a rest for each shorter one.
const int most = 2048 + 512 + 48 + 8, room = most + 24;
alignas(16) static uint8_t sources[4][room], targets[3][room], expected[3][room];
static std::set<int> functions;

static int sizeOf(const Row& row) { return "114488248211"[row.type] - '0'; }

static void expect(const Row& row, const Limits& limits, const Work& work, uint64_t arg) {
  int size = sizeOf(row);
  for (int at = 0; at < work.count * size; at += size) {
    uint64_t result = 0;
    for (int s = 0; s < work.nSrcs; s++) {
      uint64_t value = 0;
      memcpy(&value, (uint8_t*)work.srcs[s] + at, size);
      if (s < limits.multicastSrcs) value = loadedFromSwitch(row.op, row.type, value);
      if (s < limits.scaledSrcs) value = scaled(row.op, row.type, s == 0 ? arg : work.scalars[s], value);
      result = s == 0 ? value : combined(row.op, row.type, arg, result, value);
    }
    if (work.divides) result = divided(row.op, row.type, arg, result);
    for (int d = 0; d < work.nDsts; d++) {
      uint64_t value = d < limits.multicastDsts ? storedToSwitch(result) : result;
      memcpy(expected[d] + ((uint8_t*)work.dsts[d] - targets[d]) + at, &value, size);
    }
  }
}

enum Offset { none, lastSource, lastTarget };

static bool isRight(const Row& row, const Limits& limits, int nSrcs, int nDsts, Offset offset, int bytes) {
  static uint64_t arg = 0x0123456789abcd45;
  Work work = {limits.shape, arg, {arg, arg + 2, arg + 4, arg + 6}};
  work.argIsPointer = row.op == preMulSum && rand() % 2;
  if (work.argIsPointer) work.arg = uintptr_t(&arg);
  work.divides = rand() % 2;
  work.givesFunctions = limits.shape == scaleAndCombine && rand() % 2;
  work.nThreads = 2 * WARP_SIZE;
  work.nSrcs = nSrcs;
  work.nDsts = nDsts;
  work.count = bytes / sizeOf(row);
  for (int s = 0; s < nSrcs; s++) work.srcs[s] = sources[s] + (offset == lastSource && s == nSrcs - 1) * sizeOf(row);
  for (int d = 0; d < nDsts; d++) work.dsts[d] = targets[d] + (offset == lastTarget && d == nDsts - 1) * sizeOf(row);
  memset(targets, 0, sizeof targets);
  memset(expected, 0, sizeof expected);
  expect(row, limits, work, arg);

  Ran ran = {-1};
  votes[0] = votes[1] = true;
  for (bool first : {true, false}) {
    polling = first;
    for (threadIdx.x = 0; threadIdx.x < work.nThreads; threadIdx.x++) {
      ((void (*)(ncclDevKernelArgs4K))ncclDevKernelForFunc[row.id])({row.id, &work, &ran});
    }
  }
  return ran.coll == row.coll && ran.algo == row.algo && ran.proto == row.proto && ran.bytes == sizeOf(row) &&
         memcmp(targets, expected, sizeof targets) == 0;
}

static bool isRight(const Row& row, const Limits& limits) {
  // The short ones leave a warp idle.
  const int lengths[] = {8, 72, most};
  bool right = true;
  for (int nSrcs = limits.minSrcs; nSrcs <= (row.op == noOp ? limits.minSrcs : limits.maxSrcs); nSrcs++) {
    for (int nDsts = limits.minDsts; nDsts <= limits.maxDsts; nDsts++) {
      for (Offset offset : {none, lastSource, lastTarget}) {
        if (offset != none && row.proto != NCCL_PROTO_SIMPLE) continue;
        right &= isRight(row, limits, nSrcs, nDsts, offset, lengths[rand() % 3]);
      }
    }
  }
  return right;
}

static void check(const Row& row) {
  if (row.id < 0) return;
  functions.insert(row.id);
  bool hasSwitch = (row.algo == NCCL_ALGO_NVLS || row.algo == NCCL_ALGO_NVLS_TREE) && row.op != noOp;
  for (const Limits& limits : shapes) {
    if ((limits.multicastSrcs || limits.multicastDsts) && !hasSwitch) continue;
    if (row.proto != NCCL_PROTO_SIMPLE && limits.shape != scaleAndCombine) continue;
    if (!isRight(row, limits)) {
      printf("wrong: function %d, collective %d, reduction %d, type %d, algorithm %d, protocol %d, shape %d\n", row.id,
             row.coll, row.op, row.type, row.algo, row.proto, limits.shape);
    }
  }
}

// The rows of one collective follow those of the one before.
static void checkRows(const int*& id, ncclFunc_t coll, bool reduces, std::initializer_list<int> algos) {
  for (int op = reduces ? sum : noOp; op <= (reduces ? sumPostDiv : noOp); op++) {
    for (int type = i8; type <= (reduces ? f8e5m2 : i8); type++) {
      for (int algo : algos) {
        for (int proto = NCCL_PROTO_LL; proto <= NCCL_PROTO_SIMPLE; proto++) check({*id++, coll, op, type, algo, proto});
      }
    }
  }
}

int main() {
  srand(21);
  for (auto& source : sources) {
    for (uint8_t& byte : source) byte = rand();
  }
  const int* id = ncclDevFuncRowToId;
  const std::initializer_list<int> ring = {NCCL_ALGO_RING};
  const std::initializer_list<int> scattering = {NCCL_ALGO_RING, NCCL_ALGO_COLLNET_DIRECT, NCCL_ALGO_NVLS, NCCL_ALGO_PAT};
  check({*id++, ncclFuncSendRecv, noOp, i8, NCCL_ALGO_RING, NCCL_PROTO_SIMPLE});
  checkRows(id, ncclFuncAllGather, false, scattering);
  checkRows(id, ncclFuncBroadcast, false, ring);
#ifndef SCALAR_FOR_EACH_SOURCE
  checkRows(id, ncclFuncAllGatherV, false, ring);
#endif
  checkRows(id, ncclFuncAllReduce, true, {NCCL_ALGO_TREE, NCCL_ALGO_RING, NCCL_ALGO_COLLNET_DIRECT,
                                          NCCL_ALGO_COLLNET_CHAIN, NCCL_ALGO_NVLS, NCCL_ALGO_NVLS_TREE});
  checkRows(id, ncclFuncReduce, true, ring);
  checkRows(id, ncclFuncReduceScatter, true, scattering);
  printf("%zu functions ran\n", functions.size());
}
