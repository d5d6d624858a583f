// What Group asks of a back end, and what back ends share.
#pragma once

#include <initializer_list>
#include <stdexcept>

#include "ring_catalog.h"

namespace ring::detail {

// A call whose arguments Group has checked.
struct Call {
  Collective collective;
  const void* input;
  void* output;
  size_t count;
  Type type;
  std::optional<Reduction> reduction;
  Options options;
};

class Backend {
 public:
  virtual ~Backend() = default;
  virtual const char* name() const = 0;
  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual void collective(const Call& call) = 0;
  // This rank is one of the two.
  virtual void transfer(const Call& call, int source, int destination) = 0;
  // Gathers a few bytes of host memory from every rank, whichever kernels were built.
  virtual void exchange(const void* mine, void* all, size_t bytes) = 0;
  // Called by all ranks; `members` are this rank's fellows, in their new order.
  virtual std::shared_ptr<Backend> subgroup(const std::vector<int>& members) = 0;
  virtual void synchronize() = 0;
};

// A back end can't start here, which a lenient init() forgives.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// These throw Unavailable. start_mpi() gives the same group each time.
std::shared_ptr<Backend> start_mpi();
std::shared_ptr<Backend> start_nvshmem();

inline constexpr const char* kTypeNames[] = {"i32", "i64", "f16", "bf16", "f32", "f64"};
inline constexpr const char* kReductionNames[] = {"sum", "prod", "min", "max"};
inline constexpr const char* kAlgorithmNames[] = {"automatic", "chain", "ring"};

// The slot of the kernel for a collective among `ranks`; throws if it wasn't built.
int kernel_slot(const Call& call, int ranks);

// A hash that is never 0. Ranks compare these to notice that they are making different calls.
uint64_t fingerprint(std::initializer_list<uint64_t> values);
uint64_t fingerprint(const Call& call);

inline constexpr const char* kSameCallAdvice =
    "ranks must make the same calls in the same order, with the same group, count, type, reduction "
    "and options";

}  // namespace ring::detail
