#include "test_checks.h"

#include <cstdio>
#include <list>
#include <map>

#include "ring_sample.h"

namespace ring::test {
namespace {

using namespace detail;

constexpr size_t kMargin = 64;
constexpr char kUntouched = 0x5a;

// Memory of the subject's kind between two margins, with a copy on the host.
class Buffer {
 public:
  Buffer(const Subject& subject, size_t bytes, size_t shift = 0)
      : start_(kMargin + shift),
        bytes_(bytes),
        image_(start_ + bytes + kMargin, kUntouched),
        memory_(subject.on_device ? allocate_device(image_.size()) : allocate_host(image_.size())) {
  }

  char* data() const { return static_cast<char*>(memory_.get()) + start_; }
  char* image() { return image_.data() + start_; }
  void upload() { copy_now(memory_.get(), image_.data(), image_.size()); }

  void download() {
    copy_now(image_.data(), memory_.get(), image_.size());
    const auto untouched = [](char byte) { return byte == kUntouched; };
    EXPECT(std::all_of(image_.data(), image(), untouched));
    EXPECT(std::all_of(image() + bytes_, image() + bytes_ + kMargin, untouched));
  }

 private:
  size_t start_, bytes_;
  std::vector<char> image_;
  std::shared_ptr<void> memory_;
};

// One call, in three phases so that many can be under way at once.
class Trial {
 public:
  Trial(const Subject& subject, const Kernel& kernel, size_t count, Layout layout, uint64_t seed)
      : subject_(subject),
        kernel_(kernel),
        count_(count),
        element_(size_of(kernel.type)),
        inputs_(count *
                (kernel.collective == Collective::reduce_scatter ? subject.group.size() : 1)),
        outputs_(count * (kernel.collective == Collective::all_gather ? subject.group.size() : 1)),
        sample_{kernel.type, kernel.reduction.value_or(Reduction::sum), subject.group.size(),
                inputs_, seed},
        first_(subject, std::max(inputs_, layout == Layout::in_place ? outputs_ : 0) * element_,
               layout == Layout::unaligned ? element_ : 0) {
    const size_t own_share = subject.group.rank() * count * element_;
    if (layout == Layout::in_place) {
      input_at_ = inputs_ < outputs_ ? own_share : 0;
      output_at_ = outputs_ < inputs_ ? own_share : 0;
    } else {
      second_.emplace(subject, outputs_ * element_, layout == Layout::unaligned ? 3 * element_ : 0)
          .upload();
    }
    sample_.input(subject.group.rank()).fill(first_.image() + input_at_, inputs_);
    first_.upload();
  }

  void start() {
    Options options = subject_.options;
    options.algorithm = kernel_.algorithm;
    const Group group = subject_.group.with(options);
    const char* input = first_.data() + input_at_;
    char* output = result().data() + output_at_;
    if (kernel_.collective == Collective::all_gather) {
      group.all_gather(input, output, count_, kernel_.type);
    } else if (kernel_.collective == Collective::all_reduce) {
      group.all_reduce(input, output, count_, kernel_.type, sample_.op);
    } else {
      group.reduce_scatter(input, output, count_, kernel_.type, sample_.op);
    }
  }

  void verify() {
    const int rank = subject_.group.rank();
    first_.download();
    if (second_) {
      second_->download();
      compare("input", sample_.input(rank), first_.image(), inputs_, 0);
    }
    const char* output = result().image() + output_at_;
    if (kernel_.collective != Collective::all_gather) {
      return compare("output", sample_.reduced(), output, count_,
                     inputs_ > outputs_ ? rank * count_ : 0);
    }
    for (int owner = 0; owner < sample_.ranks; ++owner) {
      compare("share " + std::to_string(owner), sample_.input(owner),
              output + owner * count_ * element_, count_, 0);
    }
  }

 private:
  Buffer& result() { return second_ ? *second_ : first_; }

  void compare(const std::string& what, const Pattern& wanted, const char* got, size_t count,
               size_t start) const {
    const size_t wrong = wanted.mismatch(got, count, start);
    if (wrong == count) return;
    throw Failure{std::string(kernel_.name) + (second_ ? "" : " in place") + ", count " +
                  std::to_string(count_) + ", rank " + std::to_string(subject_.group.rank()) +
                  " of " + std::to_string(sample_.ranks) + ": element " + std::to_string(wrong) +
                  " of the " + what + " is wrong"};
  }

