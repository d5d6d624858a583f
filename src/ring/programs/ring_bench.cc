// Times all_reduce over a range of sizes, and checks every element.
#include <getopt.h>
#include <strings.h>

#include <chrono>
#include <climits>
#include <cstdio>

#include "ring_backend.h"
#include "ring_sample.h"

namespace {

using namespace ring;
using namespace ring::detail;

constexpr const char* kUsage = R"(Usage: ring_bench [OPTION]...
Times all_reduce and checks its result. Numbers may end in K, M, G or T: 1G is 2^30.

  -b BYTES   smallest size (32M)      -e BYTES   largest size (512M)
  -f FACTOR  between sizes (2)        -m BYTES   in a chunk (256K)
  -n COUNT   timed iterations (4)     -w COUNT   warm-ups (1)
  -c COUNT   blocks (32)              -t COUNT   threads in a block (512)

  --backend any|ring|mpi (any)        --algorithm chain|ring|automatic (chain)
  --reduction sum|prod|min|max (sum)  --schedule NAME, of a plan in the catalog
  --buffers ordinary|symmetric (ordinary)
  --type i8|u8|i16|u16|i32|u32|i64|u64|f8e4m3|f8e5m2|f16|bf16|f32|f64 (i32)
  --seed NUMBER (0)                   of the data; the same on all ranks

Exit code: 0 right results, 1 a wrong element, 2 bad input or a failure.
)";

enum class Buffers { ordinary, symmetric };
constexpr const char* kBuffersNames[] = {"ordinary", "symmetric"};

struct Settings {
  size_t smallest = size_t{32} << 20;
  size_t largest = size_t{512} << 20;
  size_t factor = 2;
  size_t iterations = 4;
  size_t warm_ups = 1;
  size_t seed = 0;
  std::string backend = "any";
  Type type = Type::i32;
  Reduction op = Reduction::sum;
  Buffers buffers = Buffers::ordinary;
  std::optional<Algorithm> algorithm;
  Options options;
};

[[noreturn]] void refuse(const std::string& message) {
  throw std::invalid_argument("ring_bench: " + message);
}

size_t number(const std::string& what, const char* text, size_t least,
              size_t most = size_t{1} << 50) {
  char* end = nullptr;
  double value = std::strtod(text, &end);
  const size_t scale =
      std::string("kmgt").find(static_cast<char>(std::tolower(static_cast<unsigned char>(*end))));
  const bool has_digits = end != text;
  if (scale != std::string::npos) {
    value = std::ceil(std::ldexp(value, 10 * int(scale + 1)));
    ++end;
  }
  if (!has_digits || *end || value != std::floor(value) || value < double(least) ||
      value > double(most)) {
    refuse(what + " must be a whole number from " + std::to_string(least) + " to " +
           std::to_string(most) + ", not '" + text + "'");
  }
  return static_cast<size_t>(value);
}

template <class Enum, size_t size>
Enum choice(const std::string& flag, const char* text, const char* const (&names)[size]) {
  std::string valid;
  for (size_t i = 0; i < size; ++i) {
    if (strcasecmp(text, names[i]) == 0) return static_cast<Enum>(i);
    valid += (i ? ", " : "") + std::string(names[i]);
  }
  refuse(flag + " must be one of " + valid + ", not '" + text + "'");
}

