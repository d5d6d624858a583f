#include "host.h"

ncclResult_t start(ncclComm* comm) {
  ncclPeerInfo peers[2] = {{NCCL_VERSION_CODE}};
  NCCLCHECK(bootstrapAllGather(nullptr, peers, sizeof peers[0]));
  return peers[0].version == peers[1].version ? ncclNvlsInit(comm) : ncclInvalidUsage;
}
