// The "ring" back end: picks a kernel and a step table for each call.
#include "ring_fabric.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "ring_binding.h"
#include "ring_process.h"

namespace ring::detail {
namespace {

using Pes = std::vector<int>;

// The largest table of a schedule for at most `ranks`.
const Table& table_within(const char* schedule, size_t ranks) {
  const Table* best = nullptr;
  for (const Table& table : tables()) {
    if (std::strcmp(table.schedule, schedule) == 0 && size_t(table.ranks) <= ranks &&
        (!best || table.ranks > best->ranks)) {
      best = &table;
    }
  }
  if (best) return *best;
  throw std::invalid_argument(std::string("ring: ") + schedule + " has no table for " +
                              std::to_string(ranks) +
                              " ranks or fewer; add 2 to the catalog's rank counts");
}

const char* first_schedule(Collective collective) {
  for (const Kernel& kernel : kernels()) {
    if (kernel.collective == collective) return kernel.schedule;
  }
  throw std::invalid_argument("ring: the catalog lacks a collective that this call is made of");
}

// One call on its way to the kernels.
struct Job {
  int slot;
  size_t count;  // of the kernel's elements
  size_t element_bytes;
  uint64_t signature;
  const Options& options;

  size_t share_bytes() const { return count * element_bytes; }
  Job as_bytes() const { return {kByteKernel, share_bytes(), 1, signature, options}; }
};

class RingBackend final : public Backend {
 public:
  RingBackend(std::shared_ptr<Fabric> fabric, Pes pes, uint64_t identity)
      : fabric_(std::move(fabric)),
        pes_(std::move(pes)),
        identity_(identity),
        rank_(rank_in(pes_)) {}

  const char* name() const override { return "ring"; }
  int rank() const override { return rank_; }
  int size() const override { return static_cast<int>(pes_.size()); }

  void synchronize() override {
    fabric_->wait();
    fabric_->check();
  }

  void collective(const Call& call) override {
    const int slot = kernel_slot(call, size());
    const Job job{slot, call.count, size_of(call.type), fingerprint(call), call.options};
    const char* schedule = kernels()[slot].schedule;
    const size_t share = job.share_bytes();
    if (call.collective == Collective::all_reduce) {
      staged(call, share, share,
             [&](auto in, auto out) { all_reduce(job, schedule, pes_, in, out); });
    } else if (call.collective == Collective::all_gather) {
      staged(call, share, share * size(),
             [&](auto in, auto out) { all_gather(job, schedule, in, out); });
    } else {
      staged(call, share * size(), share,
             [&](auto in, auto out) { reduce_scatter(job, schedule, in, out); });
    }
  }

  void transfer(const Call& call, int source, int destination) override {
    const Job job{kByteKernel, call.count * size_of(call.type), 1, fingerprint(call), call.options};
    staged(call, rank_ == source ? job.count : 0, rank_ == source ? 0 : job.count,
           [&](auto in, auto out) { move(job, pes_[source], pes_[destination], in, out); });
  }

  void exchange(const void* mine, void* all, size_t bytes) override {
    Call call{Collective::all_gather, mine, all, bytes, Type::i32, std::nullopt, {}};
    call.options.blocks = 1;  // fits any GPU
    const Job job{kByteKernel, bytes, 1, fingerprint({bytes}), call.options};
    staged(call, bytes, bytes * size(), [&](auto in, auto out) {
      all_gather(job, first_schedule(Collective::all_gather), in, out);
    });
  }

  // NVSHMEM's teams don't work where processes share a GPU, and none is needed: a group is a list.
  std::shared_ptr<Backend> subgroup(const std::vector<int>& members) override {
    Pes pes;
    for (int member : members) pes.push_back(pes_[member]);
    return std::make_shared<RingBackend>(fabric_, pes, fingerprint({identity_, ++splits_}));
  }

 private:
  struct Uploaded {
    BoundSteps bound;
    std::shared_ptr<void> memory;
  };

  int rank_in(const Pes& pes) const {
    return static_cast<int>(std::find(pes.begin(), pes.end(), fabric_->workspace().pe) -
                            pes.begin());
  }

  // Runs `body` on buffers that kernels can reach.
  template <class Body>
  void staged(const Call& call, size_t input_bytes, size_t output_bytes, Body body) {
    fabric_->check();
    std::shared_ptr<void> input, output;
    if (input_bytes > 0 && !fabric_->reaches(call.input)) {
      input = fabric_->allocate(input_bytes);
      fabric_->copy(input.get(), call.input, input_bytes, call.options);
    }
    if (output_bytes > 0 && !fabric_->reaches(call.output))
      output = fabric_->allocate(output_bytes);
    body(static_cast<const char*>(input ? input.get() : call.input),
         static_cast<char*>(output ? output.get() : call.output));
    if (input || output || !call.options.stream) synchronize();
    if (output) {
      fabric_->copy(call.output, output.get(), output_bytes, call.options);
      fabric_->wait();
    }
  }

