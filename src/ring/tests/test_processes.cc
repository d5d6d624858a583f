// The real back ends, a process for each rank: ring_test_processes TEST [BACKEND]
#if RING_WITH_MPI
#include <mpi.h>
#endif

#include <cstdio>
#include <map>

#include "ring_memory.h"
#include "ring_numeric.h"
#include "ring_process.h"
#include "test_checks.h"

namespace {

using namespace ring;
using namespace ring::detail;
using namespace ring::test;

// Device buffers where there is a GPU. check_typed_calls uses host buffers everywhere.
Subject start(const std::string& backend) {
  if (!is_available(backend)) skip("the back end '" + backend + "' isn't available");
  const Group group = init(true, backend);
  EXPECT(group.backend() == backend);
  EXPECT(group.rank() == launched_as().value().rank && group.size() == launched_as().value().size);
  return {group, {}, gpu_count() > 0};
}

void phase(const Subject& subject, const char* name, const std::function<void()>& body) {
  const auto begin = std::chrono::steady_clock::now();
  body();
  if (subject.group.rank() != 0) return;
  std::printf("ok: %s (%d ranks, %s, %s buffers, %.1f s)\n", name, subject.group.size(),
              subject.group.backend().c_str(), subject.on_device ? "device" : "host",
              std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count());
  std::fflush(stdout);
}

void calls(const std::string& backend) {
  const Subject subject = start(backend);
  phase(subject, "bad arguments", [&] { check_bad_arguments(subject.group); });
  phase(subject, "typed calls on host memory", [&] { check_typed_calls(subject.group); });
  phase(subject, "every kernel, count 10007, unaligned",
        [&] { check_every_kernel(subject, 10007, Layout::unaligned); });
  phase(subject, "each schedule, odd counts",
        [&] { check_each_schedule(subject, {0, 1, 2, 7, 4097, 2200013}); });
  phase(subject, "small chunks and odd blocks", [&] {
    check_each_schedule({subject.group, {Algorithm::automatic, 5, 77, 100, {}}, subject.on_device},
                        {30011});
  });
  phase(subject, "send and recv", [&] { check_send_and_recv(subject, {0, 1, 2200013}); });
  phase(subject, "allocated buffers", [&] {
    with_symmetric(subject, 1 << 16, false,
                   [](const Subject& on) { check_each_schedule(on, {1001}); });
  });
  phase(subject, "split", [&] { check_split(subject, 30011); });
  phase(subject, "120 launches with no barrier", [&] { check_back_to_back(subject, 120, 50000); });
}

void symmetric(const std::string& backend) {
  const Subject plain = start(backend);
  with_symmetric(plain, size_t{80} << 20, false, [&](const Subject& subject) {
    phase(subject, "symmetric: each type and reduction", [&] { check_each_type(subject, 40009); });
    phase(subject, "symmetric: each schedule",
          [&] { check_each_schedule(subject, {1, 7, 2200013}); });
    phase(subject, "symmetric: send and recv", [&] { check_send_and_recv(subject, {30011}); });
    phase(subject, "symmetric: no barrier", [&] { check_back_to_back(subject, 24, 50000); });
  });
  phase(plain, "symmetric: freed and made again, in split groups", [&] {
    with_symmetric(plain, 1 << 20, false,
                   [](const Subject& subject) { check_split(subject, 3011); });
  });
}

void plans(const std::string& backend) {
  const Subject plain = start(backend);
  with_symmetric(plain, size_t{64} << 20, false, [&](const Subject& subject) {
    for (const Table& table : plan_tables()) {
      if (table.ranks != subject.group.size()) continue;
      phase(subject, table.schedule, [&] {
        check_table(plain, table, 300007);
        check_table(subject, table, 300007);
      });
    }
  });
}

// The larger of a call's two buffers has 64 MiB.
void large(const std::string& backend) {
  const Subject subject = start(backend);
  phase(subject, "every kernel, 64 MiB", [&] {
    int turn = 0;
    for (const Kernel& kernel : kernels()) {
      const size_t shares = kernel.collective == Collective::all_reduce ? 1 : subject.group.size();
      const size_t count = ((size_t{64} << 20) / size_of(kernel.type) + shares - 1) / shares;
      check_kernel(subject, kernel, count, ++turn % 5 < 2 ? Layout::apart : Layout::in_place);
    }
  });
}

// Without a launcher, nothing starts.
void init_alone(const std::string&) {
  expect_throws<std::invalid_argument>("'nccl'; use 'any', 'ring' or 'mpi'",
                                       [] { init(false, "nccl"); });
  expect_throws<std::invalid_argument>("'any', 'ring' or 'mpi'", [] { is_available(""); });
  EXPECT(is_available("mpi") == bool(RING_WITH_MPI));
  EXPECT(is_available() == (is_available("mpi") || is_available("ring")));
  for (const std::string backend : {"ring", "mpi", "any"}) {
    const Group group = init(false, backend);
    EXPECT(group.rank() == 0 && group.size() == 1 && group.backend() == "single");
    expect_throws<std::runtime_error>("can't start", [&] { init(true, backend); });
    expect_throws<std::runtime_error>("can't split", [&] { group.split(0); });
    check_bad_arguments(group);
    check_typed_calls(group);
    check_each_schedule({group, {}, gpu_count() > 0}, {0, 5, 1001});
  }
  setenv("RING_SIZE", "4", 1);
  expect_throws<std::invalid_argument>("set both RING_RANK and RING_SIZE", [] { init(); });
  setenv("RING_RANK", "4", 1);
  expect_throws<std::invalid_argument>("RING_RANK is '4', but must be a whole number from 0 to 3",
                                       [] { init(); });
  setenv("RING_TIMEOUT_SECONDS", "5m", 1);
  expect_throws<std::invalid_argument>("RING_TIMEOUT_SECONDS is '5m'", [] { timeout(); });
}

// Under mpirun. `first` is the name that the first call gives.
void init_launched(const std::string& first) {
  const bool has_ring = is_available("ring");
  const std::string winner = has_ring && first != "mpi" ? "ring" : "mpi";
  EXPECT(is_available() && is_available("mpi"));
  const bool fails = first == "ring" && !has_ring;
  if (!fails) EXPECT(init(false, first).backend() == winner);
  if (has_ring) {
    EXPECT(init(false, "ring").backend() == "ring");
  } else {
    expect_throws<std::runtime_error>("'ring' can't start", [] { init(true, "ring"); });
    expect_throws<std::runtime_error>("ranks were launched, but", [] { init(false, "ring"); });
  }
  EXPECT(init(true, "any").backend() == winner);
  EXPECT(init(true, "mpi").size() == launched_as().value().size);
  check_typed_calls(init());
  // A second init is answered from the cache, so one rank can make it alone.
  if (init().rank() == 1) EXPECT(init(true, "mpi").rank() == 1 && init(true).rank() == 1);
}

#if RING_WITH_MPI
// The program starts MPI itself, for its main thread only.
void thread_level(const std::string&) {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
  if (level != MPI_THREAD_FUNNELED) skip("this MPI always allows threads");
  const auto refused = [](const std::function<void()>& call) {
    std::thread([&] {
      expect_throws<std::invalid_argument>("MPI_THREAD_SERIALIZED", call);
    }).join();
  };
  refused([] { init(true, "mpi"); });
  const Group group = init(true, "mpi");
  refused([&] { group.split(0); });
  check_typed_calls(group);
  MPI_Finalize();
}
#endif

// The other ranks are busy for longer than the test may take, and must be stopped.
void exit_early(const std::string& backend) {
  if (start(backend).group.rank() == 1) std::exit(7);
  std::this_thread::sleep_for(std::chrono::minutes(1));
  throw Failure{"the job went on after a rank had exited with an error"};
}

// The tests below leave the group failed, so mpirun's exit code says nothing, and it ends all ranks
// as soon as one exits. They print their verdict.
void linger(std::chrono::nanoseconds more = {}) {
  std::this_thread::sleep_for(std::chrono::seconds(1) + more);
}

void absent_peer(const std::string& backend) {
  const Subject subject = start(backend);
  if (subject.group.rank() == subject.group.size() - 1) linger(timeout());
  phase(subject, "absent peer", [&] { check_absent_peer(subject.group); });
  linger();
}

void other_call(const std::string& backend) {
  const Subject subject = start(backend);
  phase(subject, "other call", [&] { check_other_call(subject.group); });
  linger();
}

// The program never asks how its send went, so the library must speak up at exit.
void unasked(const std::string& backend) {
  Subject subject = start(backend);
  if (subject.group.rank() != 0) return linger(timeout());
  subject.options.stream.emplace(nullptr);
  subject.group.with(subject.options).send(nullptr, 0, Type::i32, 1);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const std::string&)> tests{
#if RING_WITH_MPI
      {"thread_level", thread_level},
#endif
      {"calls", calls},
      {"symmetric", symmetric},
      {"plans", plans},
      {"exit_early", exit_early},
      {"large", large},
      {"init_alone", init_alone},
      {"init_launched", init_launched},
      {"absent_peer", absent_peer},
      {"other_call", other_call},
      {"unasked", unasked}};
  tests.at(argc > 1 ? argv[1] : "")(argc > 2 ? argv[2] : "");
} catch (const Failure& failure) {
  std::fprintf(stderr, "FAILED: %s\n", failure.message.c_str());
  std::_Exit(1);
} catch (const std::exception& error) {
  std::fprintf(stderr, "FAILED: %s\n", error.what());
  std::_Exit(1);
}
