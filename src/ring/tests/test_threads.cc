// The "ring" back end with host threads for GPUs, and the parts that need no back end.
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <list>
#include <map>
#include <random>

#include "ring_fabric.h"
#include "ring_memory.h"
#include "ring_rendezvous.h"
#include "test_checks.h"
#include "test_transport.h"

namespace {

using namespace ring;
using namespace ring::detail;
using namespace ring::test;

void in_parallel(int count, const std::function<void(int)>& body) {
  const auto guarded = [&](int index) {
    try {
      return body(index);
    } catch (const Failure& failure) {
      std::fprintf(stderr, "%s\n", failure.message.c_str());
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
    }
    std::_Exit(1);
  };
  std::vector<std::thread> threads;
  for (int index = 1; index < count; ++index) threads.emplace_back(guarded, index);
  guarded(0);
  for (std::thread& thread : threads) thread.join();
}

struct Machine {
  int ranks;
  size_t window_bytes = 4096;  // small, so that it is reused often
  bool staged = false;         // whether kernels can't reach the caller's buffers
};

class ThreadFabric final : public Fabric {
 public:
  ThreadFabric(const Machine& machine, uint64_t* heaps, int pe)
      : staged_(machine.staged), process_{ptrdiff_t(heap_words(machine) * 8), pe, timeout()} {
    uint64_t* heap = heaps + pe * heap_words(machine);
    const size_t words = kMaxBlocks * machine.ranks;
    workspace_ = {reinterpret_cast<char*>(heap + 2 * words),
                  machine.window_bytes,
                  heap,
                  heap + words,
                  pe,
                  machine.ranks};
  }

  static size_t heap_words(const Machine& machine) {
    return 2 * kMaxBlocks * machine.ranks + machine.window_bytes / 8;
  }

  const Workspace& workspace() const override { return workspace_; }
  bool reaches(const void*) const override { return !staged_; }
  std::shared_ptr<void> allocate(size_t bytes) override { return allocate_host(bytes); }
  void copy(void* to, const void* from, size_t bytes, const Options&) override {
    copy_now(to, from, bytes);
  }
  void wait() override {}

  void launch(int slot, const Launch& launch, const Options& options) override {
    const Geometry& geometry = launch.geometry;
    const size_t element = slot == kByteKernel ? 1 : size_of(kernels()[slot].type);
    EXPECT(geometry.blocks <= options.blocks);
    EXPECT(geometry.blocks * geometry.slots * geometry.window_chunks * geometry.piece * element <=
           workspace_.window_bytes);
    if (process_.failed) return;
    const HostKernel kernel =
        slot == kByteKernel ? run_on_host<Reduction::sum, char> : host_kernel(slot);
    const int threads = std::min(options.threads, 3);
    std::list<Barrier> barriers;
    for (int block = 0; block < geometry.blocks; ++block) barriers.emplace_back(threads);
    in_parallel(geometry.blocks * threads, [&](int index) {
      ThreadTransport transport(process_, *std::next(barriers.begin(), index / threads),
                                index / threads, index % threads, threads);
      kernel(transport, launch);
    });
  }

  void check() override {
    if (process_.failed)
      throw std::runtime_error(describe(process_.fault, process_.pe, process_.peer));
  }

 private:
  const bool staged_;
  Process process_;
  Workspace workspace_{};
};

Options tuned(int blocks, int threads, size_t chunk_bytes) {
  return {Algorithm::automatic, blocks, threads, chunk_bytes, {}};
}

void on(const Machine& machine, const Options& options,
        const std::function<void(const Subject&)>& body) {
  std::vector<uint64_t> heaps(machine.ranks * ThreadFabric::heap_words(machine));
  in_parallel(machine.ranks, [&](int pe) {
    body({Group(ring_world(std::make_shared<ThreadFabric>(machine, heaps.data(), pe))), options,
          false});
  });
}

void every_kernel() {
  on({3}, tuned(2, 1, 64), [](const Subject& subject) {
    check_every_kernel(subject, 0, Layout::apart);
    check_every_kernel(subject, 1, Layout::in_place);
    check_every_kernel(subject, 211, Layout::unaligned);
    check_every_kernel(subject, 333, Layout::in_place);
  });
}

void random_shapes() {
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const Machine machine{int(1 + random() % 6), size_t(1024) << random() % 4, round % 5 == 0};
    const Options options = tuned(1 + round % 3, 1 + round % 2, 1 + random() % 200);
    const std::vector<size_t> counts{random() % 20, random() % 400};
    on(machine, options, [&](const Subject& subject) { check_each_schedule(subject, counts); });
  }
}