  void launch(const Job& job, const Table& table, const Pes& pes, const char* input, char* output) {
    const Workspace& workspace = fabric_->workspace();
    const Geometry geometry =
        cut(table, job.count, job.element_bytes, job.options, workspace.window_bytes);
    auto found = uploaded_.find({&table, pes});
    if (found == uploaded_.end()) {
      Uploaded fresh{bind(table, rank_in(pes), pes), nullptr};
      const size_t bytes = fresh.bound.steps.size() * sizeof(Step);
      fresh.memory = fabric_->allocate(bytes);
      fabric_->copy(fresh.memory.get(), fresh.bound.steps.data(), bytes, job.options);
      found = uploaded_.emplace(std::pair(&table, pes), std::move(fresh)).first;
    }
    const auto& [bound, memory] = found->second;
    const uint64_t signature =
        fingerprint({identity_, job.signature, uint64_t(job.slot), uint64_t(table.ranks),
                     geometry.slice, geometry.piece, geometry.slots});
    fabric_->launch(job.slot,
                    {static_cast<const Step*>(memory.get()), bound.handshake_steps,
                     int(bound.steps.size()), input, output, geometry, signature, workspace},
                    job.options);
  }

  void move(const Job& job, int from_pe, int to_pe, const char* input, char* output) {
    launch(job.as_bytes(), transfer_table(), {from_pe, to_pe}, input, output);
  }

  // Whether a single copy or launch did it. If not, no table has this many ranks, and the callers
  // below make the collective out of smaller tables and transfers.
  bool run_whole(const Job& job, const char* schedule, const Pes& pes, const char* input,
                 char* output) {
    if (pes.size() == 1) {
      fabric_->copy(output, input, job.share_bytes(), job.options);
      return true;
    }
    const Table& table = table_within(schedule, pes.size());
    if (size_t(table.ranks) != pes.size()) return false;
    launch(job, table, pes, input, output);
    return true;
  }

  // Reduces within runs of ranks, then among the first of each run, who hand the total down.
  void all_reduce(const Job& job, const char* schedule, const Pes& pes, const char* input,
                  char* output) {
    if (run_whole(job, schedule, pes, input, output)) return;
    const size_t width = table_within(schedule, pes.size()).ranks;
    const size_t me = rank_in(pes);
    const size_t first = me / width * width;
    const size_t end = std::min(first + width, pes.size());
    all_reduce(job, schedule, Pes(pes.begin() + first, pes.begin() + end), input, output);
    if (me == first) {
      Pes leaders;
      for (size_t i = 0; i < pes.size(); i += width) leaders.push_back(pes[i]);
      all_reduce(job, schedule, leaders, output, output);
    } else {
      move(job, pes[me - 1], pes[me], nullptr, output);
    }
    if (me + 1 < end) move(job, pes[me], pes[me + 1], output, nullptr);
  }

  // Passes each share round the ring. Even ranks send first and odd ranks receive first.
  void all_gather(const Job& job, const char* schedule, const char* input, char* output) {
    if (run_whole(job, schedule, pes_, input, output)) return;
    const auto behind = [&](int distance) { return (rank_ + size() - distance) % size(); };
    const auto share = [&](int distance) { return output + behind(distance) * job.share_bytes(); };
    fabric_->copy(share(0), input, job.share_bytes(), job.options);
    for (int turn = 0; turn < 2 * (size() - 1); ++turn) {
      if (turn % 2 == rank_ % 2) {
        move(job, pes_[rank_], pes_[behind(size() - 1)], share(turn / 2), nullptr);
      } else {
        move(job, pes_[behind(1)], pes_[rank_], nullptr, share(turn / 2 + 1));
      }
    }
  }

  // Reduces each share on all ranks; only its owner keeps it.
  void reduce_scatter(const Job& job, const char* schedule, const char* input, char* output) {
    if (run_whole(job, schedule, pes_, input, output)) return;
    const std::shared_ptr<void> discarded = fabric_->allocate(job.share_bytes());
    for (int owner = 0; owner < size(); ++owner) {
      all_reduce(job, first_schedule(Collective::all_reduce), pes_,
                 input + owner * job.share_bytes(),
                 owner == rank_ ? output : static_cast<char*>(discarded.get()));
    }
  }

  const std::shared_ptr<Fabric> fabric_;
  const Pes pes_;
  const uint64_t identity_;
  const int rank_;
  uint64_t splits_ = 0;
  std::map<std::pair<const Table*, Pes>, Uploaded> uploaded_;
};

}  // namespace

std::shared_ptr<Backend> ring_world(std::shared_ptr<Fabric> fabric) {
  Pes pes(fabric->workspace().pes);
  std::iota(pes.begin(), pes.end(), 0);
  return std::make_shared<RingBackend>(std::move(fabric), pes, 0);
}

std::string describe(Fault fault, int pe, int peer) {
  const std::string me = "ring: world rank " + std::to_string(pe);
  const std::string other = "world rank " + std::to_string(peer);
  switch (fault) {
    case Fault::no_invitation: return me + " " + timed_out(other + " to join the call");
    case Fault::no_data: return me + " " + timed_out("data from " + other);
    case Fault::other_call:
      return me + " found that " + other + " is making another call: " + kSameCallAdvice;
    default: return me + " has a GPU older than this kernel needs";
  }
}

}  // namespace ring::detail
