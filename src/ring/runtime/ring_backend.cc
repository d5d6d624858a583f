#include "ring_backend.h"

#include "ring_numeric.h"

namespace ring::detail {

int kernel_slot(const Call& call, int ranks) {
  const Algorithm asked =
      call.collective == Collective::all_reduce ? call.options.algorithm : Algorithm::automatic;
  // The ring spreads the traffic evenly, but cuts a message into one chunk a rank.
  const bool small = call.count * size_of(call.type) / ranks < call.options.chunk_bytes;
  const Algorithm preferred = small ? Algorithm::chain : Algorithm::ring;
  const auto merit = [&](const Kernel& kernel) {
    return (kernel.missing ? 0 : 2) + (kernel.algorithm == preferred ? 1 : 0);
  };
  const Kernel* best = nullptr;
  for (const Kernel& kernel : kernels()) {
    const bool fits = kernel.collective == call.collective && kernel.type == call.type &&
                      kernel.reduction == call.reduction &&
                      (asked == Algorithm::automatic || asked == kernel.algorithm);
    if (fits && (!best || merit(kernel) > merit(*best))) best = &kernel;
  }
  if (!best) {
    throw std::invalid_argument(std::string("ring: the catalog has no kernel for this call on ") +
                                kTypeNames[int(call.type)] +
                                "; add one and generate the library again");
  }
  if (best->missing) {
    throw std::invalid_argument(std::string("ring: ") + best->name +
                                " wasn't built: " + best->missing);
  }
  return static_cast<int>(best - kernels().data());
}

uint64_t fingerprint(std::initializer_list<uint64_t> values) {
  uint64_t hash = 0;
  for (uint64_t value : values) {
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    hash ^= hash >> 29;
  }
  return hash | 1;
}

uint64_t fingerprint(const Call& call) {
  return fingerprint({uint64_t(call.collective), call.count, uint64_t(call.type),
                      uint64_t(call.reduction.value_or(Reduction::sum))});
}

}  // namespace ring::detail