Settings parse(int argc, char** argv) {
  const option long_flags[] = {
      {"backend", 1, nullptr, 'B'}, {"algorithm", 1, nullptr, 'A'}, {"reduction", 1, nullptr, 'R'},
      {"type", 1, nullptr, 'T'},    {"schedule", 1, nullptr, 'P'},  {"buffers", 1, nullptr, 'U'},
      {"seed", 1, nullptr, 'S'},    {"help", 0, nullptr, 'h'},      {}};
  Settings s;
  for (int flag;
       (flag = getopt_long(argc, argv, "b:e:f:n:w:c:t:m:h", long_flags, nullptr)) != -1;) {
    switch (flag) {
      case 'b': s.smallest = number("the smallest size (-b)", optarg, 1); break;
      case 'e': s.largest = number("the largest size (-e)", optarg, 1); break;
      case 'f': s.factor = number("the step factor (-f)", optarg, 2); break;
      case 'n': s.iterations = number("the iteration count (-n)", optarg, 1); break;
      case 'w': s.warm_ups = number("the warm-up count (-w)", optarg, 0); break;
      case 'c': s.options.blocks = int(number("the block count (-c)", optarg, 1, 1024)); break;
      case 't': s.options.threads = int(number("the thread count (-t)", optarg, 1, 1024)); break;
      case 'm': s.options.chunk_bytes = number("the chunk size (-m)", optarg, 1); break;
      case 'S': s.seed = number("--seed", optarg, 0); break;
      case 'B': s.backend = optarg; break;
      case 'A': s.algorithm = choice<Algorithm>("--algorithm", optarg, kAlgorithmNames); break;
      case 'P': s.options.schedule = optarg; break;
      case 'U': s.buffers = choice<Buffers>("--buffers", optarg, kBuffersNames); break;
      case 'R': s.op = choice<Reduction>("--reduction", optarg, kReductionNames); break;
      case 'T': s.type = choice<Type>("--type", optarg, kTypeNames); break;
      case 'h': std::fputs(kUsage, stdout); std::exit(0);
      default: refuse("see --help");
    }
  }
  if (optind < argc) refuse(std::string("unexpected argument '") + argv[optind] + "'; see --help");
  if (s.smallest > s.largest) {
    refuse("the smallest size (-b " + std::to_string(s.smallest) + ") is above the largest (-e " +
           std::to_string(s.largest) + ")");
  }
  if (s.smallest % size_of(s.type) != 0) {
    refuse("the smallest size (-b) must be a multiple of the type's " +
           std::to_string(size_of(s.type)) + " bytes");
  }
  return s;
}

// Whether every element was right.
bool measure(const Group& group, const Settings& s, size_t bytes) {
  const size_t count = bytes / size_of(s.type);
  const Sample sample{s.type, s.op, group.size(), count, s.seed};
  const auto allocate = [&] {
    if (s.buffers == Buffers::symmetric) return group.allocate(count, s.type);
    return group.backend() == "ring" ? allocate_device(bytes) : allocate_host(bytes);
  };
  const auto input = allocate(), output = allocate();
  std::vector<char> host(bytes);
  sample.input(group.rank()).fill(host.data(), count);
  copy_now(input.get(), host.data(), bytes);

  const auto reduce = [&](size_t elements, size_t times) {
    for (size_t i = 0; i < times; ++i)
      group.all_reduce(input.get(), output.get(), elements, s.type, s.op);
  };
  // An empty call ends only when every rank has reached it.
  const auto meet = [&] {
    reduce(0, 1);
    group.synchronize();
    return std::chrono::steady_clock::now();
  };
  reduce(count, s.warm_ups);
  group.synchronize();
  copy_now(output.get(), host.data(), bytes);  // so that the warm-up's result can't pass the check
  const auto start = meet();
  reduce(count, s.iterations);
  const double seconds =
      std::chrono::duration<double>(meet() - start).count() / double(s.iterations);

  if (group.rank() == 0) {
    std::printf("%14zu %12.3f %10.3f\n", bytes, seconds * 1e3, double(bytes) / seconds / 1e9);
    std::fflush(stdout);
  }
  copy_now(host.data(), output.get(), bytes);
  const size_t wrong = sample.reduced().mismatch(host.data(), count);
  if (wrong < count) {
    std::fprintf(stderr, "ring_bench: rank %d: element %zu of %zu is wrong\n", group.rank(), wrong,
                 count);
  }
  return wrong == count;
}

}  // namespace

int main(int argc, char** argv) try {
  Settings s = parse(argc, argv);
  const Group world = init(true, s.backend);
  const bool on_ring = world.backend() == "ring";
  s.options.algorithm = s.algorithm.value_or(on_ring && !s.options.schedule ? Algorithm::chain
                                                                            : Algorithm::automatic);
  if (on_ring) s.options.stream = world.stream();  // so that launches go back to back
  const Group group = world.with(s.options);
  group.all_reduce(nullptr, nullptr, 0, s.type,
                   s.op);  // refuses a missing kernel before any output
  if (group.rank() == 0) {
    std::printf("# all_reduce %s %s on %d ranks, back end %s\n# %12s %12s %10s\n",
                kReductionNames[int(s.op)], kTypeNames[int(s.type)], group.size(),
                group.backend().c_str(), "bytes", "ms", "GB/s");
  }
  bool right = true;
  for (size_t bytes = s.smallest;; bytes *= s.factor) {
    right &= measure(group, s, bytes);
    if (bytes > s.largest / s.factor) return right ? 0 : 1;
  }
} catch (const std::bad_alloc&) {
  std::fputs("ring_bench: out of memory; lower the largest size (-e)\n", stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