  const Subject subject_;
  const Kernel kernel_;
  const size_t count_, element_, inputs_, outputs_;
  const Sample sample_;
  size_t input_at_ = 0, output_at_ = 0;
  Buffer first_;
  std::optional<Buffer> second_;
};

// Runs `body` unless it needs a kernel that wasn't built.
void if_built(const std::function<void()>& body) {
  try {
    body();
  } catch (const std::invalid_argument& error) {
    EXPECT(std::string(error.what()).find("wasn't built") != std::string::npos);
    EXPECT(std::any_of(kernels().begin(), kernels().end(),
                       [](const Kernel& kernel) { return kernel.missing; }));
  }
}

}  // namespace

void skip(const std::string& reason) {
  std::printf("skipped: %s\n", reason.c_str());
  std::exit(0);
}

void check_kernel(const Subject& subject, const Kernel& kernel, size_t count, Layout layout) {
  // With the same data twice, what the last call left in the window could pass for a result.
  const uint64_t seed = fingerprint(
      {count, uint64_t(layout), uint64_t(kernel.algorithm), uint64_t(kernel.collective)});
  Trial trial(subject, kernel, count, layout, seed);
  if (kernel.missing) {
    return expect_throws<std::invalid_argument>(std::string(kernel.name) + " wasn't built",
                                                [&] { trial.start(); });
  }
  trial.start();
  trial.verify();
}

std::vector<Kernel> one_of_each(size_t turn) {
  std::map<std::string, std::vector<Kernel>> by_schedule;
  for (const Kernel& kernel : kernels()) {
    if (!kernel.missing) by_schedule[kernel.schedule].push_back(kernel);
  }
  std::vector<Kernel> chosen;
  for (const auto& [schedule, built] : by_schedule)
    chosen.push_back(built[turn * 7 % built.size()]);
  return chosen;
}

void check_every_kernel(const Subject& subject, size_t count, Layout layout) {
  for (const Kernel& kernel : kernels()) check_kernel(subject, kernel, count, layout);
}

void check_each_schedule(const Subject& subject, const std::vector<size_t>& counts) {
  for (size_t i = 0; i < counts.size(); ++i) {
    for (const Kernel& kernel : one_of_each(counts[i])) {
      check_kernel(subject, kernel, counts[i], Layout((i + subject.group.size()) % 3));
    }
  }
}

// Each launch has its own data, size, stream and block count, and nothing is waited for until the
// end.
void check_back_to_back(const Subject& subject, int launches, size_t largest_count) {
  std::list<Trial> trials;
  for (int i = 0; i < launches; ++i) {
    Subject varied = subject;
    // CUDA's default stream, or its per-thread one.
    varied.options.stream = reinterpret_cast<CUstream_st*>(uintptr_t(i % 4 < 2 ? 0 : 2));
    varied.options.blocks = 1 + i % subject.options.blocks;
    const std::vector<Kernel> choices = one_of_each(i);
    const uint64_t random = fingerprint({uint64_t(i)}) >> 1;
    trials.emplace_back(varied, choices[random / 1024 % choices.size()], random % largest_count,
                        Layout(i % 3), i);
  }
  for (Trial& trial : trials) trial.start();
  subject.group.synchronize();
  for (Trial& trial : trials) trial.verify();
}

// Between all pairs, in both directions.
void check_send_and_recv(const Subject& subject, const std::vector<size_t>& counts) {
  const Group group = subject.group.with(subject.options);
  for (size_t count : counts) {
    for (int pair = 0; pair < group.size() * group.size(); ++pair) {
      const int source = pair / group.size(), destination = pair % group.size();
      if (source == destination || (group.rank() != source && group.rank() != destination))
        continue;
      const Type type = Type((count + pair) % std::size(kTypeNames));
      const Pattern sent =
          Sample{type, Reduction::sum, group.size(), count, uint64_t(pair)}.input(source);
      Buffer buffer(subject, count * size_of(type), pair % 2 * size_of(type));
      if (group.rank() == source) sent.fill(buffer.image(), count);
      buffer.upload();
      if (group.rank() == source) {
        group.send(buffer.data(), count, type, destination);
      } else {
        group.recv(buffer.data(), count, type, source);
      }
      buffer.download();
      EXPECT(sent.mismatch(buffer.image(), count) == count);
    }
  }
}

void check_split(const Subject& subject, size_t count) {
  const Group world = subject.group.with(subject.options);
  const int rank = world.rank(), size = world.size();
  const auto exercise = [&](const Group& group) {
    check_each_schedule({group, subject.options, subject.on_device}, {count});
    check_send_and_recv({group, subject.options, subject.on_device}, {count});
  };

  const Group parity = world.split(rank % 2);
  EXPECT(parity.rank() == rank / 2 && parity.size() == (size + 1 - rank % 2) / 2);
  EXPECT(parity.backend() == world.backend());
  exercise(parity);
  // One half runs ahead, and splits again by itself.
  if (rank % 2 == 0) {
    const Group reversed = parity.split(-5, size - rank);
    EXPECT(reversed.rank() == parity.size() - 1 - parity.rank());
    exercise(reversed);
  }
  check_each_schedule(subject, {count});

  // Equal keys keep their order, the others come after, and the last rank is alone.
  const Group most = world.split(rank == size - 1, rank == 0 ? 9 : 3);
  EXPECT(most.size() == (rank == size - 1 ? 1 : size - 1));
  EXPECT(most.rank() == (rank == size - 1 ? 0 : rank == 0 ? size - 2 : rank - 1));
  exercise(most);
}

// On host memory, with values worked out by hand.
void check_typed_calls(const Group& group) {
  const int rank = group.rank(), size = group.size();
  const auto reduced = [&](auto method, auto mine) {
    auto result = mine;
    (group.*method)(&mine, &result, 1);
    return result;
  };
  if_built([&] { EXPECT(reduced(&Group::all_sum<int32_t>, rank + 1) == size * (size + 1) / 2); });
  if_built([&] {
    EXPECT(reduced(&Group::all_sum<int32_t>, rank ? int(rank == 1) : INT32_MAX) ==
           (size > 1 ? INT32_MIN : INT32_MAX));
  });
  if_built([&] { EXPECT(reduced(&Group::all_prod<double>, 0.5) == 1.0 / (1 << size)); });
  if_built([&] { EXPECT(reduced(&Group::all_min<int64_t>, int64_t{-rank}) == 1 - size); });
  if_built([&] { EXPECT(reduced(&Group::all_max<float>, float(rank)) == float(size - 1)); });
  // 1 + 3/2048 is halfway between two halves, and 1 + 3/256 between two bfloats.
  if_built([&] {
    EXPECT(reduced(&Group::all_sum<Half>, Half{uint16_t(rank > 1 ? 0
                                                        : rank   ? 0x1600
                                                                 : 0x3c00)})
               .bits == (size > 1 ? 0x3c02 : 0x3c00));
  });
  if_built([&] {
    EXPECT(reduced(&Group::all_sum<BFloat16>, BFloat16{uint16_t(rank > 1 ? 0
                                                                : rank   ? 0x3c40
                                                                         : 0x3f80)})
               .bits == (size > 1 ? 0x3f82 : 0x3f80));
  });
  for (int odd_one : {0, size - 1}) {
    if_built(
        [&] { EXPECT(std::isnan(reduced(&Group::all_min<float>, rank == odd_one ? NAN : 1.f))); });
    if_built(
        [&] { EXPECT(std::isnan(reduced(&Group::all_max<double>, rank == odd_one ? NAN : 1.))); });
  }
  std::vector<int32_t> all(size);
  if_built([&] {
    group.all_gather(&rank, all.data(), 1);
    for (int i = 0; i < size; ++i) EXPECT(all[i] == i);
    int32_t mine = -1;
    group.sum_scatter(all.data(), &mine, 1);
    EXPECT(mine == rank * size);
  });
  if (size > 1 && rank == 0) group.send(&size, 1, 1);
  if (rank == 1) {
    group.recv(all.data(), 1, 0);
    EXPECT(all[0] == size);
  }
}

void check_bad_arguments(const Group& group) {
  const auto refused = expect_throws<std::invalid_argument>;
  const auto with = [&](auto member, auto value) {
    Options options;
    options.*member = value;
    group.with(options);
  };
  std::vector<float> buffer(8 * group.size() + 8);
  float* data = buffer.data();
  refused("out of range", [&] { group.send(data, 1, group.size()); });
  refused("out of range", [&] { group.recv(data, 1, -1); });
  refused("is this rank", [&] { group.send(data, 1, group.rank()); });
  refused("input is null", [&] { group.all_sum<float>(nullptr, data, 1); });
  refused("output is null", [&] { group.all_gather<float>(data, nullptr, 1); });
  refused("overlap", [&] { group.all_sum(data, data + 1, 2); });
  refused("overlap", [&] { group.all_gather(data + 1, data, 2); });
  refused("overlap", [&] { group.sum_scatter(data, data + 1, 2); });
  refused("more than memory", [&] { group.all_sum(data, data, size_t(-1)); });
  refused("aligned", [&] { group.send(reinterpret_cast<char*>(data) + 1, 1, Type::f32, 0); });
  refused("not a ring::Type", [&] { group.all_gather(data, data, 0, Type(6)); });
  refused("not a ring::Reduction",
          [&] { group.all_reduce(data, data, 1, Type::f32, Reduction(-1)); });
  refused("chunk size", [&] { with(&Options::chunk_bytes, 0u); });
  refused("blocks", [&] { with(&Options::blocks, 0); });
  refused("threads", [&] { with(&Options::threads, 1025); });
}

// The last rank never makes the call.
void check_absent_peer(const Group& group) {
  if (group.rank() == group.size() - 1) return;
  expect_throws<std::runtime_error>("timed out after", [&] { group.split(0); });
  expect_throws<std::runtime_error>("timed out after", [&] { group.synchronize(); });
  expect_throws<std::runtime_error>("timed out after", [&] { group.split(0); });
}

// For two ranks, which give different counts.
void check_other_call(const Group& group) {
  const Kernel kernel = one_of_each(0).front();
  expect_throws<std::runtime_error>("making another call", [&] {
    Trial({group, {}, false}, kernel, group.rank() == 0 ? 0 : 5, Layout::apart, 0).start();
  });
}

}  // namespace ring::test
