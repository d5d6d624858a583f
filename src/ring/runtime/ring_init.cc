// Chooses and remembers back ends.
#include <map>

#include "ring_backend.h"
#include "ring_memory.h"
#include "ring_numeric.h"
#include "ring_process.h"

namespace ring {
namespace detail {

#if !RING_WITH_MPI
std::shared_ptr<Backend> start_mpi() { throw Unavailable("the library was built without MPI"); }
#endif
#if !RING_WITH_NVSHMEM
std::shared_ptr<Backend> start_nvshmem() {
  throw Unavailable("the library was built without NVSHMEM");
}
#endif

}  // namespace detail
namespace {

using detail::Backend;

// With one rank, every collective's result is its input.
class SingleRank final : public Backend {
 public:
  const char* name() const override { return "single"; }
  int rank() const override { return 0; }
  int size() const override { return 1; }
  void collective(const detail::Call& call) override {
    detail::copy_now(call.output, call.input, call.count * detail::size_of(call.type),
                     call.options);
  }
  void transfer(const detail::Call&, int, int) override { refuse(); }
  void exchange(const void*, void*, size_t) override { refuse(); }
  std::shared_ptr<Backend> subgroup(const std::vector<int>&) override { refuse(); }
  void synchronize() override {}

 private:
  [[noreturn]] static void refuse() {
    throw std::runtime_error(
        "ring: no back end started, so this group can't split, send or receive");
  }
};

// The back ends that a name stands for, in the order to try them.
std::vector<std::string> candidates(const std::string& backend) {
  if (backend == "any") return {"ring", "mpi"};
  if (backend == "ring" || backend == "mpi") return {backend};
  throw std::invalid_argument("ring: there is no back end '" + backend +
                              "'; use 'any', 'ring' or 'mpi'");
}

}  // namespace

bool is_available(const std::string& backend) {
  for (const std::string& name : candidates(backend)) {
    if (name == "mpi" ? RING_WITH_MPI : RING_WITH_NVSHMEM && detail::gpu_count() > 0) return true;
  }
  return false;
}

Group init(bool strict, const std::string& backend) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<Backend>> started;
  const std::lock_guard lock(mutex);
  if (const auto found = started.find(backend); found != started.end()) return Group(found->second);

  std::string reasons;
  for (const std::string& name : candidates(backend)) {
    try {
      const auto world = name == "mpi" ? detail::start_mpi() : detail::start_nvshmem();
      started.emplace(name, world);
      started.emplace("any", world);
      return Group(world);
    } catch (const detail::Unavailable& failure) {
      reasons += (reasons.empty() ? "'" : "; '") + name + "' can't start: " + failure.what();
    }
  }
  if (strict) throw std::runtime_error("ring: " + reasons);
  // Ranks that each went on alone would compute wrong totals.
  if (const auto place = detail::launched_as(); place && place->size > 1) {
    throw std::runtime_error("ring: " + std::to_string(place->size) +
                             " ranks were launched, but " + reasons);
  }
  return Group(std::make_shared<SingleRank>());
}

}  // namespace ring