// Every table, and then counts that have none.
void rank_counts() {
  for (int ranks : {7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 35}) {
    on({ranks, 8192}, tuned(1, 1, 1024), [](const Subject& subject) {
      check_each_schedule(subject, {5 * size_t(subject.group.size()) + 1});
      if (subject.group.size() > 16)
        EXPECT(subject.group.split(subject.group.rank() < 2).size() >= 2);
    });
  }
}

void group_calls() {
  for (const Machine& machine : {Machine{2}, Machine{4}, Machine{5, 4096, true}}) {
    on(machine, tuned(3, 2, 48), [&](const Subject& subject) {
      check_bad_arguments(subject.group);
      check_typed_calls(subject.group);
      check_send_and_recv(subject, {0, 1, 1001});
      check_split(subject, 77);
      if (!machine.staged) check_back_to_back(subject, 101, 150);
    });
  }
}

void failures() {
  on({2}, {}, [](const Subject& subject) { check_other_call(subject.group); });
  on({2, 1024}, tuned(64, 1, 16), [](const Subject& subject) {
    expect_throws<std::invalid_argument>("RING_WINDOW_MIB",
                                         [&] { check_each_schedule(subject, {9000}); });
  });
  setenv("RING_TIMEOUT_SECONDS", "0.2", 1);
  on({4}, {}, [](const Subject& subject) { check_absent_peer(subject.group); });
  on({2}, {}, [](const Subject& subject) {
    float value = 0;
    if (subject.group.rank() == 1) {
      expect_throws<std::runtime_error>("waiting for data from world rank 0",
                                        [&] { subject.group.recv(&value, 1, 0); });
    }
  });
}

// Every value comes back unchanged, and what lies halfway between two goes to the even one.
template <class T>
void check_rounding(uint16_t infinity) {
  for (uint16_t bits = 0; bits < infinity; ++bits) {
    const float low = widen(T{bits});
    const float gap = bits + 1 < infinity ? widen(T{uint16_t(bits + 1)}) - low
                                          : low - widen(T{uint16_t(bits - 1)});
    const float halfway = low + gap / 2;
    EXPECT(narrow<T>(low).bits == bits && narrow<T>(-low).bits == (bits | 0x8000));
    EXPECT(narrow<T>(halfway).bits == bits + bits % 2);
    EXPECT(narrow<T>(std::nextafter(halfway, 0.f)).bits == bits);
    EXPECT(narrow<T>(std::nextafter(halfway, INFINITY)).bits == bits + 1);
  }
  EXPECT(narrow<T>(INFINITY).bits == infinity && std::isinf(widen(T{infinity})));
  EXPECT(std::isnan(widen(narrow<T>(NAN))));
}

void rounding() {
  EXPECT(widen(Half{0x3c00}) == 1 && widen(Half{0xfbff}) == -65504 && widen(Half{1}) == 0x1p-24f);
  EXPECT(widen(BFloat16{0xc040}) == -3);
  check_rounding<Half>(0x7c00);
  check_rounding<BFloat16>(0x7f80);
}

void rendezvous() {
  const std::string directory = "rendezvous-" + std::to_string(getpid());
  // Later runs find the earlier runs' files, and their ranks come at different times.
  for (int run = 0; run < 3; ++run) {
    const auto note = [&](int rank) {
      return std::string("a\n\0b", 4) + std::to_string(10 * run + rank);
    };
    in_parallel(3, [&](int rank) {
      std::this_thread::sleep_for(std::chrono::milliseconds(rank == run ? 50 : 0));
      EXPECT(meet(directory, {rank, 3}, 0, note(rank)) == std::vector({note(0), note(1), note(2)}));
    });
  }
  setenv("RING_TIMEOUT_SECONDS", "0.1", 1);
  expect_throws<Unavailable>("waiting for rank 1 of 3", [&] { meet(directory, {0, 3}, 0, ""); });
  expect_throws<Unavailable>("can't write", [&] {
    meet(directory + "/ring-v1-0-post-0", {0, 1}, 0, "");
  });
  std::filesystem::remove_all(directory);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> tests{
      {"every_kernel", every_kernel}, {"random_shapes", random_shapes},
      {"rank_counts", rank_counts},   {"group_calls", group_calls},
      {"failures", failures},         {"rounding", rounding},
      {"rendezvous", rendezvous}};
  in_parallel(1, [&](int) { tests.at(argc == 2 ? argv[1] : "")(); });
}
