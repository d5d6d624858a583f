#include "host.h"

static ncclResult_t collTaskAppend(ncclComm*, ncclInfo*, ncclDevRedOpFull) {
  queuedFor = "a kernel";
  return ncclSuccess;
}

static ncclResult_t p2pTaskAppend(ncclComm*, ncclInfo*, ncclFunc_t, int) {
  queuedFor = "a kernel";
  return ncclSuccess;
}

// Copy engines take a call only if both of its buffers are in windows, and the settings ask for them.
static ncclResult_t appendTask(ncclComm* comm, ncclInfo* info) {
  if (ncclParamEnqueueRearchEnable()) return queuedFor = "a kernel", ncclSuccess;
  if (info->coll == ncclFuncSend) return p2pTaskAppend(comm, info, ncclFuncSend, 1);
  if (comm->nRanks == 1) return ncclSuccess;
  ncclDevrWindow *from, *to;
  ncclDevrFindWindow(comm, info->sendbuff, &from);
  ncclDevrFindWindow(comm, info->recvbuff, &to);
  bool copies = info->coll == ncclFuncAllGather || info->coll == ncclFuncAlltoAll;
  if (wish.copyEngines && copies && from && to) return queuedFor = "copy engines", ncclSuccess;
  if (info->coll == ncclFuncAlltoAll) return p2pTaskAppend(comm, info, ncclFuncSend, 1);
  return collTaskAppend(comm, info, ncclDevRedOpFull());
}

ncclResult_t enqueue(ncclInfo* info) {
  ncclResult_t ret = ncclSuccess;
  queuedFor = "nothing";
  ncclGroupDepth++;
  if ((ret = ArgsCheck(info)) != ncclSuccess) goto fail;
  if ((ret = appendTask(info->comm, info)) != ncclSuccess) goto fail;
exit:
  if (--ncclGroupDepth > 0 && ret != ncclSuccess) ncclGroupError = ret;
  return ret;
fail:
  info->comm->asyncError = ret;
  goto exit;
}

#if NCCL_VERSION_CODE >= 23100
struct Node { Node* next; ncclTuningResult_t result; };
struct List { Node* head; };

// The candidates are the symmetric kernel that is wished for, then an ordinary one.
ncclResult_t ncclTuningComputeAllTunings(ncclTuningInput_t*, List* list) {
  const int ids[] = {ncclSymkKernelId_Count, wish.symmetricId};
  for (int id : ids) {
    Node* node = (Node*)malloc(sizeof(Node));
    *node = {list->head, {id}};
    list->head = node;
  }
  return ncclSuccess;
}
#endif

ncclResult_t chooseSymmetric(ncclComm* comm, ncclTaskColl* task, bool* isSymmetric) {
#if NCCL_VERSION_CODE < 22800
  ncclSymKernelId id;
  NCCLCHECK(ncclSymPickKernel(comm, task->func, task->opDev.op, task->datatype, 1, nullptr, &id, nullptr, nullptr));
  *isSymmetric = id != ncclSymKernelId_Count;
  return ncclSuccess;
#else
  TaskQueue symmetric = {};
  ncclTaskColl* ordinary;
  comm->planner.nTasksColl = 1;
  NCCLCHECK(ncclMakeSymmetricTaskList(comm, task, &symmetric, &ordinary));
  *isSymmetric = symmetric.only == task;
  bool consistent = ordinary == (*isSymmetric ? nullptr : task) && comm->planner.nTasksColl == !*isSymmetric;
#if NCCL_VERSION_CODE >= 23100
  ncclTuningInput_t input = {comm, task->opHost == ncclAvg ? ncclDevSumPostDiv : task->opDev.op, task->datatype};
  List list = {};
  NCCLCHECK(ncclTuningComputeAllTunings(&input, &list));
  consistent &= list.head->result.symKernelId == (*isSymmetric ? wish.symmetricId : ncclSymkKernelId_Count);
#endif
  return consistent ? ncclSuccess : ncclInternalError;
#endif
}
